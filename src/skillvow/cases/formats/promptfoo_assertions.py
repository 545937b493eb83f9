"""promptfoo's `assert` lists as assertions."""

import csv
import math
import re
from typing import Any

from msgspec.structs import replace

from skillvow.cases import assertions as types
from skillvow.cases.assertions import Dialect, Language, Measure, RunPart
from skillvow.cases.fields import Field
from skillvow.cases.formats.promptfoo_files import CODE_FILE, FILE, ConfigFiles
from skillvow.cases.model import Assertion, CaseText
from skillvow.cases.templates import NotPlainError, as_text, fill
from skillvow.core.documents import as_list, mapping, strings
from skillvow.core.text import one_line
from skillvow.core.yaml_reader import read_yaml

LANGUAGES = {"javascript": Language.JAVASCRIPT, "python": Language.PYTHON}
JUDGED = {
    "llm-rubric": "{}",
    "g-eval": "{}",
    "model-graded-closedqa": "{}",
    "factuality": "The answer does not contradict this: {}",
    "model-graded-factuality": "The answer does not contradict this: {}",
}
_CONTAINS = re.compile(r"(i?)contains(?:-(all|any))?")
_MAX_DEPTH = 10


def skill_names(check: Field) -> list[str]:
    """The names in a `skill-used`, without `plugin:`."""
    value = check["value"].value
    return [name.strip().rpartition(":")[2] for name in strings(mapping(value).get("name", value))]


class AssertionReader:
    """Reads the assertions of one test, and keeps the paths of the files that their values came from."""

    def __init__(self, files: ConfigFiles, variables: dict[str, Any], prompt: str, *, transformed: bool) -> None:
        self.files = files
        self.variables = variables
        self.prompt = prompt
        self.transformed = transformed
        self.paths: set[str] = set()

    def read(self, checks: list[Field], depth: int = 0) -> list[Assertion]:
        found: list[Assertion] = []
        for check in checks:
            weight = check["weight"].number(1)
            if not weight:  # it always passes, and adds nothing to the score
                continue
            self.paths.add(check.document.path)
            parts = self._set(check, depth) if check["type"].text() == "assert-set" else [self._one(check)]
            total = sum(part.weight for part in parts)
            found += [replace(part, weight=weight * part.weight / total) for part in parts]
        return found

    def _set(self, check: Field, depth: int) -> list[Assertion]:
        if depth > _MAX_DEPTH:
            raise check.error("an `assert-set` holds itself")
        parts = self.read(self.files.checks(check["assert"]), depth + 1)
        threshold = check["threshold"].number(1)
        if threshold == 1 or not parts:
            return parts
        weights = [part.weight for part in parts]
        if 0 < threshold <= min(weights) / sum(weights):
            return [types.AnyOf(name="assert-set", parts=tuple(parts))]
        return [types.Unsupported(name="assert-set", type_name="assert-set, with a threshold")]

    def _one(self, check: Field) -> Assertion:
        written = check["type"].text()
        kind = written.removeprefix("not-")
        name = check["metric"].text("") or one_line(f"{written}: {as_text(check['value'].value)}", 100).rstrip(": ")
        if kind != "skill-used" and (self.transformed or check["transform"]):
            return types.Unsupported(name=name, type_name=f"{written}, after a `transform`")
        try:
            assertion = self._typed(kind, name, check, expected=kind == written)
        except NotPlainError as error:
            return types.Unsupported(name=name, type_name=f"{written}, where {error}")
        return assertion or types.Unsupported(name=name, type_name=written)

    def _typed(self, kind: str, name: str, check: Field, *, expected: bool) -> Assertion | None:
        if kind in LANGUAGES:
            return self._code(LANGUAGES[kind], name, check, expected=expected)
        value = self._value(check["value"])
        if kind == "skill-used":
            return _skill_used(name, value, expected=expected)
        assertion = _about_answer(kind, name, value) or _other(kind, name, value, check["threshold"])
        if assertion is None or expected:
            return assertion
        return _opposite(assertion)

    def _value(self, field: Field) -> Field:
        value = field.value
        if isinstance(value, str) and value.startswith(FILE):
            loaded = self.files.load(value)
            self.paths.add(self.files.path_of(value))
            value = loaded
        elif isinstance(value, str):
            value = fill(value, self.variables)
        elif isinstance(value, list):
            value = [self._value(item).value for item in field]
        return Field(field.document, field.where, value)

    def _code(self, language: Language, name: str, check: Field, *, expected: bool) -> Assertion:
        written = check["value"].text()
        function = None
        if written.startswith(FILE) and (file := CODE_FILE.fullmatch(written)):
            code = CaseText(self.files.path_of(file[1]))
            function = file[2]
        else:
            code = CaseText(check.document.path, self._value(check["value"]).text())
        variables = self.variables
        return types.CodeHolds(
            name=name,
            language=language,
            style=types.CodeStyle.FUNCTION,
            code=code,
            function=function,
            context={
                "vars": variables,
                "prompt": self.prompt,
                "config": check["config"].mapping(),
                "test": {"vars": variables},
            },
            threshold=check["threshold"].number() if check["threshold"] else None,
            expected=expected,
        )


