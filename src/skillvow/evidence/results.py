"""The outcome of one test, as `test` and `record` report it."""

from typing import Literal

from msgspec import Struct

from skillvow.core.findings import Finding
from skillvow.core.verdict import Unchecked
from skillvow.evidence.ledger import Outcome


class RunCheck(Struct, frozen=True):
    """What one check made of one run."""

    expected: str
    outcome: Literal["pass", "fail", "warn", "unchecked"]
    actual: str = ""
    """What the check found, or why it could not be made."""

    @classmethod
    def of(cls, expected: str, met: bool | None, actual: str = "") -> "RunCheck":
        if met is None:
            return cls(expected, "unchecked", actual)
        return cls(expected, "pass" if met else "fail", actual)


class FailedRun(Struct, frozen=True):
    """The first run of a case that failed, in short."""

    run: int
    checks: list[RunCheck]
    """Only those that failed."""
    excerpt: str
    """The start of the answer."""
    command: str | None
    """Shows the whole run. None if the run could not be kept."""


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
    passed: int = 0
    """How many of the `runs` passed."""
    failure: FailedRun | None = None


class RecordResult(Struct, frozen=True, tag_field="schema", tag="skillvow.record.v1"):
    results: list[TestResult]
    findings: list[Finding]
