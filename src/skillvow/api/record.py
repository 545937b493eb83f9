"""`record`."""

import os

from msgspec.structs import replace

from skillvow.api.opening import PathLike, open_project
from skillvow.checks.finalise import finalise
from skillvow.core.errors import SkillvowError
from skillvow.evidence import recording
from skillvow.evidence.results import RecordResult


def record(*reports: PathLike, begin: bool = False, path: PathLike = ".") -> RecordResult:
    """Take outcomes from JUnit reports. With `begin`, called before the tests run, take the digests instead."""
    if begin == bool(reports):
        raise SkillvowError("give either --begin or a report")
    project = open_project(path)
    tests = project.test_files
    if begin:
        recording.begin(tests, project.digests)
        return RecordResult([], [])
    result = recording.record([os.fspath(report) for report in reports], tests, project.digests)
    return replace(result, findings=finalise(project.catalog, result.findings))
