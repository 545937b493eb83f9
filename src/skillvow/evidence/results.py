"""The outcome of one test, as `test` and `record` report it."""

from msgspec import Struct

from skillvow.core.findings import Finding
from skillvow.core.verdict import Unchecked
from skillvow.evidence.ledger import Outcome


class TestResult(Struct, frozen=True):
    __test__ = False  # not a test, whatever pytest makes of the name

    skill: str
    test: str
    """A case's id, or a test file's path."""
    path: str
    outcome: Outcome
    tiers: dict[str, str]
    detail: str = ""
    runs: int = 0
    unchecked: list[Unchecked] = []
    findings: list[Finding] = []
    """The findings of this case alone. A test file has none."""


class RecordResult(Struct, frozen=True, tag_field="schema", tag="skillvow.record.v1"):
    results: list[TestResult]
    findings: list[Finding]
