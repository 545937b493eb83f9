"""What a case of `evals.json` asks of the output."""

import re
from collections.abc import Iterator

from skillvow.cases.assertions import (
    FOUND,
    NOT_FOUND,
    CallPattern,
    Completed,
    ContainsText,
    FileExists,
    MatchesRegex,
    Pattern,
    Rubric,
    RunPart,
    ToolCalls,
    Unsupported,
    cel_check,
    expectation,
    matches_golden,
)
from skillvow.cases.fields import Field
from skillvow.cases.model import Assertion, CaseText

_WANTED = (
    *("expectations", "assertions", "success_criteria"),
    *("expected_behavior", "expected_behaviors", "expected_behaviour", "expected_behaviours"),
)
_UNWANTED = ("unexpected_behavior", "unexpected_behaviors", "must_not")
_UNSUPPORTED = ("expected_references", "expected_test", "expected_workflow")
ASSERTION_KEYS = (*_WANTED, *_UNWANTED, *_UNSUPPORTED, "checks", "files_exist", "logs_contain", "expected_script")
DESCRIPTION_KEYS = ("expected_output", "ground_truth")
"""These describe success. They are judged only when the case says nothing else about the answer."""

_SENTENCE_KEYS = ("text", "description", "check", "name", "assertion", "criterion")
_PHRASE_TYPES = {"contains_phrase": True, "contains": True, "not_contains": False, "not_contains_phrase": False}
_PATTERN_TYPES = {"contains_pattern": FOUND, "regex": FOUND, "not_contains_pattern": NOT_FOUND}
_UNSUPPORTED_PREFIXES = ("exit_status", "environment_state", "activation_evidence_contains")
_PROSE = r"[A-Z][a-z]* (?!in\b)[A-Za-z`]"
"""Two words in a row, which no CEL expression starts with."""


def read_assertions(item: Field, golden: CaseText | None) -> tuple[Assertion, ...]:
    assertions = [_check(entry) for entry in item["checks"].one_or_many()]
    if golden:
        assertions.append(matches_golden(golden))
    wanted = [_assertion(entry) for key in _WANTED for entry in _entries(item[key])]
    if not wanted and not golden and "checks" not in item.value:
        description = next((item[key] for key in DESCRIPTION_KEYS if item[key].value), None)
        wanted = [expectation(_sentence(entry)) for entry in _entries(description)] if description else []
    repeats_dropped = {repr(assertion): assertion for assertion in wanted}
    return (*assertions, *repeats_dropped.values(), *_other_assertions(item))


def _entries(field: Field) -> list[Field]:
    """A mapping that is no single assertion has one under each key: `{"tone": "It is kind"}`."""
    if isinstance(field.value, dict) and not any(key in field.value for key in (*_SENTENCE_KEYS, "type")):
        return [entry for _, group in field.entries() for entry in group.one_or_many()]
    return field.one_or_many()


def _other_assertions(item: Field) -> Iterator[Assertion]:
    for key in _UNWANTED:
        for sentence in map(_sentence, item[key].one_or_many()):
            yield Rubric(name=f"not: {sentence}", criterion=f"The agent does not do this: {sentence}")
    for path in item["files_exist"].texts():
        yield _file_anywhere(path)
    for text in item["logs_contain"].texts():
        yield ContainsText(name=f"the log has '{text}'", text=text, target=RunPart.JSON_TRACE, ignore_case=True)
    for script in filter(None, item["expected_script"].texts()):
        call = CallPattern(tool=Pattern(""), arguments={"command": Pattern(re.escape(script))})
        yield ToolCalls(name=f"{script} is run", call=call)
    for key in _UNSUPPORTED:
        if item[key].value:
            yield Unsupported(name=key, type_name=key)


def _file_anywhere(path: str) -> FileExists:
    name = path.replace("\\", "/").removeprefix("./").strip("/")
    return FileExists(name=f"{path} exists", glob=f"**/{name}")


def _check(entry: Field) -> Assertion:
    if isinstance(entry.value, dict) and (typed := _typed(entry)):
        return typed
    text = _sentence(entry)
    return expectation(text) if re.match(_PROSE, text) else cel_check(text)


def _assertion(entry: Field) -> Assertion:
    if isinstance(entry.value, dict):
        return _typed(entry) or expectation(_sentence(entry))
    sentence = _sentence(entry)
    return _prefixed(sentence) or expectation(sentence)


def _typed(entry: Field) -> Assertion | None:
    """None if its `type` is only a label on a sentence, as `structural` is. Some teams call the key `kind`."""
    type_name = entry["type"].text("")
    sentence = next((entry.value[key] for key in _SENTENCE_KEYS if isinstance(entry.value.get(key), str)), "")
    if not type_name and not sentence:
        type_name = entry["kind"].text("")
    phrase = entry["phrase"] or entry["value"]
    if type_name in _PHRASE_TYPES and phrase and not isinstance(phrase.value, list | dict):
        name = sentence or f"{type_name} '{phrase.text()}'"
        return ContainsText(name=name, text=phrase.text(), ignore_case=True, expected=_PHRASE_TYPES[type_name])
    pattern = entry["pattern"] or entry["value"]
    if type_name in _PATTERN_TYPES and pattern:
        return MatchesRegex(
            name=sentence or f"{type_name} '{pattern.text()}'",
            pattern=pattern.text(),
            flags=re.NOFLAG,
            target=RunPart.ANSWER,
            counts=_PATTERN_TYPES[type_name],
        )
    if type_name == "file_exists" and entry["path"]:
        return FileExists(name=sentence or f"{entry['path'].text()} exists", glob=entry["path"].text())
    if type_name and not sentence:
        return Unsupported(name=type_name, type_name=type_name)
    return None


def _prefixed(sentence: str) -> Assertion | None:
    """An assertion that is written as `response_contains:burn`."""
    prefix, separator, value = sentence.partition(":")
    value = value.strip()
    if not separator:
        return None
    if prefix in ("response_contains", "response_not_contains"):
        return ContainsText(name=sentence, text=value, expected=prefix == "response_contains")
    if prefix == "exit_status" and value == "completed":
        return Completed(name=sentence)
    if prefix == "artifact_exists":
        return FileExists(name=sentence, glob=value)
    if prefix == "tool_event_count_gte" and value.isdecimal():
        return ToolCalls(name=sentence, call=CallPattern(tool=Pattern("")), minimum=float(value))
    if prefix in _UNSUPPORTED_PREFIXES:
        return Unsupported(name=sentence, type_name=prefix)
    return None


def _sentence(entry: Field) -> str:
    """An assertion may be an object that holds its text, such as `{"text": "It is kind"}`."""
    text = entry.value
    if isinstance(text, dict):
        text = next((text[key] for key in _SENTENCE_KEYS if key in text), None)
    if not isinstance(text, str):
        raise entry.must_be("text")
    return text
