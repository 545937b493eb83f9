"""The four facts of each skill, derived on every read."""

from collections import defaultdict

from skillvow.checks.levels import setting
from skillvow.evidence.bindings import BoundTest
from skillvow.evidence.commands import command_for
from skillvow.evidence.freshness import evidence_state, weakest
from skillvow.pages.projection import page_path
from skillvow.project import Project
from skillvow.skills.model import Skill
from skillvow.standing.ci import github, gitlab
from skillvow.standing.ci.tracer import Tracer
from skillvow.standing.model import DocumentedFact, EnforcedFact, Invocation, TestedFact, TestState, UsedFact

STANDING_RULES = ("untested", "unused", "failing")


class StandingFacts:
    def __init__(self, project: Project) -> None:
        self.project = project
        tracer = Tracer(project.snapshot)
        self.gates = [*github.gates(tracer), *gitlab.gates(tracer)]
        self.refused = tracer.refused
        self._tests: dict[Skill, list[TestState]] = defaultdict(list)
        for test in project.tests:
            state = self._state(test)
            for skill in test.skills:
                self._tests[skill].append(state)

    def _state(self, test: BoundTest) -> TestState:
        project, digests = self.project, self.project.digests
        runnable = test.case is not None or command_for(project.config, test.path) is not None
        entry = project.ledger.get(test.path, test.case)
        state, changed = evidence_state(
            entry, runnable, lambda entry: digests.take([*entry.inputs, *test.inputs(digests)])
        )
        return TestState(test.path, state, test.case, changed)

    def tested(self, skill: Skill) -> TestedFact:
        tests = self._tests.get(skill, [])
        return TestedFact(weakest(test.state for test in tests), tests)

    def documented(self, skill: Skill) -> DocumentedFact:
        page = page_path(self.project.config.pages, skill)
        return DocumentedFact(self.project.snapshot.is_tracked(page), page)

    def switched_off(self, skill: Skill) -> list[str]:
        return [code for code in STANDING_RULES if setting(self.project.config, code, skill.id, skill.path) == "off"]

    def enforced(self, skill: Skill) -> EnforcedFact:
        gates = sorted({gate.path for gate in self.gates if gate.holds(skill.source)})
        return EnforcedFact(bool(gates) and not self.switched_off(skill), gates)

    def used(self, skill: Skill) -> UsedFact:
        graph = self.project.graph
        live = [r for r in graph.callers.get(skill, []) if r.caller is None or r.caller in graph.used]
        return UsedFact(bool(live), [Invocation(r.path, r.line, r.text) for r in live])
