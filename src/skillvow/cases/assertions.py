"""The types of assertion that readers emit. `evals.graders` has a grader for each."""

import math
import re
from enum import Enum, auto

from msgspec import Struct

from skillvow.cases.model import Assertion, CaseText


class RunPart(Enum):
    """A part of a run, as text."""

    ANSWER = auto()
    CHANGED_PATHS = auto()
    TRACE = auto()
    """The tool calls, then the answer."""
    TRANSCRIPT = auto()
    """The request, the answer, the written files and the tool calls."""


class ChangedFiles(Struct, frozen=True):
    """The text of the files that a run changed, of those that match a glob."""

    glob: str


Target = RunPart | ChangedFiles
"""The text that an assertion looks at."""


class CelCheck(Assertion, frozen=True):
    """A CEL expression holds, such as `size(output.stories) <= 5`."""

    expression: str


class MatchesGolden(Assertion, frozen=True):
    """The output says what a known good one says."""

    golden: CaseText

    @property
    def files(self) -> tuple[str, ...]:
        return (self.golden.path,)


class Rubric(Assertion, frozen=True):
    """The judge finds that a criterion in words is met."""

    criterion: str
    target: Target = RunPart.TRANSCRIPT


class MatchesRegex(Assertion, frozen=True):
    """A pattern matches the right number of times."""

    pattern: str
    flags: re.RegexFlag
    target: Target
    counts: range | None
    """The numbers of matches that pass. None if the case asks in a way that we do not know."""


class FileWritten(Assertion, frozen=True):
    """The run wrote a file, in any folder. With `expected` false, it did not."""

    glob: str
    expected: bool = True


class ToolUsed(Assertion, frozen=True):
    """A tool was called the right number of times, with an input that matches a pattern."""

    tool: str
    input_pattern: str = ""
    minimum: float = 1
    maximum: float = math.inf


class Unsupported(Assertion, frozen=True):
    """One that we cannot run. It is reported as unchecked, with the name that its format gives its type."""

    type_name: str


def cel_check(expression: str) -> CelCheck:
    return CelCheck(name=expression, expression=expression)


def matches_golden(golden: CaseText) -> MatchesGolden:
    return MatchesGolden(name="the golden", golden=golden)


def expectation(sentence: str) -> Rubric:
    """A sentence about the whole run, such as "It asks before it deletes"."""
    return Rubric(name=sentence, criterion=sentence)
