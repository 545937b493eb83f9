"""The gate on an authoring handoff: its structure, its agreement with itself, and what still blocks it."""

from collections.abc import Iterator

import msgspec

from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, mapping
from skillvow.core.findings import Finding
from skillvow.core.text import one_line
from skillvow.core.verdict import Unchecked
from skillvow.handoffs.authoring_model import AssetGraph, AuthoringHandoff, HandoffPart, structure
from skillvow.handoffs.reading import at
from skillvow.skills.names import name_problem

REMARK = "A valid handoff shows that its structure is sound, not that any review or approval took place."
_SKILL: KeyPath = ("assetGraph", "skill")
_LISTS = {"context": ("requiresContext", "optionalContext"), "context_lens": ("requiresLens", "optionalLens")}
Problem = tuple[KeyPath, str]


def normal(path: str) -> str:
    return paths.join("", path.strip().replace("\\", "/"))


def gate(document: Document, fix: str) -> tuple[AuthoringHandoff | None, list[Finding], list[Unchecked]]:
    findings = list(structure().violations(document, fix=fix))
    blocking = mapping(mapping(document.data).get("progression")).get("blocking")
    for index, question in enumerate(blocking if isinstance(blocking, list) else ()):
        message = f"still blocked by: {one_line(str(question))}"
        findings.append(at(document, "authoring-blocked", ("progression", "blocking", index), message, fix))
    try:
        handoff = msgspec.convert(document.data, AuthoringHandoff)
    except msgspec.ValidationError:
        return None, findings, [Unchecked("the rules between fields", "the structure is not sound")]
    problems = [
        *_in_two(handoff.current_understanding, "currentUnderstanding"),
        *_in_two(handoff.progression, "progression"),
        *_skill_path(handoff.asset_graph.skill.path),
        *_lists(handoff.asset_graph),
        *_assets(handoff.asset_graph),
    ]
    return handoff, findings + [at(document, "authoring-inconsistent", *problem, fix) for problem in problems], []


def _in_two(part: HandoffPart, name: str) -> Iterator[Problem]:
    seen: dict[str, str] = {}
    for key, entries in msgspec.to_builtins(part).items():
        for index, entry in enumerate(entries):
            if (first := seen.setdefault(entry.strip(), key)) != key:
                yield (name, key, index), f"'{one_line(entry, 80)}' stands in both {first} and {key}"


def _skill_path(written: str) -> Iterator[Problem]:
    name = paths.name(paths.parent(normal(written)))
    if paths.escapes(normal(written)):
        yield (*_SKILL, "path"), f"{written} leaves the repository"
    elif problem := name_problem(name):
        yield (*_SKILL, "path"), f"the folder '{name}' is no valid skill name: it {problem}"


def _lists(graph: AssetGraph) -> Iterator[Problem]:
    listed = msgspec.to_builtins(graph.skill)
    for kind, (required, optional) in _LISTS.items():
        path_of = {normal(asset.id): normal(asset.path) for asset in graph.supporting_assets if asset.kind == kind}
        needed = {path_of.get(normal(entry), normal(entry)) for entry in listed[required]}
        for key in (required, optional):
            for index, entry in enumerate(listed[key]):
                if paths.escapes(normal(entry)):
                    yield (*_SKILL, key, index), f"{entry} leaves the repository"
                elif key == optional and path_of.get(normal(entry), normal(entry)) in needed:
                    yield (*_SKILL, key, index), f"'{entry}' is both required and optional"


def _assets(graph: AssetGraph) -> Iterator[Problem]:
    listed = {key: set(map(normal, msgspec.to_builtins(graph.skill)[key])) for keys in _LISTS.values() for key in keys}
    seen: set[tuple[str, str]] = set()
    for index, asset in enumerate(graph.supporting_assets):
        where, path = ("assetGraph", "supportingAssets", index), normal(asset.path)
        for key, value in (("id", asset.id.strip()), ("path", path)):
            if (key, value) in seen:
                yield (*where, key), f"two supporting assets have the {key} '{value}'"
            seen.add((key, value))
        key = _LISTS[asset.kind][asset.relationship == "optional"]
        if listed[key].isdisjoint((normal(asset.id), path)):
            yield where, f"'{asset.id}' is missing from {key}, by id and by path"
        folders = ("contexts/", "context/", *(["lenses/"] if asset.kind == "context_lens" else []))
        if paths.escapes(path):
            yield (*where, "path"), f"{asset.path} leaves the repository"
        elif not (path.startswith(folders) and path.endswith(".md")):
            yield (*where, "path"), f"{asset.path} is not a .md file under {' or '.join(folders)}"
