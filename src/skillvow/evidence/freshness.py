"""Whether a ledger entry still holds for the files as they are now."""

from collections.abc import Callable, Iterable
from typing import Literal

from skillvow.evidence.bindings import BoundTest
from skillvow.evidence.digests import METHOD, Digests
from skillvow.evidence.first_digests import FIRST_METHOD
from skillvow.evidence.ledger import LedgerEntry

EvidenceState = Literal["failing", "untested", "unrunnable", "not_run", "stale", "current"]
_WEAKEST_FIRST: tuple[EvidenceState, ...] = ("failing", "untested", "unrunnable", "not_run", "stale", "current")


def evidence_state(
    entry: LedgerEntry | None, runnable: bool, today: Callable[[LedgerEntry], dict[str, str]]
) -> tuple[EvidenceState, tuple[str, ...]]:
    """A test's state, and the inputs that changed. `today` gives the digests that its inputs have now.

    A test with an entry is never `unrunnable`, even with no runner: `record` stored what another tool ran.

    >>> evidence_state(None, False, lambda entry: {})
    ('unrunnable', ())
    """
    if entry is None and not runnable:
        return "unrunnable", ()
    if entry is None or entry.digest not in (METHOD, FIRST_METHOD) or entry.outcome == "skip":
        return "not_run", ()
    if entry.outcome != "pass":
        return "failing", ()
    changed = tuple(key for key, digest in today(entry).items() if entry.inputs.get(key) != digest)
    if changed:
        return "stale", changed
    return "current", ()


def current_digests(test: BoundTest, digests: Digests, entry: LedgerEntry) -> dict[str, str]:
    """The digests of the entry's inputs and of any that the test has gained, by the method that made the entry."""
    if entry.digest == FIRST_METHOD:
        return digests.first.take([*entry.inputs, *test.first_inputs(digests)])
    return digests.take([*entry.inputs, *test.inputs(digests, entry.runner)])


def weakest(states: Iterable[EvidenceState]) -> EvidenceState:
    """A skill's state. A test that never ran cannot hide one that failed.

    >>> weakest(["current", "not_run", "failing"]), weakest([])
    ('failing', 'untested')
    """
    return min(states, key=_WEAKEST_FIRST.index, default="untested")
