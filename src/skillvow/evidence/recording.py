"""`skillvow record`: outcomes from a JUnit report that another runner wrote."""

import contextlib
import os
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from skillvow.core import files, limits, paths, state
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import ordered
from skillvow.core.text import join_some
from skillvow.evidence import junit
from skillvow.evidence.attribution import MarkedSource, named_file
from skillvow.evidence.bindings import BoundTest
from skillvow.evidence.digests import METHOD, Digests
from skillvow.evidence.ledger import Ledger, LedgerEntry, Outcome, now
from skillvow.evidence.results import RecordResult
from skillvow.evidence.running import results_of, untracked_inputs

_BEGUN = f"{paths.STATE}/runs/record.json"


class _StartDigests(Struct, frozen=True):
    version: Literal[1]
    inputs: dict[str, dict[str, str]]


def begin(tests: list[BoundTest], digests: Digests) -> None:
    root = digests.snapshot.root
    state.local_folder(root, "runs")
    files.write(
        root, _BEGUN, state.encode(_StartDigests(1, {test.path: digests.take(test.inputs(digests)) for test in tests}))
    )


def record(reports: list[str], tests: list[BoundTest], digests: Digests) -> RecordResult:
    snapshot = digests.snapshot
    cases = [case for report in reports for case in junit.read_report(report, report)]
    oldest = min(reports, key=os.path.getmtime)
    begun = _begun_before(snapshot.root, oldest)
    entries, results, findings = [], [], []
    for test, outcome, detail in _share_out(cases, tests, digests):
        if test.path not in begun:
            _refuse_if_older(oldest, test, digests)
        entries.append(
            LedgerEntry(
                version=1,
                path=test.path,
                skills=tuple(skill.id for skill in test.skills),
                outcome=outcome,
                time=now(),
                command=("skillvow", "record", *map(os.path.basename, reports)),
                digest=METHOD,
                basis="digests" if test.path in begun else "file-times",
                inputs=begun.get(test.path) or digests.take(test.inputs(digests)),
            )
        )
        results += results_of(test, outcome, detail)
        findings += untracked_inputs(test, digests)
    if not entries:
        named = (
            f"the files that name a skill are {join_some(test.path for test in tests)}"
            if tests
            else "no test has a marker"
        )
        raise SkillvowError(f"holds no case from a test that names a skill; {named}", oldest)
    ledger = Ledger(snapshot)
    for entry in entries:
        ledger.put(entry)
    with contextlib.suppress(OSError):
        os.unlink(os.path.join(snapshot.root, _BEGUN))
    return RecordResult(results, ordered(findings))


def _share_out(
    cases: list[junit.JUnitCase], tests: list[BoundTest], digests: Digests
) -> Iterator[tuple[BoundTest, Outcome, str]]:
    """Each test's outcome, and the reason. What could be from either of two files vouches for neither."""
    sources = {test.path: MarkedSource(test.path, digests.snapshot.markdown(test.path).text) for test in tests}
    shared: dict[str, list[junit.JUnitCase]] = {}
    strays = []
    for case in cases:
        owners = [path for path, source in sources.items() if source.holds(case)]
        for path in owners if len(owners) == 1 or case.outcome != "pass" else ():
            shared.setdefault(path, []).append(case)
        if case.failed and not owners and not named_file(case):
            strays.append(case.name)
    for test in (test for test in tests if test.path in shared):
        own = shared[test.path]
        outcome = junit.overall([case for case in own if not case.is_whole_file])
        if outcome == "pass" and strays and sources[test.path].computes_titles:
            yield (
                test,
                "skip",
                f"{join_some(strays)} failed, perhaps in this file; have the reporter name each case's file",
            )
        else:
            yield test, outcome, join_some(case.name for case in own if case.failed)


def _begun_before(root: str, report: str) -> dict[str, dict[str, str]]:
    file = os.path.join(root, _BEGUN)
    if not os.path.exists(file) or os.path.getmtime(file) > os.path.getmtime(report):
        return {}
    return state.read(root, _BEGUN, _StartDigests, limits.PAYLOAD_BYTES).inputs


def _refuse_if_older(report: str, test: BoundTest, digests: Digests) -> None:
    written = os.path.getmtime(report)
    for path in (path for key in test.inputs(digests) for path in digests.files(key)):
        with contextlib.suppress(OSError):
            if os.path.getmtime(os.path.join(digests.snapshot.root, path)) > written:
                advice = "run `skillvow record --begin`, then the tests, then record again"
                raise SkillvowError(f"is older than {path}, so it cannot vouch for it; {advice}", report)
