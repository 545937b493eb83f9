"""Where a case's fixtures may come from, and where they may go."""

from skillvow.cases.model import Case, Fixture
from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot


def named_fixture(source: str, written: str) -> Fixture:
    """For a format that gives one path as both source and target. A file from a folder above goes to the root.

    >>> named_fixture("shared/a.csv", "../shared/a.csv").target
    'a.csv'
    """
    target = paths.join("", written)
    return Fixture(source, paths.name(source) if paths.escapes(target) else target)


def check_targets(case: Case) -> None:
    """Raises if the case would put a file outside the workspace."""
    for _, target in [*case.fixtures, *case.grading_fixtures]:
        _check_target(case, target)
    for target, _ in case.inline_files:
        _check_target(case, target)


def _check_target(case: Case, target: str) -> None:
    if "\0" in target or paths.escapes(paths.join("", target.replace("\\", "/"))):
        raise SkillvowError(f"puts a file at {target}, which leaves the workspace", case.path, case.line)


def missing_fixtures(case: Case, snapshot: Snapshot) -> list[str]:
    sources = dict.fromkeys(fixture.source for fixture in (*case.fixtures, *case.grading_fixtures))
    return [source for source in sources if not snapshot.exists(source)]
