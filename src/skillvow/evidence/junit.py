"""Reading JUnit reports."""

from collections.abc import Iterable
from typing import NoReturn

from msgspec import Struct
from msgspec.structs import replace

from skillvow.core import files, limits
from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.text import decode
from skillvow.evidence.ledger import Outcome

_WORST_FIRST: tuple[Outcome, ...] = ("fail", "error", "pass")
_SUITE_TAGS = ("testsuites", "testsuite")
_OUTCOME_OF_WORD: dict[str, Outcome] = {
    "failure": "fail",
    "failed": "fail",
    "fail": "fail",
    "error": "error",
    "skipped": "skip",
    "notrun": "skip",
    "disabled": "skip",
    "suppressed": "skip",
}
"""The meaning of a child's tag, and of a `status` or `result` attribute."""


class JUnitCase(Struct, frozen=True):
    name: str
    outcome: Outcome
    places: tuple[str, ...]
    """Everything in the report that may say where it is: its file, its class and its suites."""
    is_suite: bool = False
    """Whether it stands for a suite that holds no case, or that has an error of its own."""

    @property
    def failed(self) -> bool:
        return self.outcome in ("fail", "error")


def read_report(file: str, shown: str) -> list[JUnitCase]:
    from xml.parsers import expat

    data = files.read_bytes(file, shown, limits.PAYLOAD_BYTES)
    try:
        return _ReportReader(shown).read(data.lstrip())
    except (expat.ExpatError, LookupError, ValueError):
        # Some real reports are not in the encoding that they declare. PowerShell's `>`, for example, saves a report
        # as UTF-16 and leaves it declaring UTF-8.
        text = decode(data, shown, lossy=True).lstrip()
    try:
        return _ReportReader(shown).read(text)
    except expat.ExpatError as error:
        raise SkillvowError(f"not XML: {expat.ErrorString(error.code)}", shown, error.lineno) from None


def overall(cases: Iterable[JUnitCase]) -> Outcome:
    """The worst outcome among the cases that ran, or `skip` if none did."""
    outcomes = {case.outcome for case in cases}
    for outcome in _WORST_FIRST:
        if outcome in outcomes:
            return outcome
    return "skip"


class _Element(Struct):
    tag: str
    attributes: dict[str, str]
    first_case: int
    """How many cases had been read when it opened."""
    child_tags: set[str]


class _ReportReader:
    """Keeps only the open elements, so that the output which a report quotes costs no memory."""

    def __init__(self, shown: str) -> None:
        self._shown = shown
        self._open: list[_Element] = []
        self._cases: list[JUnitCase] = []

    def read(self, document: bytes | str) -> list[JUnitCase]:
        from xml.parsers import expat

        parser = expat.ParserCreate()
        parser.EntityDeclHandler = self._refuse_entity
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.Parse(document, True)
        return self._cases

    def _refuse_entity(self, *_declaration: object) -> NoReturn:
        raise SkillvowError("declares XML entities, which no JUnit report does", self._shown)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if self._open:
            self._open[-1].child_tags.add(tag)
        elif tag not in _SUITE_TAGS:
            raise SkillvowError(f"not a JUnit report: it starts with <{tag}>", self._shown)
        self._open.append(_Element(tag, attributes, len(self._cases), set()))
        if len(self._open) > limits.DEPTH:
            raise TooLargeError(f"nested more than {limits.DEPTH} levels deep", self._shown)

    def _end(self, tag: str) -> None:
        element = self._open[-1]
        if tag == "testcase":
            self._cases.append(self._case(_outcome(element)))
        elif tag in _SUITE_TAGS:
            self._end_suite(element)
        self._open.pop()

    def _end_suite(self, suite: _Element) -> None:
        """An error of the suite itself, as from a teardown, is an error of each case that passed in it."""
        if suite.child_tags & {"error", "failure"}:
            for index in range(suite.first_case, len(self._cases)):
                if self._cases[index].outcome == "pass":
                    self._cases[index] = replace(self._cases[index], outcome="error")
            self._cases.append(self._case("error"))
        elif suite.first_case == len(self._cases):
            self._cases.append(self._case("skip"))

    def _case(self, outcome: Outcome) -> JUnitCase:
        """The innermost open element, as a case."""
        places = []
        for element in reversed(self._open):
            keys = ("file", "classname") if element.tag == "testcase" else ("file", "filepath", "name")
            places += [element.attributes[key] for key in keys if element.attributes.get(key)]
        innermost = self._open[-1]
        name = innermost.attributes.get("name", "")
        return JUnitCase(name, outcome, tuple(places), is_suite=innermost.tag in _SUITE_TAGS)


def _outcome(case: _Element) -> Outcome:
    """A failure outranks a skip."""
    if "failure" in case.attributes:
        return "fail"
    words = case.child_tags | {case.attributes.get(key, "").lower() for key in ("status", "result")}
    outcomes = {_OUTCOME_OF_WORD.get(word) for word in words}
    worst_first: tuple[Outcome, ...] = ("fail", "error", "skip")
    for outcome in worst_first:
        if outcome in outcomes:
            return outcome
    return "pass"
