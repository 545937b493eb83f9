"""The output templates in a skill's Markdown, and the path that each is the template of."""

import re
from collections.abc import Callable, Iterator
from textwrap import dedent

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

_NEARBY_LINES = 12
_LINES_ABOVE_HEADING = 3
_MAX_WORDS_AFTER_VERB = 8
_MAX_PATH_LENGTH = 300
_MAX_VERB_DISTANCE = 200
_TEMPLATE_LANGUAGES = ("", "md", "markdown")
_NOT_INSTRUCTIONS = (
    r"(?i)(?:^|/)(?:(?:tests?|fixtures?|evals?|examples?|archives?)/|(?:readme|changelog|benchmark|contract)\.md$)"
)
_FENCE = r"\s*(?P<marks>`{3,}+|~{3,}+)\s*+(?P<language>[^\s`]*+)[^`]*$"
_HEADING = r"#{1,6}\s"
_PATH_WORD = r"(?:\[[\w -]{1,40}\](?!\()|<[\w -]{1,40}>|[\w./*{}$~-])+"
_PLACEHOLDER = r"\[[^\]]*\]|<[^>]*>|\{+[^}]*\}+|\$\w+|YYYY-MM-DD|N{3,}"
_ROOT_VARIABLE = r"^(?:\./|\$?\{*\w*(?i:project|repo)[_-](?i:root|dir)\}*/)"
_WRITE_VERB = (
    r"(?i)(?<!\bthe )(?<!\ba )\b(?:writ(?:e|es|ing|ten)|(?:creat|sav|generat|produc)(?:e|es|ed|ing)"
    r"|(?:append|output|record)(?:s|ed)?)\b"
)
_NEGATION = r"(?i)\b(?:not|never|no|without|instead of|legacy|don't)\b"
_OTHER_ROLE = r"(?i)\b(?:see|per|using|with|by|from|template|when|if|read|load|update|edit)\b|\. "


class Template(Struct, frozen=True):
    """A Markdown fence, or a whole file such as `templates/plan.md`, that shows what a skill writes."""

    source: str
    line: int
    text: str
    target: str | None
    """The glob of the file that it is the template of, if the text around it names one."""
    is_fragment: bool
    """It has fewer than two headings, so it is at most a part of a file, such as a section to append."""


class _Fence(Struct, frozen=True):
    start: int
    end: int
    """The indexes of its opening and closing lines."""
    language: str


class _Source:
    """One Markdown file, split into fences and the lines outside them."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.lines = text.splitlines()
        self.fences = list(_fences(self.lines))
        self.prose = list(self.lines)
        for fence in self.fences:
            for index in range(fence.start, min(fence.end + 1, len(self.lines))):
                self.prose[index] = ""

    def written_paths(self) -> Iterator[str]:
        """The paths after a verb such as "write", which may end the line before."""
        lead_in = ""
        for line in self.prose:
            for offset, glob in _markdown_paths(line):
                if _ends_with_write(f"{lead_in} {line[:offset]}"[-_MAX_VERB_DISTANCE:]):
                    yield glob
            lead_in = line[-_MAX_VERB_DISTANCE:].strip() or lead_in

    def paths_near(self, fence: _Fence) -> Iterator[str]:
        """The paths before the fence and then those after it, nearest first."""
        first = max(fence.start - _NEARBY_LINES, 0)
        headings = [index for index in range(first, fence.start) if re.match(_HEADING, self.prose[index])]
        if headings:
            first = max(first, headings[-1] - _LINES_ABOVE_HEADING)
        for line in reversed(self.prose[first : fence.start]):
            yield from reversed([glob for _, glob in _markdown_paths(line)])
        for line in self.prose[fence.end + 1 : fence.end + 1 + _NEARBY_LINES]:
            yield from (glob for _, glob in _markdown_paths(line))


def find_templates(catalog: Catalog, skill: Skill, is_output: Callable[[str], bool]) -> list[Template]:
    """The skill's templates, each tied to the nearest path that the skill writes.

    The skill writes a path if its text says so anywhere, or if the caller knows so and answers `is_output`.
    """
    sources = list(_sources(catalog, skill))
    written = {glob for source in sources for glob in source.written_paths()}
    templates = []
    for source in sources:
        fences = [fence for fence in source.fences if fence.language in _TEMPLATE_LANGUAGES]
        for fence in fences:
            target = next((glob for glob in source.paths_near(fence) if glob in written or is_output(glob)), None)
            text = dedent("\n".join(source.lines[fence.start + 1 : fence.end]))
            templates.append(_template(source.path, fence.start + 2, text, target))
        if _is_template_file(source.path, skill):
            templates.append(_template(source.path, 1, "\n".join(source.lines), None))
    return templates


def _template(source: str, line: int, text: str, target: str | None) -> Template:
    headings = re.findall(f"(?m)^{_HEADING}", text)
    return Template(source=source, line=line, text=text, target=target, is_fragment=len(headings) < 2)


def _is_template_file(path: str, skill: Skill) -> bool:
    return bool(re.search(r"(?i)template|^/?assets/", path.removeprefix(skill.folder))) and path != skill.source


def _sources(catalog: Catalog, skill: Skill) -> Iterator[_Source]:
    if not skill.files:
        return
    file = skill.files[0]
    for path in catalog.files_of(file):
        if not path.lower().endswith(".md") or re.search(_NOT_INSTRUCTIONS, path.removeprefix(file.folder)):
            continue
        try:
            yield _Source(path, catalog.snapshot.text(path))
        except SkillvowError:
            continue  # other checks report a file that cannot be read


def _fences(lines: list[str]) -> Iterator[_Fence]:
    """The outermost fences.

    People put a `bash` fence inside a `markdown` one without making the outer marks longer. A Markdown parser ends
    the outer fence where the inner one ends, and would lose the rest of the template.
    """
    open_marks: list[str] = []
    start = 0
    language = ""
    for index, line in enumerate(lines):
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
                yield _Fence(start, index, language)
        elif language in _TEMPLATE_LANGUAGES:
            open_marks.append(match["marks"])
    if open_marks:
        yield _Fence(start, len(lines), language)


def _markdown_paths(line: str) -> Iterator[tuple[int, str]]:
    """The offset and the glob of each `.md` path in a line.

    >>> list(_markdown_paths("Write `./epics/[epic name]/story-NNN.md`."))
    [(7, 'epics/*/story-*.md')]
    """
    if ".md" not in line:
        return
    for match in re.finditer(_PATH_WORD, line):
        word = match[0].rstrip(".")
        if word.startswith("**") and word.endswith("**"):
            word = word[2:-2]
        if not word.endswith(".md") or word.startswith("//") or len(word) > _MAX_PATH_LENGTH:
            continue
        glob = re.sub(f"(?:{_PLACEHOLDER})+", "*", re.sub(_ROOT_VARIABLE, "", word))
        if paths.name(glob) != ".md":
            yield match.start(), glob


def _ends_with_write(text: str) -> bool:
    """Whether a path that follows this text is written, as after "Save the plan to"."""
    verbs = list(re.finditer(_WRITE_VERB, text))
    if not verbs:
        return False
    between = text[verbs[-1].end() :]
    word_before = " ".join(text[: verbs[-1].start()].split()[-1:])
    if re.search(_NEGATION, f"{word_before} {between}") or re.search(_OTHER_ROLE, between):
        return False
    return len(re.findall(r"\w+", between)) <= _MAX_WORDS_AFTER_VERB
