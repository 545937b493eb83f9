"""JUnit reports, and the file that each of their cases belongs to."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from skillvow.core import files, limits, paths
from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.text import decode
from skillvow.evidence.ledger import Outcome

_SOURCE = r"\.(?:py|[cm]?[jt]sx?|go|rs|rb|sh|bats)$"


class Case(Struct, frozen=True):
    name: str
    outcome: Outcome
    places: tuple[str, ...]
    """Everything in the report that may say where it is: its file, its class and its suites."""

    @property
    def is_whole_file(self) -> bool:
        """Whether it stands for a file with no test in it, as `node --test` reports one."""
        return self.outcome == "pass" and bool(re.search(r"^(?:/.*|[A-Z]:\\.*|\S*)\.[cm]?js$", self.name))


def read_report(file: str, shown: str) -> list[Case]:
    from xml.etree import ElementTree

    text = decode(files.read_bytes(file, shown, limits.PAYLOAD_BYTES), shown, lossy=True).lstrip()
    if "<!ENTITY" in text:
        raise SkillvowError("declares XML entities, which no JUnit report does", shown)
    parser: Any = ElementTree.XMLPullParser(("start", "end"))
    try:
        return list(_cases(parser, text, shown))
    except ElementTree.ParseError as error:
        raise SkillvowError(f"not XML: {error.msg.partition(':')[0]}", shown, error.position[0]) from None


def _cases(parser: Any, text: str, shown: str) -> Iterator[Case]:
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


def _case(element: Any, suites: list[Any]) -> Case:
    tags = {child.tag for child in element}
    failed = "failure" in tags or "failure" in element.attrib
    outcome: Outcome = "skip" if "skipped" in tags else "error" if "error" in tags else "pass"
    places = [element.get("file"), element.get("classname")]
    places += [suite.get(key) for suite in reversed(suites) for key in ("file", "filepath", "name")]
    return Case(
        element.get("name", ""), "fail" if failed and "skipped" not in tags else outcome, tuple(filter(None, places))
    )


def overall(cases: list[Case]) -> Outcome:
    outcomes = {case.outcome for case in cases}
    ranked: tuple[Outcome, ...] = ("fail", "error", "pass")
    return next((outcome for outcome in ranked if outcome in outcomes), "skip")


def belongs(case: Case, path: str, text: str) -> bool:
    """Whether a case comes from the test file at `path`, which holds `text`."""
    places = [place.replace("\\", "/").removeprefix("./") for place in (*case.places, case.name)]
    if named := [place for place in places if re.search(_SOURCE, place) and " " not in paths.name(place)]:
        return f"/{named[0]}".endswith(f"/{path}") or f"/{path}".endswith(f"/{named[0]}")
    stem, _, ending = path.rpartition(".")
    if ending == "py":  # pytest: a dotted module, then any classes; for a collection error, only a name
        module = re.sub(r"(?:\.[A-Z]\w*)+$", "", case.places[0] if "." in "".join(case.places[:1]) else "")
        dotted = f".{stem.replace('/', '.')}"
        return any(dotted.endswith(f".{name}") for name in (module, *case.places[:1], case.name) if name)
    if ending == "go":  # gotestsum: a package, and a function with any subtests
        folder = paths.parent(path)
        in_package = not folder or any(f"/{place}".endswith(f"/{paths.name(folder)}") for place in places)
        return in_package and f"func {case.name.partition('/')[0]}(" in text
    if ending == "rs":  # nextest: `crate::binary`, and a function after its modules
        names = set("::".join(places).replace("-", "_").split("::"))
        in_module = paths.name(stem).replace("-", "_") in names or paths.name(stem) in ("lib", "main", "mod")
        return in_module and f"fn {case.name.rpartition('::')[2]}(" in text
    # Jest and node name no file by default, only titles. Jest puts the titles of the groups in front.
    titles = _titles(text)
    return (
        case.name in titles
        or (case.name.strip() in titles)
        or any(case.name.endswith(f" {title}") and any(place in titles for place in case.places) for title in titles)
    )


def _titles(text: str) -> set[str]:
    quoted = re.findall(r"\b(?:test|it|describe|suite)(?:\.\w+)?[( ]\s*([\"'`])((?:\\.|(?!\1).)*+)\1", text)
    return {re.sub(r"\\(.)", r"\1", title) for _, title in quoted}
