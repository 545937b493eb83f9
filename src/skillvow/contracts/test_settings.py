"""The numbers that a contract's testing and drift sections set: runs, thresholds and weights.

A value that is absurd, or that the contract states in two different ways, keeps its default.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import Struct

from skillvow.contracts.model import Contract

_DEFAULT_WEIGHTS = {"consistency": 0.30, "tools": 0.25, "criteria": 0.25, "boundary": 0.20}
_MAX_COUNT = 100
_MAX_LINE_LENGTH = 1000


class TrialSettings(Struct, frozen=True, kw_only=True):
    runs: int = 5
    min_similarity: float = 0.85
    acceptance: float = 0.95
    """The share of outputs that the next skill must accept."""
    acceptance_is_inclusive: bool = False
    """True for "at least 80%", and False for "more than 80%"."""
    min_asi: float = 0.75
    min_consistency: float = 0.85
    baseline_consistency: float | None = None
    asi_windows: int = 3
    """How many low windows in a row raise the alarm."""
    consistency_windows: int = 3
    window_size: int = 5
    weights: Mapping[str, float] = {}

    def weight(self, component: str) -> float:
        return (self.weights or _DEFAULT_WEIGHTS).get(component, 0)


DEFAULT_SETTINGS = TrialSettings()

_COUNT = r"(?<![\w.,-])(\d{1,9})(?![.,]?\d|%)"
_SHARE = r"(?<![\w.])(-?\d{0,9}\.\d{1,9}|-?\d{1,9}(?= ?%))( ?%)?"
_RUN = r"(?:runs?|times|invocations?|executions?|trials?|repetitions?|repeats|samples|observations?|calls|uses)\b"
_RUNS = (
    rf"{_COUNT}[ -](?:(?!consecutive)[a-z]+ )?{_RUN}",
    rf"\b(?:runs|run count|repetitions|repeats|trials)(?: per \w+)?(?: value)? ?[:=]? {_COUNT}",
)
_WINDOW_SIZE = (
    rf"\b(?:every|each) {_COUNT} (?:\S+ ){{0,3}}{_RUN}",
    rf"\bwindows?(?: size| length)?(?: value)?(?: of| is| holds| has| covers| ?[:=]) (?:the last )?{_COUNT}",
    rf"\bwindow size(?: value)? {_COUNT}",
    rf"{_COUNT}[ -]{_RUN} (?:per |(?:make|form) (?:a|one) )?window",
)
_IN_A_ROW = (
    rf"{_COUNT} (?:consecutive|successive|straight)",
    rf"{_COUNT} (?:\w+ ){{1,2}}(?:in a row|running)",
    rf"\bfor {_COUNT} windows",
    rf"\b(?:consecutive windows|windows in a row)(?: value)? ?[:=]? {_COUNT}",
)
_TESTING_TOPICS = {
    "min_asi": r"\basi\b|stability index",
    "min_similarity": r"golden|similar|cosine",
    "acceptance": r"downstream|hand-?off|next skill|consumer|\baccept(?!ance criteri)",
    "other": r"coverage|pass rate|format|schema|latency|temperature",
}
_DRIFT_TOPICS = {
    "min_asi": r"\basi\b|\bindex\b",
    "consistency": r"consistency|similarity",
    "tools": r"\btool",
    "criteria": r"criteri",
    "boundary": r"boundar",
}
_BOUND = r"[<>≤≥:]|least|below|under|above|over|than|threshold|minimum|\bmin\b|exceed|reach|floor|must|or (?:more|higher|better)|baseline|alarm|alert"
_EXCLUSIVE_BOUND = r">(?!=)|more than|greater than(?! or)|\bover\b|above|exceed"


class _Clause(NamedTuple):
    text: str
    title: str
    """The heading or list item that it stands under."""


_Stated = Iterator[tuple[str, float]]
"""The names of settings, or of weighted components, each with a value that the text gives it."""


def settings_of(contract: Contract | None) -> TrialSettings:
    if contract is None:
        return DEFAULT_SETTINGS
    return read_settings(contract.testing, contract.drift)


@lru_cache(maxsize=256)
def read_settings(testing: str, drift: str) -> TrialSettings:
    """
    >>> settings = read_settings("Run it three times.", "Alert when ASI is below 0.6.")
    >>> settings.runs, settings.min_asi
    (3, 0.6)
    """
    stated: dict[str, set[float]] = defaultdict(set)
    for text, read_clause in ((testing, _testing_values), (drift, _drift_values)):
        for clause in _clauses(text):
            for name, value in read_clause(clause):
                stated[name].add(value)
    weights = _weights({name: stated.pop(name) for name in _DEFAULT_WEIGHTS if name in stated})
    exclusive = stated.pop("exclusive_acceptance", None)
    fields: dict[str, Any] = {}
    for name, values in stated.items():
        if len(values) == 1 and _is_sensible(name, min(values)):
            fields[name] = min(values)
    if "acceptance" in fields:
        fields["acceptance_is_inclusive"] = not exclusive or fields["acceptance"] == 1
    if "asi_windows" in fields and "consistency_windows" not in stated:
        fields["consistency_windows"] = fields["asi_windows"]
    return TrialSettings(weights=weights, **fields)


def _is_sensible(name: str, value: float) -> bool:
    if name == "window_size":
        return 2 <= value <= _MAX_COUNT
    if name in ("runs", "asi_windows", "consistency_windows"):
        return 1 <= value <= _MAX_COUNT
    return 0 < value <= 1


def _weights(stated: dict[str, set[float]]) -> dict[str, float]:
    """Empty unless each component has one weight, and they add up to 1."""
    if any(len(values) > 1 or min(values) < 0 for values in stated.values()):
        return {}
    weights = {name: min(values) for name, values in stated.items()}
    return weights if abs(sum(weights.values()) - 1) < 0.015 else {}


def _testing_values(clause: _Clause) -> _Stated:
    if not _counts(_IN_A_ROW, clause.text):
        for runs in _counts(_RUNS, clause.text):
            yield "runs", runs
    if not re.search(_BOUND + "|accept", clause.text):
        return
    for match in re.finditer(_SHARE, clause.text):
        topic = _topic(clause, match.start(), _TESTING_TOPICS)
        share = _share(match)
        is_upper_bound = share < 0.5 and re.search(r"reject|fail|error|distance|unrelated", clause.text)
        if topic in (None, "other") or is_upper_bound:
            continue
        yield str(topic), share
        if topic == "acceptance" and re.search(_EXCLUSIVE_BOUND, clause.text):
            yield "exclusive_acceptance", share


def _drift_values(clause: _Clause) -> _Stated:
    text = clause.text
    for size in _counts(_WINDOW_SIZE, text):
        yield "window_size", size
    is_about_consistency = _topic(clause, len(text), _DRIFT_TOPICS) == "consistency"
    for windows in _counts(_IN_A_ROW, text):
        yield ("consistency_windows" if is_about_consistency else "asi_windows"), windows
    if re.search(r"_score ?=|\d if\b", text):  # how a component is scored: "1.0 if all testable"
        return
    shares = list(re.finditer(_SHARE, text))
    if _states_weights(clause):
        # The shares and the components come in the same order, whichever is written first.
        components = [topic for _, topic in _mentions(text, _DRIFT_TOPICS) if topic in _DEFAULT_WEIGHTS]
        components = list(dict.fromkeys(components))
        if not components and (topic := _topic(clause, 0, _DRIFT_TOPICS)) in _DEFAULT_WEIGHTS:
            components = [str(topic)]
        yield from zip(components, map(_share, shares), strict=False)
        return
    for match in shares:
        if name := _drift_threshold(clause, match.start()):
            yield name, _share(match)


def _states_weights(clause: _Clause) -> bool:
    """As in "Consistency (30%)", "0.3 * consistency" and "tools: weight 0.25"."""
    if re.search(r"weigh|\d\)? ?[*×·x] ?\(?[a-z]|[a-z] ?[*×·] ?[\d.]|\([\d.]+ ?%?\)", clause.text):
        return True
    has_bound = re.search(_BOUND, clause.text.replace(":", ""))
    return not has_bound and ("%" in clause.text or "weigh" in clause.title)


def _drift_threshold(clause: _Clause, position: int) -> str | None:
    if not re.search(_BOUND, clause.text):
        return None
    topic = _topic(clause, position, _DRIFT_TOPICS)
    purposes = re.findall(r"baseline|alarm|alert", clause.text[:position]) or re.findall("baseline", clause.text)
    if purposes[-1:] == ["baseline"]:
        names_index = re.search(_DRIFT_TOPICS["min_asi"], clause.text)
        return "baseline_consistency" if topic in (None, "consistency", "min_asi") and not names_index else None
    if topic == "consistency":
        return "min_consistency"
    return topic if topic == "min_asi" else None


def _topic(clause: _Clause, position: int, topics: dict[str, str]) -> str | None:
    """The topic named last before the position, or else first after it, or else in the title."""
    mentions = _mentions(clause.text, topics)
    before = [topic for start, topic in mentions if start < position]
    if before:
        return before[-1]
    candidates = mentions or _mentions(clause.title, topics)
    return candidates[0][1] if candidates else None


def _mentions(text: str, topics: dict[str, str]) -> list[tuple[int, str]]:
    return sorted((match.start(), topic) for topic, pattern in topics.items() for match in re.finditer(pattern, text))


def _counts(patterns: tuple[str, ...], text: str) -> list[int]:
    return [int(digits) for pattern in patterns for digits in re.findall(pattern, text)]


def _share(match: re.Match[str]) -> float:
    number = float(match[1])
    return round(number / 100, 6) if match[2] else number


def _clauses(markdown: str) -> Iterator[_Clause]:
    """Each sentence, and each cell of a table together with its row's and its column's names."""
    heading = ""
    parent = ""
    columns: list[str] = []
    for raw_line in _unwrapped(markdown).splitlines():
        line = _plain(raw_line)
        if line.startswith("|"):
            cells = [cell.strip() for cell in line.strip("|").split("|")]
            if not columns:
                columns = cells
            for column, cell in zip(columns[1:], cells[1:], strict=False):
                is_named_column = re.search(r"weigh|baseline|alarm|alert", column)
                yield _Clause(f"{cells[0]} {column if is_named_column else ''}: {cell}".replace(" :", ":"), heading)
            continue
        columns = []
        if line.startswith("#"):
            heading = line
            parent = ""
        is_nested = raw_line.startswith((" ", "\t"))
        title = f"{parent} {heading}" if is_nested else heading
        for text in re.split(r"[.;] ", line):
            yield _Clause(text, title)
        if line and not is_nested:
            parent = line


def _unwrapped(markdown: str) -> str:
    """Join a line that ends in mid-sentence to the next."""
    return re.sub(r"(?m)^([^#|\n].{58,}[a-z,])\r?\n *(?=[a-z]|\d+(?![\d.)])|0\.\d)", r"\1 ", markdown)


def _plain(line: str) -> str:
    """In lower case, with numbers as digits, and without emphasis or a bullet."""
    from skillvow.core.english import NUMERALS

    line = " ".join(line[:_MAX_LINE_LENGTH].lower().replace("**", "").replace("`", "").split())
    line = re.sub(r"^(?:[-*+]|\d+[.)]) ", "", line)
    line = re.sub(r" ?per ?cent\b", "%", line).replace("twice", "2 times")
    for number, word in enumerate(NUMERALS[1:], 1):
        line = re.sub(rf"\b{word}\b(?! window\b)", str(number), line)
    return line
