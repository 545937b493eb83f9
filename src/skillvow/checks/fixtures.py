"""Fixtures that a case names, and that are not there."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from skillvow.cases.fixtures import missing_fixtures
from skillvow.core.findings import Finding, finding
from skillvow.core.text import join_some
from skillvow.project import Project
from skillvow.skills.model import Skill

_MIN_HABIT = 10
_FOLDER_OF_FIXTURES = r"(?:^|/)(?:evals?|files|fixtures?|inputs?)/"


def check(project: Project) -> Iterable[Finding]:
    cases = [case for case in project.cases.valid if not case.skip_reason]
    gaps = [(case, missing) for case in cases if (missing := missing_fixtures(case, project.snapshot))]
    # Where several cases name files and none is there, the names describe an imagined project.
    sources = ((case.skill, fixture.source) for case in cases for fixture in case.fixtures)
    has_fixtures = {skill for skill, source in sources if "/" in source and project.snapshot.exists(source)}
    is_a_habit = sum(not _is_among_fixtures(case.skill, missing[0]) for case, missing in gaps) >= _MIN_HABIT
    for case, missing in gaps:
        message = f"case '{case.id}' needs {join_some(missing)}, which the repository does not have"
        found = finding("fixture-missing", case.path, case.line, message, skill=case.skill.id, subject=missing[0])
        is_imagined = is_a_habit or (len(gaps) > 1 and case.skill not in has_fixtures)
        is_a_sketch = is_imagined and not _is_among_fixtures(case.skill, missing[0])
        is_a_placeholder = "<" in missing[0]
        cannot_be_committed = "/.git/" in f"/{missing[0]}"
        yield replace(found, level="note") if is_a_sketch or is_a_placeholder or cannot_be_committed else found


def _is_among_fixtures(skill: Skill, path: str) -> bool:
    return bool(re.search(_FOLDER_OF_FIXTURES, path.removeprefix(skill.folder)))
