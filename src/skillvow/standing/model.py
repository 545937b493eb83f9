"""The four facts and the standing, as `verify` reports them."""

from typing import Any, Literal

from msgspec import Struct

from skillvow.core.findings import Finding, Summary
from skillvow.evidence.bindings import TestKind
from skillvow.evidence.freshness import EvidenceState

Standing = Literal["proven", "partial", "orphan", "invalid", "not_required"]


class TestState(Struct, frozen=True, omit_defaults=True):
    __test__ = False  # stops pytest from collecting it because of its name

    path: str
    state: EvidenceState
    case: str | None = None
    changed: tuple[str, ...] = ()
    format: str = ""
    kind: TestKind | None = None


class TestedFact(Struct, frozen=True):
    __test__ = False  # stops pytest from collecting it because of its name

    state: EvidenceState
    tests: list[TestState]


class DocumentedFact(Struct, frozen=True):
    ok: bool
    page: str


class EnforcedFact(Struct, frozen=True):
    ok: bool
    gates: list[str]


class Invocation(Struct, frozen=True):
    path: str
    line: int
    reference: str


class UsedFact(Struct, frozen=True):
    ok: bool
    invocations: list[Invocation]


class SkillStanding(Struct, frozen=True):
    id: str
    path: str
    status: str
    standing: Standing
    provenance: dict[str, Any] | None
    tested: TestedFact
    documented: DocumentedFact
    enforced: EnforcedFact
    used: UsedFact


class StandingChange(Struct, frozen=True):
    id: str
    before: Standing
    after: Standing


class AffectedSkill(Struct, frozen=True):
    skill: str
    """The id of a skill that was edited or removed."""
    callers: list[Invocation]


class ChangeSummary(Struct, frozen=True):
    since: str
    added: list[str]
    removed: list[str]
    standings: list[StandingChange]
    affected: list[AffectedSkill]


class VerifyResult(Struct, frozen=True, tag_field="schema", tag="skillvow.verify.v1"):
    skills: list[SkillStanding]
    findings: list[Finding]
    summary: Summary
    adopted: bool
    """Whether the repository has a config or a baseline."""
    changes: ChangeSummary | None = None
    """Set under `--since`, where `findings` holds only the new ones."""
