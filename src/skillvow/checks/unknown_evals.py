"""Files that look like evals, and that no reader takes."""

import re
from collections.abc import Iterable
from contextlib import suppress

from skillvow.cases.owners import skill_of_file
from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Cause, Finding, finding
from skillvow.project import Project
from skillvow.skills.discovery import is_no_place_for_own_cases

_SUFFIXES = (".json", ".jsonl", ".yaml", ".yml", ".toml", ".py")
_PLACE = r"(?:^|/)(?:evals?|evaluations|tests/tasks)/|(?:^|[/._-])evals?\.\w+$|(?:^|/)task\.toml$"
_KEY = r"""(?m)(?:^[ -]*|["'])(?:{})["']?[ \t]*:"""
_REQUEST = _KEY.format("prompt|initial_prompt|instruction|query|question")
_GRADING = _KEY.format(
    "checks|judge|graders|success_criteria|assertions|rubric|criteria|should_trigger|expect(?:s|ed[a-z_]*)?"
)


def check(project: Project) -> Iterable[Finding]:
    snapshot = project.snapshot
    candidates = [
        path
        for path in snapshot.files
        if path.endswith(_SUFFIXES) and ("eval" in path or "task" in path) and re.search(_PLACE, path)
    ]
    if not candidates:
        return
    known = _known_paths(project) | _waza_tasks(project, candidates)
    for path in candidates:
        if known.intersection((path, *paths.ancestors(path))) or not _is_own_file(project, path):
            continue
        if not _looks_like_eval(project, path):
            continue
        skill = skill_of_file(project.catalog, path)
        yield finding(
            "case-format-unknown",
            path,
            1,
            "looks like an eval, but skillvow reads no case from it, so it is not run",
            skill=skill.id if skill else None,
            cause=Cause("unknown-eval-format", ""),
        )


def _known_paths(project: Project) -> set[str]:
    known = {error.path or "" for error in project.cases.errors}
    known.update(test.path for test in project.markers.tests)
    for case in project.cases.valid:
        known.update((case.path, *case.sources))
        known.update(fixture.source for fixture in (*case.fixtures, *case.grading_fixtures))
        known.update(path for assertion in case.assertions for path in assertion.files)
    return known - {""}


def _waza_tasks(project: Project, candidates: list[str]) -> set[str]:
    """A task gives no case when it is disabled, or when its suite has an error. Its format is still known."""
    from skillvow.cases.formats import waza

    tasks: set[str] = set()
    for path in candidates:
        if waza.claims(project.catalog, path):
            with suppress(SkillvowError):  # the reader reports it
                tasks |= waza.task_files(project.catalog, path)
    return tasks


def _is_own_file(project: Project, path: str) -> bool:
    from skillvow.cases.formats.evals_json_files import is_place_for_cases

    if is_no_place_for_own_cases(path) or re.search(r"(?i)schema|template", paths.name(path)):
        return False
    owner = project.catalog.owner(path)
    return (owner is None or paths.within(path, owner.folder)) and is_place_for_cases(project.catalog, path)


def _looks_like_eval(project: Project, path: str) -> bool:
    from skillvow.cases.formats.evals_json_files import is_result
    from skillvow.cases.formats.tessl import is_other_dialect

    if paths.name(path) == "criteria.json" and project.snapshot.is_file(paths.join(paths.parent(path), "task.md")):
        return is_other_dialect(project.snapshot, path)
    if paths.name(path) == "task.toml":
        return project.snapshot.is_file(paths.join(paths.parent(path), "instruction.md"))
    try:
        text = project.snapshot.text(path)
    except SkillvowError:
        return False
    if path.endswith(".py"):
        return "inspect_ai" in text and "@task" in text
    if paths.name(path) == "evals.json" and re.search(r"\[\s*\{", text):
        return True
    if "skill" not in text.lower() and skill_of_file(project.catalog, path) is None:
        return False  # the eval of something else
    return bool(re.search(_REQUEST, text) and re.search(_GRADING, text)) and not is_result(text)
