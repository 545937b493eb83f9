"""The types that the public functions return, and the types of their fields.

Import them from here: the modules that define them are private.
"""

from skillvow.api.report import ReportResult
from skillvow.api.show import ShowResult
from skillvow.checks.audit import CheckResult, ListedSkill
from skillvow.checks.baseline import BaselineResult
from skillvow.contracts.compile import ContractCompilation, RuleProposal
from skillvow.contracts.diff import ContractChange, ContractDiff
from skillvow.contracts.draft import ContractDraft
from skillvow.contracts.model import ContractFile, ContractRule, ContractView, UnusedSection
from skillvow.core.findings import Cause, Finding, Summary
from skillvow.core.glossary import TermExplanation
from skillvow.core.protocols import ToolCall
from skillvow.core.verdict import Unchecked, Verdict
from skillvow.drift_monitor.alarms import DriftResult
from skillvow.drift_monitor.windows import DriftTrend, DriftWindow
from skillvow.evals.ablation import Lift
from skillvow.evals.against.comparison import ComparedCase, Comparison, MeanChange
from skillvow.evals.kept_runs import KeptFile, KeptRun, KeptTurn, OtherRun
from skillvow.evals.mutation.results import MutatedInstruction, MutationResult, RunRange
from skillvow.evals.results import SkillReadiness, TestRunResult
from skillvow.evidence.results import FailedRun, RecordResult, RunCheck, TestResult
from skillvow.evidence.uncovered import UncoveredInput
from skillvow.handoffs.scaffold import NewResult
from skillvow.maintenance.init import InitResult
from skillvow.maintenance.rename.applying import RenameResult
from skillvow.maintenance.rename.plan import UnsureMention
from skillvow.pages.site import DocsResult
from skillvow.pipeline.chain import RunResult
from skillvow.pipeline.step import PipelineStep
from skillvow.references.inferred import InferredHandoff
from skillvow.routing.derivation import FactChange
from skillvow.routing.estimate import RouteEvalResult, RoutingConfusion, RoutingMiss
from skillvow.routing.explanation import RankExplanation
from skillvow.routing.facts import RoutingFacts
from skillvow.routing.router import RouteResult, RowOutcome, SelectedSkill
from skillvow.standing.ci.model import UnfollowedStep
from skillvow.standing.explanation import Call, RuleExplanation, SkillExplanation, TestInputs
from skillvow.standing.model import (
    AffectedSkill,
    ChangeSummary,
    DocumentedFact,
    EnforcedFact,
    Invocation,
    SkillStanding,
    StandingChange,
    TestedFact,
    TestState,
    UsedFact,
    VerifyResult,
)
from skillvow.visibility.model import HostListing, HostSkill, ListResult, UnreadFile, UnseenSkill

__all__ = [
    "AffectedSkill",
    "BaselineResult",
    "Call",
    "Cause",
    "ChangeSummary",
    "CheckResult",
    "ComparedCase",
    "Comparison",
    "ContractChange",
    "ContractCompilation",
    "ContractDiff",
    "ContractDraft",
    "ContractFile",
    "ContractRule",
    "ContractView",
    "DocsResult",
    "DocumentedFact",
    "DriftResult",
    "DriftTrend",
    "DriftWindow",
    "EnforcedFact",
    "FactChange",
    "FailedRun",
    "Finding",
    "HostListing",
    "HostSkill",
    "InferredHandoff",
    "InitResult",
    "Invocation",
    "KeptFile",
    "KeptRun",
    "KeptTurn",
    "Lift",
    "ListResult",
    "ListedSkill",
    "MeanChange",
    "MutatedInstruction",
    "MutationResult",
    "NewResult",
    "OtherRun",
    "PipelineStep",
    "RankExplanation",
    "RecordResult",
    "RenameResult",
    "ReportResult",
    "RouteEvalResult",
    "RouteResult",
    "RoutingConfusion",
    "RoutingFacts",
    "RoutingMiss",
    "RowOutcome",
    "RuleExplanation",
    "RuleProposal",
    "RunCheck",
    "RunRange",
    "RunResult",
    "SelectedSkill",
    "ShowResult",
    "SkillExplanation",
    "SkillReadiness",
    "SkillStanding",
    "StandingChange",
    "Summary",
    "TermExplanation",
    "TestInputs",
    "TestResult",
    "TestRunResult",
    "TestState",
    "TestedFact",
    "ToolCall",
    "Unchecked",
    "UncoveredInput",
    "UnfollowedStep",
    "UnreadFile",
    "UnseenSkill",
    "UnsureMention",
    "UnusedSection",
    "UsedFact",
    "Verdict",
    "VerifyResult",
]
