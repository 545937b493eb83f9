"""Which tests of a file are failing, so that a report of its other tests cannot clear them.

Failures map a test's id to the digest that the file's text had when it failed. The file's own path stands for a
failure that no test is known for, such as an import error.
"""

from skillvow.core import state
from skillvow.evidence.junit import JUnitCase
from skillvow.evidence.ledger import LedgerEntry
from skillvow.evidence.source import MarkedSource


def failures_in(source: MarkedSource, cases: list[JUnitCase]) -> dict[str, str]:
    failed = {source.test_id(case) if source.is_test(case) else source.path for case in cases if case.failed}
    return dict.fromkeys(sorted(failed), state.digest(source.text))


def uncleared_failures(earlier: LedgerEntry, source: MarkedSource, cases: list[JUnitCase]) -> dict[str, str]:
    """The failures of an entry that the cases say nothing new about.

    A test that the cases leave out was deleted or renamed if the file has changed and they cover all of it.
    """
    ran = [case for case in cases if case.outcome != "skip" and source.is_test(case)]
    ran_ids = {source.test_id(case) for case in ran}
    skipped_ids = {source.test_id(case) for case in cases if case.outcome == "skip"}
    is_whole_file_reported = source.is_covered_by(cases)
    has_unexplained_skip = bool(skipped_ids) and not source.switches_a_test_off
    is_whole_file_run = bool(ran) and source.is_covered_by(ran) and not has_unexplained_skip
    digest = state.digest(source.text)

    def is_cleared(test_id: str, digest_then: str) -> bool:
        if test_id == source.path:
            return is_whole_file_run
        if test_id in skipped_ids:
            return False
        return test_id in ran_ids or (is_whole_file_reported and digest != digest_then)

    failures = earlier.failures or {source.path: digest}
    return {test_id: then for test_id, then in failures.items() if not is_cleared(test_id, then)}
