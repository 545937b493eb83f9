"""How often a pattern matches."""

from skillvow.cases.assertions import MatchesRegex, Pattern
from skillvow.core.text import one_line
from skillvow.evals.graders.base import Grade, Grader, GradingContext, RunToGrade
from skillvow.evals.graders.patterns import BadPatternError, PatternMatcher, SlowPatternError
from skillvow.evals.graders.targets import separate_texts, target_text, why_unseen


class RegexGrader(Grader[MatchesRegex]):
    def __init__(self, assertion: MatchesRegex, context: GradingContext) -> None:
        super().__init__(assertion, context)
        self._matcher = PatternMatcher()

    def grade(self, subject: RunToGrade) -> Grade:
        assertion = self.assertion
        if reason := why_unseen(assertion.target, subject):
            return self.unchecked(reason)
        if assertion.separately:
            texts = separate_texts(assertion.target, subject)
        else:
            texts = [target_text(assertion.target, subject)]
        try:
            matches = sum(self._matcher.count(Pattern(assertion.pattern, assertion.dialect, assertion.flags), texts))
        except SlowPatternError as error:
            return self.timed_out(error)
        except BadPatternError as error:
            return self.malformed(error)
        reason = f"/{one_line(assertion.pattern, 60)}/ matches {matches} times"
        if assertion.counts is None:
            return self.unchecked(reason)
        return self.verdict(matches in assertion.counts, reason, vouches=0 not in assertion.counts)
