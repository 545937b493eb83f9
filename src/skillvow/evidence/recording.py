"""`skillvow record`: outcomes from a JUnit report that another runner wrote."""

import contextlib
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Literal

from msgspec import Struct

from skillvow.core import files, limits, paths, state
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import ordered
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import join_some
from skillvow.evidence import junit
from skillvow.evidence.attribution import SourceIndex, named_file
from skillvow.evidence.bindings import BoundTest
from skillvow.evidence.digests import METHOD, Digests
from skillvow.evidence.failures import failures_in, uncleared_failures
from skillvow.evidence.first_digests import FIRST_METHOD
from skillvow.evidence.junit import JUnitCase
from skillvow.evidence.ledger import Ledger, LedgerEntry, Outcome, entry_path, now
from skillvow.evidence.results import RecordResult
from skillvow.evidence.running import results_of, untracked_inputs
from skillvow.evidence.source import MarkedSource

_START_DIGESTS = f"{paths.STATE}/runs/record.json"


class _StartDigests(Struct, frozen=True):
    version: Literal[1]
    inputs: dict[str, dict[str, str]]
    digest: str = FIRST_METHOD


class _ReportedTest(Struct, frozen=True):
    """What the reports say of one test file."""

    test: BoundTest
    outcome: Outcome
    detail: str
    failures: dict[str, str] = {}


def begin(tests: list[BoundTest], digests: Digests) -> None:
    """Store the digests of each test's inputs, for `record` to use once the tests have run."""
    root = digests.snapshot.root
    state.local_folder(root, "runs")
    inputs = {test.path: digests.take(test.inputs(digests)) for test in tests}
    files.write(root, _START_DIGESTS, state.encode(_StartDigests(version=1, inputs=inputs, digest=METHOD)))


def record(reports: list[str], tests: list[BoundTest], digests: Digests) -> RecordResult:
    """Put the outcome of each test that the reports cover in the ledger. On an error, nothing is stored."""
    snapshot = digests.snapshot
    cases = [case for report in reports for case in junit.read_report(report, report)]
    oldest_report = min(reports, key=os.path.getmtime)
    start = _digests_taken_before(snapshot.root, oldest_report)
    start_digests = start.inputs
    ledger = Ledger(snapshot)
    entries = []
    results = []
    findings = []
    for reported in _reported_tests(cases, tests, snapshot, ledger):
        test = reported.test
        if test.path not in start_digests:
            _require_newer_than_inputs(oldest_report, test, digests)
        entries.append(
            LedgerEntry(
                version=1,
                path=test.path,
                skills=tuple(skill.id for skill in test.skills),
                outcome=reported.outcome,
                failures=reported.failures or None,
                time=now(),
                command=("skillvow", "record", *map(os.path.basename, reports)),
                digest=start.digest if test.path in start_digests else METHOD,
                basis="digests" if test.path in start_digests else "file-times",
                inputs=start_digests.get(test.path) or digests.take(test.inputs(digests)),
            )
        )
        results += results_of(test, reported.outcome, reported.detail)
        findings += untracked_inputs(test, digests)
    if not entries:
        raise _nothing_to_record(oldest_report, tests)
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


class _PlacedCases:
    """The cases of the reports, by test file.

    When two files have a test with the same title, a pass counts for neither of them and a failure counts for both.
    """

    def __init__(self, cases: list[JUnitCase], sources: list[MarkedSource]) -> None:
        self.by_path: dict[str, list[JUnitCase]] = defaultdict(list)
        self.unplaced_failures: list[str] = []
        self._index = SourceIndex(sources)
        self._shared_passes: list[JUnitCase] = []
        for case in cases:
            self._place(case)

    def _place(self, case: JUnitCase) -> None:
        holders = list(islice(self._index.holders(case), 2 if case.outcome == "pass" else None))
        if case.outcome == "pass" and len(holders) > 1:
            self._shared_passes.append(case)
            return
        for source in holders:
            self.by_path[source.path].append(case)
        if case.failed and not holders and not named_file(case):
            self.unplaced_failures.append(case.name)

    @cached_property
    def passes_in_every_holder(self) -> dict[str, list[JUnitCase]]:
        """By test file, the shared titles that passed once for each file that has them. They can clear a failure."""
        passes = Counter(case.name for case in self._shared_passes)
        by_path = defaultdict(list)
        for case in dict.fromkeys(self._shared_passes):
            holders = list(islice(self._index.holders(case), passes[case.name] + 1))
            if len(holders) <= passes[case.name]:
                for source in holders:
                    by_path[source.path].append(case)
        return by_path


def _reported_tests(
    cases: list[JUnitCase], tests: list[BoundTest], snapshot: Snapshot, ledger: Ledger
) -> Iterator[_ReportedTest]:
    """The outcome of each test file that has a case in the reports."""
    sources = [MarkedSource(test.path, snapshot.markdown(test.path).text) for test in tests]
    placed = _PlacedCases(cases, sources)
    unplaced = join_some(placed.unplaced_failures)
    for test, source in zip(tests, sources, strict=True):
        if test.path not in placed.by_path:
            continue
        own_cases = source.ran(placed.by_path[test.path])
        outcome = junit.overall(own_cases)
        failures = failures_in(source, own_cases)
        uncleared = {}
        earlier = ledger.get(test.path)
        if earlier and earlier.outcome in ("fail", "error") and source.holds_code:
            uncleared = uncleared_failures(earlier, source, own_cases + placed.passes_in_every_holder[test.path])

        if failures:
            detail = join_some(case.name for case in own_cases if case.failed)
            yield _ReportedTest(test, outcome, detail, uncleared | failures)
        elif uncleared:
            advice = f"report the whole file, run `skillvow test`, or delete {entry_path(test.path, None)}"
            detail = f"{join_some(uncleared)} failed earlier, and this report does not show it passing; {advice}"
            yield _ReportedTest(test, "fail", detail, uncleared)
        elif outcome == "pass" and placed.unplaced_failures and source.computes_titles:
            advice = "have the reporter name each case's file"
            yield _ReportedTest(test, "skip", f"{unplaced} failed, perhaps in this file; {advice}")
        else:
            yield _ReportedTest(test, outcome, "")


def _digests_taken_before(root: str, report: str) -> _StartDigests:
    """What `begin` stored for each test, provided that it ran before the report was written."""
    file = os.path.join(root, _START_DIGESTS)
    if not os.path.exists(file) or os.path.getmtime(file) > os.path.getmtime(report):
        return _StartDigests(version=1, inputs={})
    return state.read(root, _START_DIGESTS, _StartDigests, limits.PAYLOAD_BYTES)


def _require_newer_than_inputs(report: str, test: BoundTest, digests: Digests) -> None:
    report_time = os.path.getmtime(report)
    for path in test.input_files(digests):
        with contextlib.suppress(OSError):
            if os.path.getmtime(os.path.join(digests.snapshot.root, path)) > report_time:
                advice = "run `skillvow record --begin`, then the tests, then record again"
                raise SkillvowError(f"is older than {path}, so it cannot vouch for it; {advice}", report)
