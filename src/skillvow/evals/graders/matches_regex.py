"""How often a pattern matches."""

import re

from skillvow.cases.assertions import MatchesRegex
from skillvow.core.text import one_line
from skillvow.evals.graders.base import Grade, Grader, RunToGrade
from skillvow.evals.graders.targets import target_text


class RegexGrader(Grader[MatchesRegex]):
    def grade(self, subject: RunToGrade) -> Grade:
        assertion = self.assertion
        try:
            matches = len(re.findall(assertion.pattern, target_text(assertion.target, subject), assertion.flags))
        except re.error as error:
            return self.malformed(error)
        reason = f"/{one_line(assertion.pattern, 60)}/ matches {matches} times"
        if assertion.counts is None:
            return self.unchecked(reason)
        return self.verdict(matches in assertion.counts, reason)
