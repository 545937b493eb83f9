"""Which skills the agent started."""

from skillvow.cases.assertions import SkillsFired
from skillvow.core.text import join_some
from skillvow.evals.graders.base import Grade, Grader, RunToGrade
from skillvow.evals.graders.order import is_in_order


class SkillsFiredGrader(Grader[SkillsFired]):
    def grade(self, subject: RunToGrade) -> Grade:
        if not subject.observes:
            return self.unchecked("the runner does not tell which skills fired")
        assertion = self.assertion
        fired = self._fired(subject)
        if missing := [name for name in assertion.required if name not in fired]:
            return self.verdict(False, f"{join_some(missing)} did not fire")
        if unwanted := [name for name in dict.fromkeys(fired) if self._is_unwanted(name)]:
            return self.verdict(False, f"{join_some(unwanted)} fired")
        positions = [[place for place, name in enumerate(fired) if name == wanted] for wanted in assertion.required]
        met = is_in_order(positions, len(fired), assertion.order)
        return self.verdict(met, f"the skills fired in the order {join_some(fired)}", vouches=bool(assertion.required))

    def _fired(self, subject: RunToGrade) -> list[str]:
        """A skill that the case starts outright has fired, though its host may report no call for it."""
        case = self.context.case
        fired = [name.rpartition(":")[2] for name in subject.run.reply.fired]
        if case.invoke and self.assertion.turn in (None, 1) and case.skill.name not in fired:
            return [case.skill.name, *fired]
        return fired

    def _is_unwanted(self, name: str) -> bool:
        if name in self.assertion.forbidden:
            return True
        return not self.assertion.allows_others and name not in self.assertion.required
