"""`skillvow record`: outcomes from a JUnit report that another runner wrote."""

import contextlib
import os
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from skillvow.core import files, limits, paths, state
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import ordered
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import join_some
from skillvow.evidence import junit
from skillvow.evidence.attribution import MarkedSource, named_file
from skillvow.evidence.bindings import BoundTest
from skillvow.evidence.digests import METHOD, Digests
from skillvow.evidence.junit import JUnitCase
from skillvow.evidence.ledger import Ledger, LedgerEntry, Outcome, now
from skillvow.evidence.results import RecordResult
from skillvow.evidence.running import results_of, untracked_inputs

_START_DIGESTS = f"{paths.STATE}/runs/record.json"


class _StartDigests(Struct, frozen=True):
    version: Literal[1]
    inputs: dict[str, dict[str, str]]


class _ReportedTest(Struct, frozen=True):
    """What the reports say of one test file."""

    test: BoundTest
    outcome: Outcome
    detail: str


def begin(tests: list[BoundTest], digests: Digests) -> None:
    """Store the digests of each test's inputs, for `record` to use once the tests have run."""
    root = digests.snapshot.root
    state.local_folder(root, "runs")
    inputs = {test.path: digests.take(test.inputs(digests)) for test in tests}
    files.write(root, _START_DIGESTS, state.encode(_StartDigests(version=1, inputs=inputs)))


def record(reports: list[str], tests: list[BoundTest], digests: Digests) -> RecordResult:
    """Put the outcome of each test that the reports cover in the ledger. On an error, nothing is stored."""
    snapshot = digests.snapshot
    cases = [case for report in reports for case in junit.read_report(report, report)]
    oldest_report = min(reports, key=os.path.getmtime)
    start_digests = _digests_taken_before(snapshot.root, oldest_report)
    entries = []
    results = []
    findings = []
    for reported in _reported_tests(cases, tests, snapshot):
        test = reported.test
        if test.path not in start_digests:
            _require_newer_than_inputs(oldest_report, test, digests)
        entries.append(
            LedgerEntry(
                version=1,
                path=test.path,
                skills=tuple(skill.id for skill in test.skills),
                outcome=reported.outcome,
                time=now(),
                command=("skillvow", "record", *map(os.path.basename, reports)),
                digest=METHOD,
                basis="digests" if test.path in start_digests else "file-times",
                inputs=start_digests.get(test.path) or digests.take(test.inputs(digests)),
            )
        )
        results += results_of(test, reported.outcome, reported.detail)
        findings += untracked_inputs(test, digests)
    if not entries:
        raise _nothing_to_record(oldest_report, tests)
    ledger = Ledger(snapshot)
    for entry in entries:
        ledger.put(entry)
    with contextlib.suppress(OSError):
        os.unlink(os.path.join(snapshot.root, _START_DIGESTS))
    return RecordResult(results, ordered(findings))


def _nothing_to_record(report: str, tests: list[BoundTest]) -> SkillvowError:
    hint = "no test has a marker"
    if tests:
        hint = f"the files that name a skill are {join_some(test.path for test in tests)}"
    return SkillvowError(f"holds no case from a test that names a skill; {hint}", report)


def _reported_tests(cases: list[JUnitCase], tests: list[BoundTest], snapshot: Snapshot) -> Iterator[_ReportedTest]:
    """The outcome of each test file that has a case in the reports.

    When two files have a test with the same title, a pass counts for neither of them and a failure counts for both.
    """
    sources = {test.path: MarkedSource(test.path, snapshot.markdown(test.path).text) for test in tests}
    cases_by_path: dict[str, list[JUnitCase]] = {}
    unplaced_failures = []
    for case in cases:
        candidates = [path for path, source in sources.items() if source.holds(case)]
        if len(candidates) == 1 or case.outcome != "pass":
            for path in candidates:
                cases_by_path.setdefault(path, []).append(case)
        if case.failed and not candidates and not named_file(case):
            unplaced_failures.append(case.name)

    for test in tests:
        own_cases = cases_by_path.get(test.path)
        if own_cases is None:
            continue
        outcome = junit.overall([case for case in own_cases if not case.is_whole_file])
        if outcome == "pass" and unplaced_failures and sources[test.path].computes_titles:
            advice = "have the reporter name each case's file"
            yield _ReportedTest(test, "skip", f"{join_some(unplaced_failures)} failed, perhaps in this file; {advice}")
        else:
            yield _ReportedTest(test, outcome, join_some(case.name for case in own_cases if case.failed))


def _digests_taken_before(root: str, report: str) -> dict[str, dict[str, str]]:
    """What `begin` stored for each test, provided that it ran before the report was written."""
    file = os.path.join(root, _START_DIGESTS)
    if not os.path.exists(file) or os.path.getmtime(file) > os.path.getmtime(report):
        return {}
    return state.read(root, _START_DIGESTS, _StartDigests, limits.PAYLOAD_BYTES).inputs


def _require_newer_than_inputs(report: str, test: BoundTest, digests: Digests) -> None:
    report_time = os.path.getmtime(report)
    for path in test.input_files(digests):
        with contextlib.suppress(OSError):
            if os.path.getmtime(os.path.join(digests.snapshot.root, path)) > report_time:
                advice = "run `skillvow record --begin`, then the tests, then record again"
                raise SkillvowError(f"is older than {path}, so it cannot vouch for it; {advice}", report)
