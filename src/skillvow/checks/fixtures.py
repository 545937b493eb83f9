"""Fixtures that a case names, and that are not there."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from skillvow.cases.fixtures import missing_fixtures
from skillvow.core.findings import Finding, finding
from skillvow.core.text import join_some
from skillvow.project import Project

_FOLDER_OF_FIXTURES = r"(?:^|/)(?:evals?|files|fixtures?|inputs?)/"


def check(project: Project) -> Iterable[Finding]:
    cases = [case for case in project.cases.valid if not case.skip_reason]
    gaps = [(case, missing) for case in cases if (missing := missing_fixtures(case, project.snapshot))]
    # Where several cases name files and none is there, the names describe an imagined project.
    sources = ((case.skill, fixture.source) for case in cases for fixture in case.fixtures)
    has_fixtures = {skill for skill, source in sources if "/" in source and project.snapshot.exists(source)}
    for case, missing in gaps:
        message = f"case '{case.id}' needs {join_some(missing)}, which the repository does not have"
        found = finding("fixture-missing", case.path, case.line, message, skill=case.skill.id, subject=missing[0])
        is_imagined = len(gaps) > 1 and case.skill not in has_fixtures
        is_a_sketch = is_imagined and not re.search(_FOLDER_OF_FIXTURES, missing[0].removeprefix(case.skill.folder))
        yield replace(found, level="note") if is_a_sketch else found
