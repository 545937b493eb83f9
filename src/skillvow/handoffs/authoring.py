"""The gate on an authoring handoff: its structure, its agreement with itself, and what still blocks it."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding
from skillvow.core.text import one_line
from skillvow.core.verdict import Unchecked
from skillvow.handoffs.authoring_model import (
    VERSION,
    AssetGraph,
    AuthoringHandoff,
    HandoffPart,
    SkillAsset,
    SupportingAsset,
    authoring_schema,
    normalise_path,
    skill_name,
)
from skillvow.handoffs.reading import finding_at
from skillvow.skills.names import name_problem

SKILL_KEY: KeyPath = ("assetGraph", "skill")
ASSETS_KEY: KeyPath = ("assetGraph", "supportingAssets")


class GateResult(Struct, frozen=True):
    handoff: AuthoringHandoff | None
    """None if the document does not have the structure of a handoff."""
    findings: list[Finding]
    unchecked: list[Unchecked]


class _Inconsistency(Struct, frozen=True):
    where: KeyPath
    message: str


class _AssetKind(Struct, frozen=True):
    """The skill's two lists that name assets of one kind, and the folders where such assets belong."""

    required_key: str
    optional_key: str
    folders: tuple[str, ...]


_ASSET_KINDS = {
    "context": _AssetKind("requiresContext", "optionalContext", ("contexts/", "context/")),
    "context_lens": _AssetKind("requiresLens", "optionalLens", ("contexts/", "context/", "lenses/")),
}


def is_authoring_handoff(document: Document) -> bool:
    return mapping(document.data).get("schemaVersion") == VERSION


def gate(document: Document, fix: str) -> GateResult:
    """Raises if the document does not say that it is an authoring handoff."""
    if not is_authoring_handoff(document):
        raise _version_error(document)
    findings = list(authoring_schema().violations(document, fix=fix))
    findings.extend(_blocking_questions(document, fix))
    try:
        handoff = msgspec.convert(document.data, AuthoringHandoff)
    except msgspec.ValidationError:
        return GateResult(None, findings, [Unchecked("the rules between fields", "the structure is not sound")])
    for problem in _inconsistencies(handoff):
        findings.append(finding_at(document, "authoring-inconsistent", problem.where, problem.message, fix=fix))
    return GateResult(handoff, findings, [])


def _version_error(document: Document) -> SkillvowError:
    version = mapping(document.data).get("schemaVersion")
    problem = "has no schemaVersion" if version is None else f"has the unknown schemaVersion '{version}'"
    advice = f"an authoring handoff has '{VERSION}', and any other document needs --schema"
    return SkillvowError(f"{problem}; {advice}", document.path, document.line("schemaVersion"))


def _blocking_questions(document: Document, fix: str) -> Iterator[Finding]:
    """Reads the raw data, so that these are reported even when the structure is wrong elsewhere."""
    progression = mapping(mapping(document.data).get("progression"))
    questions = progression.get("blocking")
    if not isinstance(questions, list):
        return
    for index, question in enumerate(questions):
        message = f"still blocked by: {one_line(str(question))}"
        yield finding_at(document, "authoring-blocked", ("progression", "blocking", index), message, fix=fix)


def _inconsistencies(handoff: AuthoringHandoff) -> Iterator[_Inconsistency]:
    graph = handoff.asset_graph
    yield from _entries_in_two_lists(handoff.current_understanding, "currentUnderstanding")
    yield from _entries_in_two_lists(handoff.progression, "progression")
    yield from _skill_path_problems(graph.skill)
    for kind in _ASSET_KINDS:
        yield from _asset_list_problems(graph, kind)
    yield from _supporting_asset_problems(graph)


def _entries_in_two_lists(part: HandoffPart, part_key: str) -> Iterator[_Inconsistency]:
    """For example, a statement that is both `confirmed` and `unresolved`."""
    first_keys: dict[str, str] = {}
    for key, entries in msgspec.to_builtins(part).items():
        for index, entry in enumerate(entries):
            first_key = first_keys.setdefault(entry.strip(), key)
            if first_key != key:
                message = f"'{one_line(entry, 80)}' stands in both {first_key} and {key}"
                yield _Inconsistency((part_key, key, index), message)


def _skill_path_problems(skill: SkillAsset) -> Iterator[_Inconsistency]:
    where = (*SKILL_KEY, "path")
    name = skill_name(skill)
    if _leaves_repository(skill.path):
        yield _Inconsistency(where, f"{skill.path} leaves the repository")
    elif problem := name_problem(name):
        yield _Inconsistency(where, f"the folder '{name}' is no valid skill name: it {problem}")


def _asset_list_problems(graph: AssetGraph, kind: str) -> Iterator[_Inconsistency]:
    """Checks the skill's required and optional assets of one kind. An entry is an asset's id or its path."""
    lists = msgspec.to_builtins(graph.skill)
    required_key = _ASSET_KINDS[kind].required_key
    optional_key = _ASSET_KINDS[kind].optional_key
    paths_by_id = {normalise_path(asset.id): asset.path for asset in graph.supporting_assets if asset.kind == kind}

    def path_of(entry: str) -> str:
        return normalise_path(paths_by_id.get(normalise_path(entry), entry))

    required_paths = {path_of(entry) for entry in lists[required_key]}
    for key in (required_key, optional_key):
        for index, entry in enumerate(lists[key]):
            where = (*SKILL_KEY, key, index)
            if _leaves_repository(entry):
                yield _Inconsistency(where, f"{entry} leaves the repository")
            elif key == optional_key and path_of(entry) in required_paths:
                yield _Inconsistency(where, f"'{entry}' is both required and optional")


def _supporting_asset_problems(graph: AssetGraph) -> Iterator[_Inconsistency]:
    listed = {}
    lists = msgspec.to_builtins(graph.skill)
    for kind in _ASSET_KINDS.values():
        for key in (kind.required_key, kind.optional_key):
            listed[key] = {normalise_path(entry) for entry in lists[key]}

    seen: dict[str, set[str]] = {"id": set(), "path": set()}
    for index, asset in enumerate(graph.supporting_assets):
        where = (*ASSETS_KEY, index)
        path = normalise_path(asset.path)
        for key, value in (("id", asset.id.strip()), ("path", path)):
            if value in seen[key]:
                yield _Inconsistency((*where, key), f"two supporting assets have the {key} '{value}'")
            seen[key].add(value)

        kind = _ASSET_KINDS[asset.kind]
        list_key = kind.optional_key if asset.relationship == "optional" else kind.required_key
        if listed[list_key].isdisjoint((normalise_path(asset.id), path)):
            yield _Inconsistency(where, f"'{asset.id}' is missing from {list_key}, by id and by path")
        if problem := _asset_path_problem(asset):
            yield _Inconsistency((*where, "path"), problem)


def _asset_path_problem(asset: SupportingAsset) -> str | None:
    if _leaves_repository(asset.path):
        return f"{asset.path} leaves the repository"
    path = normalise_path(asset.path)
    folders = _ASSET_KINDS[asset.kind].folders
    if not path.startswith(folders) or not path.endswith(".md"):
        return f"{asset.path} is not a .md file under {' or '.join(folders)}"
    return None


def _leaves_repository(path: str) -> bool:
    return paths.escapes(normalise_path(path))
