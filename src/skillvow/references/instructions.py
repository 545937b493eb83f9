"""The Markdown files that tell a skill what to do, and the fences in them."""

import re
from collections.abc import Iterator

from msgspec import Struct

from skillvow.core.errors import SkillvowError
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

TEMPLATE_LANGUAGES = ("", "md", "markdown")
_NOT_INSTRUCTIONS = (
    r"(?i)(?:^|/)(?:(?:tests?|fixtures?|evals?|examples?|archives?)/|(?:readme|changelog|benchmark|contract)\.md$)"
)
_FENCE = r"\s*(?P<marks>`{3,}+|~{3,}+)\s*+(?P<language>[^\s`]*+)[^`]*$"


class Fence(Struct, frozen=True):
    start: int
    end: int
    """The indexes of its opening and closing lines."""
    language: str


class Source:
    """One Markdown file, split into fences and the lines outside them."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.lines = text.split("\n")
        if "\r" in text:
            self.lines = [line.removesuffix("\r") for line in self.lines]
        self.fences = list(_fences(self.lines))
        self.prose = list(self.lines)
        for fence in self.fences:
            for index in range(fence.start, min(fence.end + 1, len(self.lines))):
                self.prose[index] = ""


def instruction_texts(catalog: Catalog, skill: Skill) -> dict[str, str]:
    """The text of each Markdown file of the skill's main copy, without its tests, examples and README."""
    if not skill.files:
        return {}
    file = skill.files[0]
    texts = {}
    for path in catalog.files_of(file):
        if not path.lower().endswith(".md") or re.search(_NOT_INSTRUCTIONS, path.removeprefix(file.folder)):
            continue
        try:
            texts[path] = catalog.snapshot.text(path)
        except SkillvowError:
            continue  # other checks report a file that cannot be read
    return texts


def _fences(lines: list[str]) -> Iterator[Fence]:
    """The outermost fences.

    People put a `bash` fence inside a `markdown` one without making the outer marks longer. A Markdown parser ends
    the outer fence where the inner one ends, and would lose the rest of the template.
    """
    open_marks: list[str] = []
    start = 0
    language = ""
    for index, line in enumerate(lines):
        if "```" not in line and "~~~" not in line:
            continue
        match = re.match(_FENCE, line)
        if match is None:
            continue
        if not open_marks:
            start = index
            language = match["language"].lower()
            open_marks.append(match["marks"])
        elif not match["marks"].startswith(open_marks[-1]):
            continue
        elif not match["language"]:
            open_marks.pop()
            if not open_marks:
                yield Fence(start, index, language)
        elif language in TEMPLATE_LANGUAGES:
            open_marks.append(match["marks"])
    if open_marks:
        yield Fence(start, len(lines), language)
