"""A Markdown spec: the title `# Skill Test Spec: /name`, then a `Case N` heading with labelled parts for each case."""

import re
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from skillvow.cases.assertions import expectation
from skillvow.cases.model import Case
from skillvow.cases.owners import with_unique_ids
from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.outline import Block, blocks, parse_label
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import SKILL, Skill

_TITLE = re.compile(r"(?im)^ {0,3}#[^\S\n]+Skill (?:Test )?Spec(?:ification)? ?[:：—–-][^\S\n]*`?[/$]?(\w[\w:-]*)")
_TITLE_CHARACTERS = 2000
"""The title may follow frontmatter or a comment."""
_CASE_HEADING = r"(?i)[*_]*(?:test\s+)?case\s+[\w-]*\d\w*"
_CHECKBOX = re.compile(r"^\[[ xX]\]\s+")
_BOLD_LABEL = r"\*\*(?<=\s\*\*)[^*\n]+(?::\*\*|\*\*:)"
_CALL = r"`[/$]([^`]*)`"


class _PartKind(Enum):
    """The value matches the part's label, which may go on, as `Fixture (solo mode)` does."""

    FIXTURE = r"fixtures?\b"
    INPUT = r"input\b"
    EXPECTED = r"(?:.*\s)?expected behaviou?r\b"
    ASSERTIONS = r"assertions?\b"


class _Part(NamedTuple):
    kind: _PartKind
    lead: str
    """The text after the label."""
    blocks: list[Block]


def claims(catalog: Catalog, path: str) -> bool:
    """Only a file that is named for a skill, or has `spec` or `test` in its path, is opened."""
    name = paths.name(path)
    if not name.endswith(".md") or name == SKILL:
        return False
    if name.partition(".")[0] not in catalog.names and not re.search("spec|test", path.lower()):
        return False
    return _skill_in_title(catalog, path) is not None


def _skill_in_title(catalog: Catalog, path: str) -> Skill | None:
    try:
        markdown = catalog.snapshot.markdown(path)
    except SkillvowError:
        return None
    title = _TITLE.search(markdown.text, 0, _TITLE_CHARACTERS)
    if title is None:
        return None
    is_first_line = title.start() == 0  # no code block can hold it, so the file need not be parsed
    if not is_first_line and markdown.region(title.start()) == "block":
        return None
    return next(iter(catalog.resolve(title[1], path)), None)


def read(catalog: Catalog, path: str) -> list[Case]:
    skill = _skill_in_title(catalog, path)
    if skill is None:
        return []
    sections = _sections(blocks(catalog.snapshot.text(path), 1, path))
    return with_unique_ids(_case(heading, body, skill, path) for heading, body in sections)


def _case(heading: Block, body: list[Block], skill: Skill, path: str) -> Case:
    parts = _parts(body)
    sentences = _sentences(parts, body)
    return Case(
        format="markdown-spec",
        skills=(skill,),
        path=path,
        id=heading.text,
        line=heading.line,
        prompt=_prompt(parts, skill),
        assertions=tuple(map(expectation, sentences)),
        skip_reason=_skip_reason(parts, sentences),
    )


def _sections(outline: list[Block]) -> Iterator[tuple[Block, list[Block]]]:
    """Each case's heading, and the blocks up to the next heading of its level."""
    heading: Block | None = None
    body: list[Block] = []
    for block in outline:
        if heading and block.is_hash_heading and block.level <= heading.level:
            yield heading, body
            heading = None
        if heading:
            body.append(block)
        elif block.is_hash_heading and re.match(_CASE_HEADING, block.text):
            heading = block
            body = []
    if heading:
        yield heading, body


def _parts(body: list[Block]) -> list[_Part]:
    parts: list[_Part] = []
    for block in _split_at_labels(body):
        if part := _part_opened_by(block):
            parts.append(part)
        elif parts:
            parts[-1].blocks.append(block)
    return parts


def _split_at_labels(body: list[Block]) -> Iterator[Block]:
    """Labels on lines that follow each other are one paragraph to Markdown."""
    for block in body:
        if block.kind != "paragraph":
            yield block
            continue
        starts = [label.start() for label in re.finditer(_BOLD_LABEL, block.text)]
        for start, end in pairwise([0, *starts, len(block.text)]):
            yield Block("paragraph", block.line, block.text[start:end].strip())


def _part_opened_by(block: Block) -> _Part | None:
    if block.kind not in ("paragraph", "heading"):
        return None
    label = parse_label(block.text) or parse_label(f"{block.text}:")
    if label is None or not (block.kind == "heading" or block.text.startswith(("**", "__")) or ":" in block.text):
        return None
    kind = _kind_of(label.name)
    return _Part(kind, label.value, []) if kind else None


@lru_cache(maxsize=256)
def _kind_of(label: str) -> _PartKind | None:
    return next((kind for kind in _PartKind if re.match(kind.value, label, re.IGNORECASE)), None)


def _text_of(parts: list[_Part], kind: _PartKind) -> str:
    lines = []
    for part in parts:
        if part.kind is kind:
            lines += [part.lead, *map(_source, part.blocks)]
    return "\n".join(lines).strip()


def _source(block: Block) -> str:
    if block.kind == "item":
        return f"{'  ' * block.level}- {block.text}"
    if block.kind == "fence":
        return f"```{block.info}\n{block.text.rstrip()}\n```"
    return " | ".join(block.cells) or block.text


def _prompt(parts: list[_Part], skill: Skill) -> str:
    """The skill's arguments, since the runner adds its name, and then the fixture, which is prose."""
    request = _text_of(parts, _PartKind.INPUT)
    call = re.match(_CALL, request)
    if call and call[1].startswith(skill.name):
        arguments = call[1].removeprefix(skill.name)
        if not re.match(r"[\w-]", arguments):
            request = arguments.strip()
    if fixture := _text_of(parts, _PartKind.FIXTURE):
        request += f"\n\nTake this to be the state of the project:\n{fixture}"
    return request.strip()


def _sentences(parts: list[_Part], body: list[Block]) -> list[str]:
    """The assertions. A case with none has its check boxes judged, or else its expected behaviour."""
    texts = _items(parts, _PartKind.ASSERTIONS) or _check_boxes(body) or _items(parts, _PartKind.EXPECTED)
    return [_CHECKBOX.sub("", text) for text in texts]


def _check_boxes(body: list[Block]) -> list[str]:
    return [block.text for block in body if block.kind == "item" and _CHECKBOX.match(block.text)]


def _items(parts: list[_Part], kind: _PartKind) -> list[str]:
    """The items of the lists in these parts. A part with no list is one item."""
    items = [block.text for part in parts if part.kind is kind for block in part.blocks if block.kind == "item"]
    return items or list(filter(None, [_text_of(parts, kind)]))


def _skip_reason(parts: list[_Part], sentences: list[str]) -> str | None:
    if not sentences:
        return "it asserts nothing"
    if len({part.kind for part in parts}) < len(parts):
        return "it describes several runs; give each a `Case` heading of its own"
    return None
