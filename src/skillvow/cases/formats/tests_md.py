"""`TESTS.md`: a `##` heading per case, with `### Prompt`, `### Input`, `### Golden` and `### Checks` below it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from skillvow.cases.assertions import cel_check, expectation, matches_golden
from skillvow.cases.model import Assertion, Case, CaseText
from skillvow.cases.typos import meant_key
from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.outline import Block, blocks, undecorated, words
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

_PART_NAMES = ("prompt", "input", "golden", "checks")
_CHECKBOX = r"^\[[ xX]\]\s+"
_FILE_NAME = r"`([^`\n]+\.\w+)`|\[.*\]\((\S+)\)|([\w./-]+\.[a-z]\w*)"
"""A path in a code span, in a link, or bare."""
_STARTS_LIKE_CEL = r"!?(?:(?:size|has|unique|indexed)\(|(?:output|input|text|changed)\.\w)"


class _Part(NamedTuple):
    """What stands below one `###` heading."""

    blocks: list[Block]
    source: str


class _Section(NamedTuple):
    """A `##` heading, and its parts by name."""

    heading: Block
    parts: dict[str, _Part]


def claims(catalog: Catalog, path: str) -> bool:
    """The `TESTS.md` beside a skill's SKILL.md."""
    return paths.name(path) == "TESTS.md" and bool(_skills_beside(catalog, path))


def _skills_beside(catalog: Catalog, path: str) -> tuple[Skill, ...]:
    folder = paths.parent(path)
    owner = catalog.owner(path) or catalog.owner(paths.join(folder, "SKILL.md"))
    return (owner,) if owner and owner.folder == folder else ()


def read(catalog: Catalog, path: str) -> Iterator[Case]:
    skills = _skills_beside(catalog, path)
    for section in _sections(catalog.snapshot.text(path), path):
        if section.parts:
            yield _case(section, path, skills)


def _sections(text: str, path: str) -> list[_Section]:
    outline = blocks(text, 1, path)
    _refuse_mistyped_headings(outline, path)
    lines = text.split("\n")
    starts = [index for index, block in enumerate(outline) if _is_divider(block)]
    sections: list[_Section] = []
    for start, end in pairwise([*starts, len(outline)]):
        heading = outline[start]
        if heading.level == 2:
            sections.append(_Section(heading, {}))
        elif heading.level > 2 and sections:
            last_line = outline[end].line - 1 if end < len(outline) else len(lines)
            source = "\n".join(lines[heading.line : last_line]).strip().removesuffix("\n---").strip()
            _add_part(sections[-1], heading, _Part(outline[start + 1 : end], source), path)
    return sections


def _add_part(section: _Section, heading: Block, part: _Part, path: str) -> None:
    """A second `### Checks` adds to the first. A case has only one of each other part."""
    name = words(heading.text)
    earlier = section.parts.get(name)
    if earlier is None:
        section.parts[name] = part
    elif name == "checks":
        earlier.blocks.extend(part.blocks)
    else:
        raise SkillvowError(f"the case '{section.heading.text}' has a second `### {name.title()}`", path, heading.line)


def _refuse_mistyped_headings(outline: list[Block], path: str) -> None:
    """A file with no part of any case is prose, in which `### Inputs` is an ordinary heading."""
    headings = [block for block in outline if block.is_hash_heading and block.level > 2]
    has_parts = any(words(heading.text) in _PART_NAMES for heading in headings)
    for heading in headings:
        meant = meant_key(words(heading.text), _PART_NAMES if has_parts else ["prompt"])
        if meant and heading.level == 3:
            message = f"`### {heading.text}` is not a part of a case; did you mean `### {meant.title()}`?"
            raise SkillvowError(message, path, heading.line)


def _is_divider(block: Block) -> bool:
    """Whether it starts a case or a part. Any other heading, such as `### Risks` in a golden, is only text."""
    return block.is_hash_heading and (block.level <= 2 or words(block.text) in _PART_NAMES)


def _case(section: _Section, path: str, skills: tuple[Skill, ...]) -> Case:
    heading, parts = section
    if "prompt" not in parts and "input" not in parts:
        raise SkillvowError("a case needs a `### Prompt`", path, heading.line)
    assertions: list[Assertion] = []
    if "checks" in parts:
        for block in parts["checks"].blocks:
            assertions += _assertions(block)
    if "golden" in parts:
        assertions.append(matches_golden(_case_text(parts["golden"], path)))
    return Case(
        format="tests-md",
        skills=skills,
        path=path,
        id=heading.text,
        line=heading.line,
        prompt=_prompt(parts["prompt"]) if "prompt" in parts else "",
        input=_case_text(parts["input"], path) if "input" in parts else None,
        assertions=tuple(assertions),
    )


def _prompt(part: _Part) -> str:
    is_one_fence = len(part.blocks) == 1 and part.blocks[0].kind == "fence"
    return part.blocks[0].text if is_one_fence else part.source


def _case_text(part: _Part, path: str) -> CaseText:
    """A fence, the path of a file, or the text as it stands."""
    for block in part.blocks:
        if block.kind == "fence":
            return CaseText(path, block.text, block.line)
    if name := re.fullmatch(_FILE_NAME, part.source):
        return CaseText(paths.join(paths.parent(path), name[1] or name[2] or name[3]))
    first_line = part.blocks[0].line if part.blocks else 1
    return CaseText(path, part.source, first_line)


def _assertions(block: Block) -> list[Assertion]:
    """A code span or a fence's line is CEL. A bullet in words is for the judge."""
    text = re.sub(_CHECKBOX, "", block.text)
    if block.kind == "fence":
        return [cel_check(line) for line in text.split("\n") if line.strip()]
    if span := re.search(r"`check:([^`]+)`", text) or re.fullmatch(r"`([^`]+)`", text):
        return [cel_check(span[1].strip())]
    if block.kind != "item":
        return []
    if re.match(_STARTS_LIKE_CEL, text):
        return [cel_check(text)]
    return [expectation(undecorated(text.replace("`judge`", "")))]
