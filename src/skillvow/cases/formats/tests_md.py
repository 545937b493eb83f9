"""`TESTS.md`: a `##` heading per case, with `### Prompt`, `### Input`, `### Golden` and `### Checks` below it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from skillvow.cases.assertions import cel_check, expectation, matches_golden
from skillvow.cases.model import Assertion, Case, CaseText
from skillvow.cases.owners import skills_under_test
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
    if paths.name(path) != "TESTS.md":
        return False
    owner = catalog.owner(path)
    return owner is not None and owner.folder == paths.parent(path)


def read(catalog: Catalog, path: str) -> Iterator[Case]:
    skills = skills_under_test(catalog, path)
    for section in _sections(catalog.snapshot.text(path), path):
        if section.parts:
            yield _case(section, path, skills)


def _sections(text: str, path: str) -> list[_Section]:
    outline = blocks(text, 1, path)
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
            sections[-1].parts[words(heading.text)] = _Part(outline[start + 1 : end], source)
    return sections


def _is_divider(block: Block) -> bool:
    """Whether it starts a case or a part. Any other heading, such as `### Risks` in a golden, is only text."""
    is_hash_heading = block.kind == "heading" and not block.info
    return is_hash_heading and (block.level <= 2 or words(block.text) in _PART_NAMES)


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
