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
        return digests.first.take(_inputs_to_compare(test, entry, test.first_inputs(digests)))
    return digests.take(_inputs_to_compare(test, entry, test.inputs(digests, entry.runner)))


def _inputs_to_compare(test: BoundTest, entry: LedgerEntry, inputs: Iterable[str]) -> list[str]:
    """An identical copy of a folder that the entry holds is no new input, so copying a skill keeps its evidence."""
    copies: set[str] = set()
    for skill in test.skills:
        folders = {f"{folder}/" for folder in skill.identical_folders}
        if not folders.isdisjoint(entry.inputs):
            copies |= folders
    return [*entry.inputs, *(key for key in inputs if key not in copies)]


def weakest(states: Iterable[EvidenceState]) -> EvidenceState:
    """A skill's state. A test that never ran cannot hide one that failed.

    >>> weakest(["current", "not_run", "failing"]), weakest([])
    ('failing', 'untested')
    """
    return min(states, key=_WEAKEST_FIRST.index, default="untested")
