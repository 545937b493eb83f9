"""Which test files and cases one `test` runs."""

from collections.abc import Sequence

from msgspec import Struct

from skillvow.cases.model import Case
from skillvow.core.errors import SkillvowError
from skillvow.core.text import did_you_mean, join_some
from skillvow.evidence.bindings import BoundTest
from skillvow.project import Project


class SelectedTests(Struct, frozen=True):
    files: list[BoundTest]
    cases: list[Case]
    errors: list[SkillvowError] = []
    """One for each file of these skills' cases that cannot be read."""


def select_tests(
    project: Project,
    skill_names: Sequence[str],
    since: str | None = None,
    shard: tuple[int, int] | None = None,
    case_ids: Sequence[str] = (),
) -> SelectedTests:
    """With no names, the tests of every skill. The shard (2, 4) is every fourth test, starting at the second."""
    tests = _tests_of(project, skill_names)
    if case_ids:
        tests = _with_ids(tests, case_ids, _errors_of(project, skill_names))
    if since is not None:
        tests = _changed_since(project, tests, since)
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
        errors=_errors_of(project, skill_names),
    )


def _tests_of(project: Project, skill_names: Sequence[str]) -> list[BoundTest]:
    skills = {project.catalog.get(name) for name in skill_names}
    return [test for test in project.tests if not skills or skills.intersection(test.skills)]


def _with_ids(tests: list[BoundTest], case_ids: Sequence[str], errors: list[SkillvowError]) -> list[BoundTest]:
    """A case that is not found may be in a file that cannot be read, so that error comes first."""
    known = list(dict.fromkeys(test.case for test in tests if test.case is not None))
    for case_id in case_ids:
        if case_id not in known:
            hint = did_you_mean(case_id, known) or (f"; the cases are {join_some(known, 10)}" if known else "")
            raise errors[0] if errors else SkillvowError(f"there is no case '{case_id}'{hint}")
    return [test for test in tests if test.case in case_ids]


def _errors_of(project: Project, skill_names: Sequence[str]) -> list[SkillvowError]:
    """A file outside every skill, such as `evals/quiz/eval.yaml`, goes with the skill that its path names."""
    skills = {project.catalog.get(name) for name in skill_names}
    names = {skill.name for skill in skills}
    errors = []
    for error in project.cases.errors:
        path = error.path or ""
        owner = project.catalog.owner(path)
        is_named = owner is None and not names.isdisjoint(path.split("/"))
        if not skills or owner in skills or is_named:
            errors.append(error)
    return errors


def _changed_since(project: Project, tests: list[BoundTest], ref: str) -> list[BoundTest]:
    """The tests that are new, or have an input that differs from what it was at `ref`."""
    with project.since(ref) as earlier:
        earlier_tests = {(test.path, test.case): test for test in earlier.tests}
        changed = []
        for test in tests:
            earlier_test = earlier_tests.get((test.path, test.case))
            if earlier_test is None or _has_changed(project, test, earlier, earlier_test):
                changed.append(test)
    return changed


def _has_changed(project: Project, test: BoundTest, earlier: Project, earlier_test: BoundTest) -> bool:
    """The ledger may know more inputs than the test names, such as a skill that fired in its last run."""
    entry = project.ledger.get(test.path, test.case)
    runner_kind = entry.runner if entry else None
    inputs = set(test.inputs(project.digests, runner_kind))
    if inputs != set(earlier_test.inputs(earlier.digests, runner_kind)):
        return True
    if entry:
        inputs.update(entry.inputs)
    return project.digests.take(inputs) != earlier.digests.take(inputs)
