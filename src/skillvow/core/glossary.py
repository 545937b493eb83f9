"""The glossary and the examples of finding codes. They are data files, read only when something is explained."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from msgspec import Struct


class TermExplanation(Struct, frozen=True, tag_field="schema", tag="skillvow.term.v1"):
    term: str
    section: str
    meaning: str


class Example(Struct, frozen=True):
    example: str = ""
    fix: str = ""


@cache
def terms() -> dict[str, TermExplanation]:
    return {
        term: TermExplanation(term, section, meaning)
        for section, meanings in _read("glossary.toml").items()
        for term, meaning in meanings.items()
    }


def find_term(words: str) -> TermExplanation | None:
    """The term, in any case, with spaces or hyphens, or in the plural.

    >>> find_term("Trigger query").term, find_term("not-run").term, find_term("tiers").term
    ('trigger_query', 'not_run', 'tier')
    """
    key = "_".join(words.lower().replace("-", " ").split())
    return terms().get(key) or terms().get(key.removesuffix("s"))


@cache
def examples() -> dict[str, Example]:
    return {code: Example(**fields) for code, fields in _read("examples.toml").items()}


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files("skillvow.core").joinpath(name).read_text(encoding="utf-8"))
