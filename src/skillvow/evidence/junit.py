"""Reading JUnit reports."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from skillvow.core import files, limits
from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.text import decode
from skillvow.evidence.ledger import Outcome

_CHUNK = 1 << 16
_WORST_FIRST: tuple[Outcome, ...] = ("fail", "error", "pass")


class JUnitCase(Struct, frozen=True):
    name: str
    outcome: Outcome
    places: tuple[str, ...]
    """Everything in the report that may say where it is: its file, its class and its suites."""

    @property
    def failed(self) -> bool:
        return self.outcome in ("fail", "error")

    @property
    def is_whole_file(self) -> bool:
        """Whether it stands for a file with no test in it, as `node --test` reports one."""
        return self.outcome == "pass" and bool(re.search(r"^(?:/.*|[A-Z]:\\.*|\S*)\.[cm]?js$", self.name))


def read_report(file: str, shown: str) -> list[JUnitCase]:
    from xml.etree import ElementTree

    data = files.read_bytes(file, shown, limits.PAYLOAD_BYTES)
    # The parser gets text because it would refuse the bytes of some real reports. PowerShell's `>`, for example,
    # saves a report as UTF-16 and leaves it declaring UTF-8.
    text = decode(data, shown, lossy=True).lstrip()
    if "<!ENTITY" in text:
        raise SkillvowError("declares XML entities, which no JUnit report does", shown)
    parser: Any = ElementTree.XMLPullParser(("start", "end"))
    try:
        return list(_cases(parser, text, shown))
    except ElementTree.ParseError as error:
        raise SkillvowError(f"not XML: {error.msg.partition(':')[0]}", shown, error.position[0]) from None


def _cases(parser: Any, text: str, shown: str) -> Iterator[JUnitCase]:
    """Parse a chunk at a time, so that a report that is nested too deeply is refused early."""
    open_elements: list[Any] = []
    for start in range(0, len(text), _CHUNK):
        parser.feed(text[start : start + _CHUNK])
        for event, element in parser.read_events():
            if event == "end":
                open_elements.pop()
                if element.tag == "testcase":
                    yield _case(element, open_elements)
                continue
            if not open_elements and element.tag not in ("testsuites", "testsuite"):
                raise SkillvowError(f"not a JUnit report: it starts with <{element.tag}>", shown)
            open_elements.append(element)
            if len(open_elements) > limits.DEPTH:
                raise TooLargeError(f"nested more than {limits.DEPTH} levels deep", shown)
    parser.close()


def _case(element: Any, suites: list[Any]) -> JUnitCase:
    places = [element.get("file"), element.get("classname")]
    for suite in reversed(suites):
        places += [suite.get("file"), suite.get("filepath"), suite.get("name")]
    return JUnitCase(element.get("name", ""), _outcome(element), tuple(place for place in places if place))


def _outcome(element: Any) -> Outcome:
    tags = {child.tag for child in element}
    if "skipped" in tags:
        return "skip"
    if "failure" in tags or "failure" in element.attrib:
        return "fail"
    if "error" in tags:
        return "error"
    return "pass"


def overall(cases: list[JUnitCase]) -> Outcome:
    """The worst outcome among the cases that ran, or `skip` if none did."""
    outcomes = {case.outcome for case in cases}
    for outcome in _WORST_FIRST:
        if outcome in outcomes:
            return outcome
    return "skip"
