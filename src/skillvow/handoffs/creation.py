"""Putting a new skill into a repository: all of it or nothing, and never over an existing file."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from skillvow.core import files, paths
from skillvow.core.documents import Document
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, failed, ordered
from skillvow.core.text import command_line
from skillvow.core.transaction import Transaction
from skillvow.handoffs.authoring import ASSETS_KEY, SKILL_KEY, gate
from skillvow.handoffs.authoring_model import AssetGraph, AuthoringHandoff, blank_handoff, normalise_path, skill_name
from skillvow.handoffs.quoting import yaml_string
from skillvow.handoffs.reading import finding_at, read_document
from skillvow.handoffs.scaffold import NewResult, scaffold
from skillvow.skills.assets import Assets
from skillvow.skills.catalog import Catalog
from skillvow.skills.names import name_problem


def create_from_name(catalog: Catalog, name: str, skills_dir: str | None, transaction: Transaction) -> NewResult:
    if problem := name_problem(name):
        raise SkillvowError(f"'{name}' is no valid skill name: it {problem}")
    if skills_dir is None:
        skills_dir = _usual_skills_dir(catalog)
    title = name.replace("-", " ").capitalize()
    handoff = blank_handoff(
        path=paths.join(skills_dir, f"{name}/SKILL.md"),
        name=name,
        task=f"{title}: say here what this skill does, and when to use it",
        result="Say what a finished result is",
        blocking=[],
    )
    return _write_skill(catalog, handoff, transaction)


def create_from_handoff(
    catalog: Catalog,
    file: str,
    skills_dir: str | None,
    transaction: Transaction,
    finalise: Callable[[Iterable[Finding]], list[Finding]],
) -> NewResult:
    """Writes nothing if the handoff fails its gate or needs an asset that the repository lacks."""
    document = read_document(file)
    fix = command_line("new", "--handoff", file)
    result = gate(document, fix)
    if result.handoff is None:
        return NewResult(None, [], ordered(result.findings))  # no level makes a handoff usable that cannot be read
    skill_path = normalise_path(result.handoff.asset_graph.skill.path)
    if skills_dir is not None and normalise_path(skills_dir) != paths.parent(paths.parent(skill_path)):
        raise SkillvowError(f"puts the skill at {skill_path}, not in {skills_dir}; change that path or drop --in", file)
    findings = finalise(result.findings)
    if not failed(findings):
        findings = finalise([*result.findings, *_missing_assets(catalog, result.handoff.asset_graph, document, fix)])
    if failed(findings):
        return NewResult(None, [], findings)
    return replace(_write_skill(catalog, result.handoff, transaction), findings=findings)


def _usual_skills_dir(catalog: Catalog) -> str:
    """The folder with the most skills. In a repository without skills, the one that its agent would read."""
    if catalog.snapshot.majordomus:
        return catalog.snapshot.majordomus.skills
    skill_counts = Counter(paths.parent(skill.folder) for skill in catalog.skills if skill.folder)
    if skill_counts:
        return max(skill_counts, key=lambda folder: skill_counts[folder])
    for host_folder in (".claude", ".agents"):
        if catalog.snapshot.is_folder(host_folder):
            return f"{host_folder}/skills"
    return "skills"


def _missing_assets(catalog: Catalog, graph: AssetGraph, document: Document, fix: str) -> Iterator[Finding]:
    """The assets that the new skill would reuse or require, and that neither exist nor would be created."""
    created_or_reported = set()
    for index, asset in enumerate(graph.supporting_assets):
        path = normalise_path(asset.path)
        if asset.disposition == "reuse":
            if catalog.snapshot.is_file(path):
                continue
            message = f"{asset.path} is to be reused, and does not exist"
            yield finding_at(document, "asset-missing", (*ASSETS_KEY, index, "path"), message, fix=fix)
        created_or_reported |= {normalise_path(asset.id), path}

    assets = Assets(catalog)
    skill_path = normalise_path(graph.skill.path)
    required = {"requiresContext": graph.skill.requires_context, "requiresLens": graph.skill.requires_lens}
    for key, names in required.items():
        for index, name in enumerate(names):
            if normalise_path(name) not in created_or_reported and assets.find(name, skill_path) is None:
                message = f"'{name}' is required, and no file has that path or declares that id"
                yield finding_at(document, "asset-missing", (*SKILL_KEY, key, index), message, fix=fix)


def _with_id_and_title(text: str, name: str) -> str:
    """The SKILL.md with the keys that Majordomus's layout has in place of `name`."""
    title = name.replace("-", " ").capitalize()
    keys = f"schema: skill/v1\nid: {yaml_string(name)}\nversion: 1\ntitle: {yaml_string(title)}"
    return re.sub(r"(?m)^name:.*", lambda _: keys, text, count=1)


def _skills_dir_of(skill_file: str) -> str:
    """The folder in which no two skills may have one name.

    >>> _skills_dir_of(".agents/skills/post/weigh/SKILL.md"), _skills_dir_of("tools/weigh/SKILL.md")
    ('.agents/skills', 'tools')
    """
    folder = paths.parent(paths.parent(skill_file))
    before, skills, _ = f"{folder}/".partition("skills/")
    return f"{before}skills" if skills else folder


def _write_skill(catalog: Catalog, handoff: AuthoringHandoff, transaction: Transaction) -> NewResult:
    root = catalog.snapshot.root
    skill = handoff.asset_graph.skill
    name = skill_name(skill)
    contents = scaffold(handoff)
    skill_file = f"{paths.parent(normalise_path(skill.path))}/SKILL.md"
    if catalog.snapshot.majordomus and catalog.snapshot.majordomus.holds_skill(skill_file):
        contents[skill_file] = _with_id_and_title(contents[skill_file], name)
    for path in contents:
        if os.path.lexists(files.inside(root, path)) or path in catalog.snapshot.listing.hidden:
            raise SkillvowError("exists already, so nothing was written", path)
    skills_dir = _skills_dir_of(skill_file)
    for namesake in catalog.resolve(name):
        if paths.within(namesake.path, skills_dir):
            raise SkillvowError(f"is called '{name}' already, so nothing was written", namesake.path)
    result = NewResult(name, sorted(contents), [])
    transaction.commit(
        result,
        contents={path: text.encode("utf-8", "backslashreplace") for path, text in contents.items()},
        links={},
        moves={},
    )
    return result
