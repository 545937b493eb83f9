"""Whether some text is there."""

from skillvow.cases.assertions import ContainsText
from skillvow.core.text import one_line
from skillvow.evals.graders.base import Grade, Grader, RunToGrade
from skillvow.evals.graders.targets import target_text, why_unseen


class ContainsTextGrader(Grader[ContainsText]):
    def grade(self, subject: RunToGrade) -> Grade:
        assertion = self.assertion
        if reason := why_unseen(assertion.target, subject):
            return self.unchecked(reason)
        text = target_text(assertion.target, subject)
        is_found = assertion.text.lower() in text.lower() if assertion.ignore_case else assertion.text in text
        reason = f"'{one_line(assertion.text, 60)}' is {'there' if is_found else 'not there'}"
        return self.verdict(is_found == assertion.expected, reason, vouches=is_found and bool(assertion.text))
