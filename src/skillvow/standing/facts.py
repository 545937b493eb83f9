"""The four facts of each skill: tested, documented, enforced and used. They are derived each time, never stored."""

from collections import defaultdict
from functools import partial

from skillvow.checks.levels import configured_level
from skillvow.evidence.bindings import BoundTest
from skillvow.evidence.freshness import current_digests, evidence_state, weakest
from skillvow.project import Project
from skillvow.references.graph import Reference
from skillvow.skills.model import Skill
from skillvow.standing.ci.discovery import find_gates
from skillvow.standing.listed import listings
from skillvow.standing.model import DocumentedFact, EnforcedFact, Invocation, TestedFact, TestState, UsedFact
from skillvow.standing.pages import PageFinder

_ENFORCED_CODES = ("untested", "unused", "failing")
"""A CI gate does not enforce a skill for which the config switches one of these off."""


class StandingFacts:
    def __init__(self, project: Project, *, listed: bool = False) -> None:
        """With `listed`, the facts are those under `[used] listed = true`, whatever the config says."""
        self.project = project
        self._pages = PageFinder(project.catalog)
        self._listings = listings(project.catalog) if listed or project.config.used.listed else {}
        self._used = project.graph.used | project.graph.reached_from(self._listings)
        ci = find_gates(project.snapshot)
        self._gates = ci.gates
        self.ci_errors = ci.errors
        """One for each CI file that could not be read."""
        self._test_states: dict[Skill, list[TestState]] = defaultdict(list)
        self._out_of_reach: set[tuple[str, str | None]] = set()
        """The trigger queries with no run, which the configured runner could never give them."""
        runner = project.config.runner
        sees_skills_fire = runner is None or runner.observes
        for test in project.tests:
            state = _test_state(project, test)
            if test.kind == "trigger_query" and state.state == "not_run" and not sees_skills_fire:
                self._out_of_reach.add((test.path, test.case))
            for skill in _skills_covered(project, test):
                self._test_states[skill].append(state)

    def tested(self, skill: Skill) -> TestedFact:
        tests = self._test_states.get(skill, [])
        deciding = [test for test in tests if (test.path, test.case) not in self._out_of_reach] or tests
        state = weakest(test.state for test in deciding)
        if state == "current" and all(self._only_forbids(test) for test in deciding):
            state = "untested"
        return TestedFact(state, tests)

    def _only_forbids(self, test: TestState) -> bool:
        entry = self.project.ledger.get(test.path, test.case)
        return entry is not None and entry.only_forbids

    def documented(self, skill: Skill) -> DocumentedFact:
        page = self._pages.page_of(skill)
        return DocumentedFact(self.project.snapshot.is_tracked(page), page)

    def enforced(self, skill: Skill) -> EnforcedFact:
        gates = sorted({gate.path for gate in self._gates if gate.holds(skill.source)})
        return EnforcedFact(bool(gates) and not self.switched_off(skill), gates)

    def used(self, skill: Skill) -> UsedFact:
        """A reference counts if it is outside any skill, as in AGENTS.md, or in a skill that is itself used."""
        graph = self.project.graph
        invocations = [
            invocation(reference)
            for reference in graph.callers.get(skill, [])
            if reference.caller is None or reference.caller in self._used
        ]
        if not invocations and skill in self._listings:
            invocations.append(self._listings[skill])
        return UsedFact(bool(invocations), invocations)

    def switched_off(self, skill: Skill) -> list[str]:
        """The codes that a gate needs and that the config switches off for the skill."""
        config = self.project.config
        return [code for code in _ENFORCED_CODES if configured_level(config, code, skill.id, [skill.path]) == "off"]


def invocation(reference: Reference) -> Invocation:
    return Invocation(reference.path, reference.line, reference.text)


def _skills_covered(project: Project, test: BoundTest) -> list[Skill]:
    """The pass of a case for a whole plugin says nothing about the skills that did not fire in it."""
    entry = None if test.names_skills else project.ledger.get(test.path, test.case)
    return [skill for skill in test.skills if entry is None or skill.id in entry.skills]


def _test_state(project: Project, test: BoundTest) -> TestState:
    today = partial(current_digests, test, project.digests)
    is_runnable = test.case is not None or test.command(project.config) is not None
    state, changed_inputs = evidence_state(project.ledger.get(test.path, test.case), is_runnable, today)
    return TestState(test.path, state, test.case, changed_inputs, format=test.format, kind=test.kind)
