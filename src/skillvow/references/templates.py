"""The output templates in a skill's Markdown, and the path that each is the template of."""

import re
from collections.abc import Callable, Iterator
from textwrap import dedent

from msgspec import Struct

from skillvow.core import paths
from skillvow.references.instructions import TEMPLATE_LANGUAGES, Fence, Source, instruction_texts
from skillvow.references.patterns import with_wildcards
from skillvow.references.roles import ends_with_write
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

_NEARBY_LINES = 12
_LINES_ABOVE_HEADING = 3
_MAX_PATH_LENGTH = 300
_MAX_VERB_DISTANCE = 200
_HEADING = r"#{1,6}\s"
_PATH_WORD = r"(?:\[[\w -]{1,40}\](?!\()|<[\w -]{1,40}>|[\w./*{}$~-])+"


class Template(Struct, frozen=True):
    """A Markdown fence, or a whole file such as `templates/plan.md`, that shows what a skill writes."""

    source: str
    line: int
    text: str
    target: str | None
    """The glob of the file that it is the template of, if the text around it names one."""
    is_fragment: bool
    """It has fewer than two headings, so it is at most a part of a file, such as a section to append."""


def find_templates(catalog: Catalog, skill: Skill, is_output: Callable[[str], bool]) -> list[Template]:
    """The skill's templates, each tied to the nearest path that the skill writes.

    The skill writes a path if its text says so anywhere, or if the caller knows so and answers `is_output`.
    """
    sources = [Source(path, text) for path, text in instruction_texts(catalog, skill).items()]
    written = {glob for source in sources for glob in _written_paths(source)}
    templates = []
    for source in sources:
        fences = [fence for fence in source.fences if fence.language in TEMPLATE_LANGUAGES]
        for fence in fences:
            target = next((glob for glob in _paths_near(source, fence) if glob in written or is_output(glob)), None)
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


def _written_paths(source: Source) -> Iterator[str]:
    """The paths after a verb such as "write", which may end the line before."""
    lead_in = ""
    for line in source.prose:
        for offset, glob in _markdown_paths(line):
            if ends_with_write(f"{lead_in} {line[:offset]}"[-_MAX_VERB_DISTANCE:]):
                yield glob
        lead_in = line[-_MAX_VERB_DISTANCE:].strip() or lead_in


def _paths_near(source: Source, fence: Fence) -> Iterator[str]:
    """The paths before the fence and then those after it, nearest first."""
    first = max(fence.start - _NEARBY_LINES, 0)
    headings = [index for index in range(first, fence.start) if re.match(_HEADING, source.prose[index])]
    if headings:
        first = max(first, headings[-1] - _LINES_ABOVE_HEADING)
    for line in reversed(source.prose[first : fence.start]):
        yield from reversed([glob for _, glob in _markdown_paths(line)])
    for line in source.prose[fence.end + 1 : fence.end + 1 + _NEARBY_LINES]:
        yield from (glob for _, glob in _markdown_paths(line))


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
        glob = with_wildcards(word)
        if paths.name(glob) != ".md":
            yield match.start(), glob
