"""Finding every case of a project, and what each one's evidence rests on."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from skillvow.cases.model import Case
from skillvow.contracts.index import ContractIndex
from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.evidence.bindings import BoundTest
from skillvow.evidence.digests import SETTINGS
from skillvow.skills.catalog import Catalog
from skillvow.skills.discovery import FIXTURES, is_fixture, is_vendored
from skillvow.skills.model import Skill


def find_cases(catalog: Catalog) -> tuple[list[Case], list[SkillvowError]]:
    """The cases, and why any file of them cannot be read."""
    cases, errors = [], []
    for path in _case_files(catalog):
        try:
            own = list(_read(catalog, path))
            ids: set[str] = set()
            for case in own:
                if case.id in ids:
                    raise SkillvowError(f"a second case is called '{case.id}'", path, case.line)
                ids.add(case.id)
            cases += own
        except SkillvowError as error:
            errors.append(error)
    return cases, errors


def _case_files(catalog: Catalog) -> Iterator[str]:
    snapshot = catalog.snapshot
    for path in snapshot.files:
        if not ("evals" in path or path.endswith("/TESTS.md")) or is_fixture(path, FIXTURES) or is_vendored(path):
            continue
        folder, _, name = path.rpartition("/")
        skill = catalog.owner(path)
        if skill and not paths.within(path, skill.folder):
            continue  # a mirror's copy
        if name == "evals.json" or (skill and name == "TESTS.md" and folder == skill.folder):
            yield path
        elif name.endswith(".json"):
            yield from [path] if skill and folder == paths.join(skill.folder, "evals") else []
        elif "/evals/" in f"/{path}" and (
            name == "case.yaml" or (name == "prompt.md" and snapshot.is_folder(f"{folder}/graders"))
        ):
            yield from [path] if name == "case.yaml" or not snapshot.is_file(f"{folder}/case.yaml") else []


def _read(catalog: Catalog, path: str) -> Iterator[Case]:
    from skillvow.cases.formats import evals_json, plugin_eval, tests_md

    snapshot, owner = catalog.snapshot, partial(_owners, catalog, path)
    if path.endswith(".json"):
        yield from evals_json.eval_cases(snapshot, snapshot.document(path), owner)
    elif path.endswith("TESTS.md"):
        yield from tests_md.markdown_cases(snapshot.text(path), path, owner(None)[0])
    elif case := plugin_eval.folder_case(snapshot, paths.parent(path), owner):
        yield case


def _owners(catalog: Catalog, path: str, stated: Any) -> tuple[Skill, ...]:
    """The skill whose folder holds the file, or that it names, or else the skills of the plugin around it."""
    if skill := catalog.owner(path):
        return (skill,)
    if isinstance(stated, str) and (named := catalog.resolve(paths.name(stated), path)):
        return (named[0],)
    plugin = max((p for p in catalog.plugins if paths.within(path, p.root)), key=lambda p: len(p.root), default=None)
    base = f"/{path}".rpartition("/evals/")[0][1:] if "/evals/" in f"/{path}" else paths.parent(path)
    if plugin is None or plugin.root != base:
        return tuple(skill for skill in catalog.skills if not skill.folder and not base)
    shipped = [
        skill for skill in catalog.skills if any(p.root == plugin.root for c in skill.copies for p, _ in c.shipped)
    ]
    return tuple([skill for skill in shipped if skill.name == plugin.name] or shipped)


def bind_case(case: Case, contract_index: ContractIndex) -> BoundTest:
    """The case as a test, with its fixtures, the contracts downstream and the runner's and judge's settings."""
    snapshot, config = contract_index.snapshot, contract_index.catalog.config
    named = [material.path for material in (case.input, case.golden) if material]
    named += [source + "/" * snapshot.is_folder(source) for source, _ in case.fixtures]
    scripts = [
        word
        for settings in (config.runner, config.judge)
        if settings
        for word in settings.command
        if snapshot.is_file(word)
    ]
    downstream = (
        [contract.path for contract in contract_index.consumers(case.skill)] if case.should_trigger is None else []
    )
    also = (*case.sources, *named, *downstream, *scripts, f"{SETTINGS}runner", f"{SETTINGS}judge")
    return BoundTest(case.path, case.skills, case.id, also)
