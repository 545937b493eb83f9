"""The types of assertion that readers emit. `evals.graders` has a grader for each."""

import math
import re
import sys
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import Any

from msgspec import Struct

from skillvow.cases.model import Assertion, CaseText

FOUND = range(1, sys.maxsize)
NOT_FOUND = range(1)
"""The usual `counts` of a `MatchesRegex`."""
REGEX_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL}
"""By the letter that JavaScript gives each."""


class RunPart(Enum):
    """A part of a run, as text."""

    ANSWER = auto()
    """The last one."""
    TRIMMED_ANSWER = auto()
    """Without the white space around it, such as the line end that a program prints."""
    ALL_ANSWERS = auto()
    """All that the agent said, in every turn."""
    CHANGED_PATHS = auto()
    CREATED_PATHS = auto()
    DIFF = auto()
    """A unified diff of the workspace."""
    JSON_TRACE = auto()
    """The messages, tool calls and results, as lines of compact JSON."""
    TRACE = auto()
    """The tool calls, then the answer."""
    TRANSCRIPT = auto()
    """The request, the answer, the written files and the tool calls."""


class WorkspaceFiles(Struct, frozen=True):
    """The text, after the run, of the files that match a glob from the workspace's root, changed or not."""

    glob: str


Target = RunPart | WorkspaceFiles
"""The text that an assertion looks at."""


class Dialect(Enum):
    """Whose regular expressions a pattern is written in."""

    PYTHON = auto()
    JAVASCRIPT = auto()
    GO = auto()
    DOTNET = auto()


class Pattern(Struct, frozen=True):
    """A regular expression that is searched for."""

    source: str
    dialect: Dialect = Dialect.PYTHON
    flags: re.RegexFlag = re.NOFLAG


class CallPattern(Struct, frozen=True, kw_only=True):
    """A tool call in which every pattern that is given is found."""

    tool: Pattern
    tool_aliases: dict[str, tuple[str, ...]] = {}
    """Other names that `tool` may find a host's tool by."""
    input: Pattern | None = None
    """For the whole input, as compact JSON."""
    arguments: dict[str, Pattern] = {}
    """For single arguments. `command`, `path` and `skill` stand for whatever the host calls those."""
    result: Pattern | None = None


class Order(Enum):
    """How a list of expected things is compared with what happened."""

    ANY = auto()
    IN_ORDER = auto()
    """Others may come between them."""
    EXACT = auto()
    FIRSTS_IN_ORDER = auto()
    """The first occurrence of each comes before the first of the next."""


class Measure(Enum):
    """Something about a run that can be counted."""

    TOKENS = auto()
    COST = auto()
    SECONDS = auto()
    TOOL_CALLS = auto()
    MODEL_TURNS = auto()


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
    dialect: Dialect = Dialect.PYTHON
    separately: bool = False
    """Whether each file or message of the target is searched alone."""


class ContainsText(Assertion, frozen=True):
    """Some text is there. With `expected` false, it is not."""

    text: str
    target: Target = RunPart.ANSWER
    ignore_case: bool = False
    expected: bool = True


class IsJson(Assertion, frozen=True):
    """The answer is JSON that fits the schema. With `embedded`, it may stand among other text."""

    schema: dict[str, Any] | None = None
    embedded: bool = False


class FileExists(Assertion, frozen=True):
    """After the run, a file matches a glob from the workspace's root. With `expected` false, none does."""

    glob: str
    expected: bool = True
    created_only: bool = False
    """Whether only the files that the run made count."""


class CommandSucceeds(Assertion, frozen=True):
    """A program that is run in the workspace, after the agent, ends as expected."""

    command: tuple[str, ...]
    """A line of shell is `("sh", "-c", line)`."""
    status: int = 0
    stdout: tuple[Pattern, ...] = ()
    answer_on_stdin: bool = False
    workspace_variable: str | None = None
    """An environment variable that is given the workspace's path."""
    repository_folder: str | None = None
    """A folder of the repository to run it in, and not the workspace."""
    timeout: float | None = None


class Language(Enum):
    PYTHON = auto()
    JAVASCRIPT = auto()


class CodeStyle(Enum):
    """What some code is given, and how its result is read."""

    EXPRESSION = auto()
    """It sees `output`, `tool_calls`, `errors` and `duration_ms`, and holds if its value is truthy."""
    FUNCTION = auto()
    """It is called with `(output, context)`, and returns a boolean, a score or `{pass, score, reason}`."""


class CodeHolds(Assertion, frozen=True):
    """Code from the case accepts the answer. It is run in a child process."""

    language: Language
    style: CodeStyle
    code: CaseText
    function: str | None = None
    """Which function of a file to call, if not the usual one."""
    context: dict[str, Any] | None = None
    threshold: float | None = None
    """The lowest score that passes. With None, any above 0 does."""
    expected: bool = True
    """With false, the code must reject the answer. Code that crashes fails either way."""

    @property
    def files(self) -> tuple[str, ...]:
        return (self.code.path,)


class SkillsFired(Assertion, frozen=True):
    """The agent started some skills, and left others alone. The names have no `plugin:`."""

    required: tuple[str, ...] = ()
    forbidden: tuple[str, ...] = ()
    order: Order = Order.ANY
    allows_others: bool = True


class ToolCalls(Assertion, frozen=True):
    """The right number of calls fit a pattern."""

    call: CallPattern
    minimum: float = 1
    maximum: float = math.inf


class ToolOrder(Assertion, frozen=True):
    """Calls that fit the patterns were made in an order."""

    calls: tuple[CallPattern, ...]
    order: Order = Order.IN_ORDER


class WithinLimit(Assertion, frozen=True):
    """A measure of the run does not pass a ceiling."""

    measure: Measure
    maximum: float


class Completed(Assertion, frozen=True):
    """The run ended with an answer that is not empty."""


class AllOf(Assertion, frozen=True):
    """Each of several assertions holds. They have one weight together."""

    parts: tuple[Assertion, ...]

    @property
    def children(self) -> tuple[Assertion, ...]:
        return self.parts


class AnyOf(Assertion, frozen=True):
    """At least one of several assertions holds."""

    parts: tuple[Assertion, ...]

    @property
    def children(self) -> tuple[Assertion, ...]:
        return self.parts


class Not(Assertion, frozen=True):
    """Another assertion is checked, and does not hold."""

    part: Assertion

    @property
    def children(self) -> tuple[Assertion, ...]:
        return (self.part,)


class Unsupported(Assertion, frozen=True):
    """One that we cannot run. It is reported as unchecked, with the name that its format gives its type."""

    type_name: str


def leaves(assertions: Iterable[Assertion]) -> Iterator[Assertion]:
    """The assertions, with each `AllOf`, `AnyOf` and `Not` replaced by what it holds."""
    for assertion in assertions:
        if assertion.children:
            yield from leaves(assertion.children)
        else:
            yield assertion


def cel_check(expression: str) -> CelCheck:
    return CelCheck(name=expression, expression=expression)


def matches_golden(golden: CaseText) -> MatchesGolden:
    return MatchesGolden(name="the golden", golden=golden)


def expectation(sentence: str) -> Rubric:
    """A sentence about the whole run, such as "It asks before it deletes"."""
    return Rubric(name=sentence, criterion=sentence)
