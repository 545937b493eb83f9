"""Reading JUnit reports."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from skillvow.core import files, limits
from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.text import decode
from skillvow.evidence.ledger import Outcome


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

    text = decode(files.read_bytes(file, shown, limits.PAYLOAD_BYTES), shown, lossy=True).lstrip()
    if "<!ENTITY" in text:
        raise SkillvowError("declares XML entities, which no JUnit report does", shown)
    parser: Any = ElementTree.XMLPullParser(("start", "end"))
    try:
        return list(_cases(parser, text, shown))
    except ElementTree.ParseError as error:
        raise SkillvowError(f"not XML: {error.msg.partition(':')[0]}", shown, error.position[0]) from None


def _cases(parser: Any, text: str, shown: str) -> Iterator[JUnitCase]:
    opened: list[Any] = []
    for start in range(0, len(text), 1 << 16):
        parser.feed(text[start : start + (1 << 16)])
        for event, element in parser.read_events():
            if event == "end":
                opened.pop()
                if element.tag == "testcase":
                    yield _case(element, opened)
                continue
            if not opened and element.tag not in ("testsuites", "testsuite"):
                raise SkillvowError(f"not a JUnit report: it starts with <{element.tag}>", shown)
            opened.append(element)
            if len(opened) > limits.DEPTH:
                raise TooLargeError(f"nested more than {limits.DEPTH} levels deep", shown)
    parser.close()


def _case(element: Any, suites: list[Any]) -> JUnitCase:
    tags = {child.tag for child in element}
    failed = "failure" in tags or "failure" in element.attrib
    outcome: Outcome = "skip" if "skipped" in tags else "error" if "error" in tags else "pass"
    places = [element.get("file"), element.get("classname")]
    places += [suite.get(key) for suite in reversed(suites) for key in ("file", "filepath", "name")]
    return JUnitCase(
        element.get("name", ""), "fail" if failed and "skipped" not in tags else outcome, tuple(filter(None, places))
    )


def overall(cases: list[JUnitCase]) -> Outcome:
    outcomes = {case.outcome for case in cases}
    ranked: tuple[Outcome, ...] = ("fail", "error", "pass")
    return next((outcome for outcome in ranked if outcome in outcomes), "skip")
