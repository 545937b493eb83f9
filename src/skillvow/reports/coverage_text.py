"""Which kinds of tests the skills have, as text."""

from collections import Counter
from collections.abc import Iterable, Iterator

from skillvow.core.text import count, printable
from skillvow.evidence.bindings import TestKind
from skillvow.standing.model import SkillStanding, TestState

_NOUNS: dict[TestKind, tuple[str, str]] = {
    "case": ("eval case", "eval cases"),
    "trigger_query": ("trigger query", "trigger queries"),
    "unit_test": ("unit test file", "unit test files"),
}
_BINDINGS = {
    "unit": "inside a skill",
    "named": "named for one",
    "marker": "with a marker",
    "bind": "bound by the config",
}


def kinds_of_tests(tests: list[TestState]) -> str:
    """For example: "3 eval cases, 1 unit test file"."""
    numbers = Counter(test.kind for test in tests)
    return ", ".join(count(numbers[kind], *nouns) for kind, nouns in _NOUNS.items() if numbers[kind])


def coverage_lines(skills: list[SkillStanding]) -> Iterator[str]:
    """A line for each kind of test that there is: how many skills have one, and in which formats."""
    for kind, nouns in _NOUNS.items():
        tests_by_skill = [[test for test in skill.tested.tests if test.kind == kind] for skill in skills]
        formats = {(test.path, test.case): test.format for tests in tests_by_skill for test in tests}
        if not formats:
            continue
        covered = sum(bool(tests) for tests in tests_by_skill)
        verb = "has" if covered == 1 else "have"
        yield printable(
            f"{count(covered, 'skill')} {verb} {count(len(formats), *nouns)} ({_formats(formats.values())})"
        )


def _formats(formats: Iterable[str]) -> str:
    numbers = Counter(_BINDINGS.get(name, name) for name in formats)
    if len(numbers) == 1:
        return next(iter(numbers))
    return ", ".join(f"{number:,} {name}" for name, number in numbers.most_common())