def _opposite(assertion: Assertion) -> Assertion:
    if isinstance(assertion, types.ContainsText):
        return replace(assertion, expected=False)
    if isinstance(assertion, types.MatchesRegex) and assertion.counts == types.FOUND:
        return replace(assertion, counts=types.NOT_FOUND)
    return types.Not(name=assertion.name, part=assertion)


def _matches(name: str, pattern: str, dialect: Dialect = Dialect.PYTHON) -> Assertion:
    return types.MatchesRegex(
        name=name, pattern=pattern, flags=re.NOFLAG, target=RunPart.TRIMMED_ANSWER, counts=types.FOUND, dialect=dialect
    )


def _about_answer(kind: str, name: str, value: Field) -> Assertion | None:
    if contains := _CONTAINS.fullmatch(kind):
        return _contains(name, value, ignore_case=bool(contains[1]), quantifier=contains[2])
    if kind == "regex":
        return _matches(name, value.text(), Dialect.JAVASCRIPT)
    if kind == "starts-with":
        return _matches(name, rf"\A{re.escape(value.text())}")
    if kind == "equals" and isinstance(value.value, dict | list):
        return types.IsJson(name=name, schema={"const": value.value})
    if kind == "equals":
        return _matches(name, rf"\A{re.escape(as_text(value.value))}\Z")
    if kind == "word-count":
        return _word_count(name, value)
    return None


def _contains(name: str, value: Field, *, ignore_case: bool, quantifier: str | None) -> Assertion:
    if quantifier is None:
        return types.ContainsText(name=name, text=value.text(), ignore_case=ignore_case)
    if isinstance(value.value, list):
        texts = [as_text(item) for item in value.value]
    else:
        cells = next(csv.reader([" ".join(value.text().splitlines())], skipinitialspace=True), [])
        texts = [cell.strip() for cell in cells if cell.strip()]
    if not texts:
        raise value.must_be("a list of texts")
    parts = tuple(types.ContainsText(name=text, text=text, ignore_case=ignore_case) for text in texts)
    return types.AllOf(name=name, parts=parts) if quantifier == "all" else types.AnyOf(name=name, parts=parts)


def _word_count(name: str, value: Field) -> Assertion:
    if isinstance(value.value, dict):
        fewest = value["min"].integer() or 0
        most = value["max"].integer()
    else:
        fewest = most = int(value.number())
    counts = range(fewest, types.FOUND.stop if most is None else most + 1)
    return types.MatchesRegex(name=name, pattern=r"\S+", flags=re.NOFLAG, target=RunPart.ANSWER, counts=counts)


def _other(kind: str, name: str, value: Field, threshold: Field) -> Assertion | None:
    if kind in JUDGED and value:
        criterion = JUDGED[kind].format("\n".join(map(as_text, as_list(value.value))))
        return types.Rubric(name=name, criterion=criterion, target=RunPart.ANSWER)
    if kind in ("is-json", "contains-json"):
        schema = read_yaml(value.value, value.document.path).data if isinstance(value.value, str) else value.value
        return types.IsJson(name=name, schema=mapping(schema) or None, embedded=kind == "contains-json")
    if kind == "cost" and threshold:
        return types.WithinLimit(name=name, measure=Measure.COST, maximum=threshold.number())
    if kind == "latency" and threshold:
        return types.WithinLimit(name=name, measure=Measure.SECONDS, maximum=threshold.number() / 1000)
    return None


def _skill_used(name: str, value: Field, *, expected: bool) -> Assertion | None:
    """None for a pattern, and for counts other than "at least once" and "never"."""
    written = value.value
    if isinstance(written, dict):
        most = value["max"].number(math.inf)
        fewest = value["min"].number(0 if value["max"] else 1)
        if value["pattern"] or (fewest, most) not in ((1, math.inf), (0, 0)):
            return None
        expected = expected and most > 0
        value = value["name"]
    names = tuple(skill.strip().rpartition(":")[2] for skill in value.texts())
    if not names:
        raise value.must_be("the name of a skill")
    if expected:
        return types.SkillsFired(name=name, required=names)
    return types.SkillsFired(name=name, forbidden=names)
