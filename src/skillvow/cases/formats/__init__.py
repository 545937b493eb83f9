"""The formats of cases: one module for each, and the table that lists them."""

from collections.abc import Iterable
from typing import Protocol

from skillvow.cases.model import Case
from skillvow.skills.catalog import Catalog


class CaseFormat(Protocol):
    """The functions of a format's module."""

    def claims(self, catalog: Catalog, path: str) -> bool:
        """Whether the file is in this format."""

    def read(self, catalog: Catalog, path: str) -> Iterable[Case]:
        """The cases in a file that it claims. Raises `SkillvowError`, with the place, if the file is malformed."""


FORMATS: dict[str, str | tuple[str, ...]] = {
    "skillvow.cases.formats.evals_json": ("eval", "trigger", "activation"),
    "skillvow.cases.formats.tests_md": "TESTS.md",
    "skillvow.cases.formats.plugin_eval": ("/case.yaml", "/prompt.md"),
    "skillvow.cases.formats.vally": ("eval", "vally"),
    "skillvow.cases.formats.scenarios": "eval.yaml",
    "skillvow.cases.formats.waza": "eval",
    "skillvow.cases.formats.promptfoo": ("promptfoo", "eval"),
    "skillvow.cases.formats.tessl": "criteria.json",
    "skillvow.cases.formats.markdown_spec": ".md",
}
"""Each format's module, and some text that is in the path of every file that it claims, or several such texts.

A module is imported, and asked about a file, only if the path has that text. The first to claim a file reads it.
"""
