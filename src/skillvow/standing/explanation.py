"""What `explain` says about a skill or a code."""

from msgspec import Struct

from skillvow.checks.finalise import select_reported
from skillvow.core.findings import Finding
from skillvow.core.glossary import Example, TermExplanation, examples, terms
from skillvow.core.rules import RULES, Level
from skillvow.evidence.bindings import BoundTest
from skillvow.evidence.discovery import tests_that_mention
from skillvow.evidence.first_digests import FIRST_METHOD
from skillvow.evidence.hashing import nfc
from skillvow.evidence.uncovered import UncoveredInput, uncovered_inputs
from skillvow.project import Project
from skillvow.references.graph import Reference, ReferenceGraph
from skillvow.references.inferred import InferredHandoff
from skillvow.skills.model import Skill
from skillvow.standing.ci.discovery import find_gates
from skillvow.standing.ci.model import UnfollowedStep
from skillvow.standing.model import SkillStanding
from skillvow.standing.verdict import derive_standings


class Call(Struct, frozen=True):
    skill: str | None
    """The skill at the other end, or None for a file such as AGENTS.md."""
    path: str
    line: int
    reference: str


class TestInputs(Struct, frozen=True):
    __test__ = False  # stops pytest from collecting it because of its name

    path: str
    case: str | None
    inputs: list[str]
    uncovered: list[UncoveredInput]
    predates_inputs: bool
    """Whether its entry was made under `sha256-v1`, and so answers for only some of these until the test runs again."""


class SkillExplanation(Struct, frozen=True, tag_field="schema", tag="skillvow.explain.v1"):
    skill: SkillStanding
    description: str
    copies: list[str]
    callers: list[Call]
    calls: list[Call]
    findings: list[Finding]
    tests: list[TestInputs] = []
    unfollowed: list[UnfollowedStep] = []
    """The CI steps that name `verify` and could not be shown to be gates."""
    inferred_handoffs: list[InferredHandoff] = []
    """The files that it passes to other skills or takes from them, going by their prose."""
    suggested_tests: list[str] = []
    """The test files that mention its path and are not bound to it."""
    also_a_term: str | None = None
    """The name that was asked for, if it is also a finding code or a term of the glossary."""


class RuleExplanation(Struct, frozen=True, tag_field="schema", tag="skillvow.rule.v1"):
    code: str
    level: Level
    meaning: str
    remedy: str
    example: str = ""
    example_fix: str = ""
    term: TermExplanation | None = None
    """The term of the glossary that has the same name."""


def explain_rule(code: str) -> RuleExplanation:
    rule = RULES[code]
    example = examples().get(code, Example())
    return RuleExplanation(
        code=code,
        level=rule.level,
        meaning=rule.meaning,
        remedy=rule.remedy,
        example=example.example,
        example_fix=example.fix,
        term=terms().get(code),
    )


def explain_skill(project: Project, skill: Skill) -> SkillExplanation:
    standings = derive_standings(project)
    findings = select_reported(project.catalog, standings.findings, focus=False)
    own_tests = {test.path for test in project.tests if skill in test.skills}
    return SkillExplanation(
        skill=next(row for row in standings.skills if row.id == skill.id),
        description=skill.description,
        copies=[copy.path for copy in skill.copies],
        callers=_calls_to(project.graph, skill),
        calls=_calls_from(project.graph, skill),
        findings=[finding for finding in findings if finding.skill == skill.id],
        tests=[_test_inputs(project, test) for test in project.tests if skill in test.skills],
        unfollowed=find_gates(project.snapshot).unfollowed,
        inferred_handoffs=project.inference.handoffs_of(skill),
        suggested_tests=tests_that_mention(project.catalog, skill, own_tests),
    )


def _test_inputs(project: Project, test: BoundTest) -> TestInputs:
    """The ledger may know more inputs than the test names, such as a file that was read in its last run."""
    entry = project.ledger.get(test.path, test.case)
    runner_kind = project.config.runner.kind if project.config.runner else None
    recorded: list[str] = []
    if entry:
        runner_kind = entry.runner or runner_kind
        recorded = list(entry.inputs)
    return TestInputs(
        path=test.path,
        case=test.case,
        inputs=sorted({nfc(key) for key in (*test.inputs(project.digests, runner_kind), *recorded)}),
        uncovered=uncovered_inputs(test, project.digests, runner_kind),
        predates_inputs=entry is not None and entry.digest == FIRST_METHOD,
    )


def _calls_to(graph: ReferenceGraph, skill: Skill) -> list[Call]:
    return [_call(reference.caller, reference) for reference in graph.callers.get(skill, [])]


def _calls_from(graph: ReferenceGraph, skill: Skill) -> list[Call]:
    calls = []
    for target in sorted(graph.calls.get(skill, ()), key=lambda target: target.id):
        for reference in graph.callers[target]:
            if reference.caller is skill:
                calls.append(_call(target, reference))
    return calls


def _call(other_skill: Skill | None, reference: Reference) -> Call:
    return Call(other_skill.id if other_skill else None, reference.path, reference.line, reference.text)
