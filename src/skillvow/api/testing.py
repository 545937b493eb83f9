"""`test` and `record`."""

import os
from collections.abc import Sequence

from msgspec import Struct

from skillvow.api.opening import PathLike, open_project
from skillvow.core.findings import Finding, ordered
from skillvow.evidence import recording
from skillvow.evidence.results import Recorded, Result
from skillvow.evidence.running import run_file, untracked_inputs


class TestRun(Struct, frozen=True, tag_field="schema", tag="skillvow.test.v1"):
    findings: list[Finding]
    results: list[Result]


def test(skills: Sequence[str] = (), *, path: PathLike = ".") -> TestRun:
    """Run the tests that name these skills, or all, and record each outcome in the ledger."""
    project = open_project(path)
    wanted = {project.catalog.get(name) for name in skills}
    tests = [test for test in project.tests if not wanted or wanted & set(test.skills)]
    inputs = [project.digests.take(test.inputs(project.digests)) for test in tests]
    findings = [finding for test in tests for finding in untracked_inputs(test, project.digests)]
    results = []
    for bound, digests in zip(tests, inputs, strict=True):
        results += run_file(project.snapshot, bound, digests, project.ledger)
    return TestRun(ordered(findings), results)


def record(*reports: PathLike, begin: bool = False, path: PathLike = ".") -> Recorded:
    """Take outcomes from JUnit reports. With `begin`, called before the tests run, take the digests instead."""
    project = open_project(path)
    if begin:
        recording.begin(project.markers[0], project.digests)
        return Recorded([], [])
    return recording.record([os.fspath(report) for report in reports], project.markers[0], project.digests)
