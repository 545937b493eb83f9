"""Which test files and cases one `test` runs."""

from collections.abc import Sequence

from msgspec import Struct

from skillvow.cases.model import Case
from skillvow.core import history, paths
from skillvow.core.config_reader import CONFIG
from skillvow.core.errors import SkillvowError
from skillvow.evidence.bindings import BoundTest
from skillvow.evidence.digests import SETTINGS
from skillvow.project import Project


class SelectedTests(Struct, frozen=True):
    files: list[BoundTest]
    cases: list[Case]


def select_tests(
    project: Project, skill_names: Sequence[str], since: str | None = None, shard: tuple[int, int] | None = None
) -> SelectedTests:
    """With no names, the tests of every skill. The shard (2, 4) is every fourth test, starting at the second."""
    tests = _tests_of(project, skill_names)
    if since is not None:
        changed = _changed_inputs(project, since)
        tests = [test for test in tests if changed.intersection(_inputs_of(project, test))]
    if shard:
        number, total = shard
        if not 1 <= number <= total:
            raise SkillvowError("a shard is K/N, with K from 1 to N")
        tests = tests[number - 1 :: total]
    all_cases, _ = project.cases
    selected = {(test.path, test.case) for test in tests}
    return SelectedTests(
        files=[test for test in tests if test.case is None],
        cases=[case for case in all_cases if (case.path, case.id) in selected],
    )


def _tests_of(project: Project, skill_names: Sequence[str]) -> list[BoundTest]:
    """Raises if one of these skills has a file of cases that cannot be read."""
    skills = {project.catalog.get(name) for name in skill_names}
    _, errors = project.cases
    for error in errors:
        if not skills or project.catalog.owner(error.path or "") in skills:
            raise error
    return [test for test in project.tests if not skills or skills.intersection(test.skills)]


def _changed_inputs(project: Project, ref: str) -> set[str]:
    """The changed files, their folders, and the runner's settings if a config file changed."""
    files = set(history.changed_since(project.snapshot.root, ref))
    changed = files | {f"{folder}/" for path in files for folder in paths.ancestors(path)}
    if files & {CONFIG, "pyproject.toml"}:
        changed.add(f"{SETTINGS}runner")
    return changed


def _inputs_of(project: Project, test: BoundTest) -> list[str]:
    """The ledger may know more inputs than the test names, such as a skill that fired in its last run."""
    entry = project.ledger.get(test.path, test.case)
    recorded = entry.inputs if entry else ()
    return [*test.inputs(project.digests), *recorded]
