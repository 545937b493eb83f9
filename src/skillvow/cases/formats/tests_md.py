"""`TESTS.md`: a `##` heading per case, with `### Prompt`, `### Input`, `### Golden` and `### Checks` below it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from skillvow.cases.model import Case, CaseText
from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.outline import Block, blocks, undecorated, words
from skillvow.skills.model import Skill

_PARTS = ("prompt", "input", "golden", "checks")


def markdown_cases(text: str, path: str, skill: Skill) -> Iterator[Case]:
    outline, lines = blocks(text, 1, path), text.split("\n")
    marks = [
        n
        for n, b in enumerate(outline)
        if b.kind == "heading" and not b.info and (b.level <= 2 or words(b.text) in _PARTS)
    ]
    found: list[tuple[Block, dict[str, tuple[list[Block], str]]]] = []
    for start, end in pairwise([*marks, len(outline)]):
        heading = outline[start]
        if heading.level == 2:
            found.append((heading, {}))
        elif heading.level > 2 and found:
            source = "\n".join(lines[heading.line : outline[end].line - 1 if end < len(outline) else None])
            found[-1][1][words(heading.text)] = outline[start + 1 : end], source.strip().removesuffix("\n---").strip()
    for heading, parts in found:
        if parts and not {"prompt", "input"} & parts.keys():
            raise SkillvowError("a case needs a `### Prompt`", path, heading.line)
        if parts:
            given, golden = (_material(*parts[key], path) if key in parts else None for key in ("input", "golden"))
            checks, expectations = _checks(parts.get("checks", ([], ""))[0])
            body, prompt = parts.get("prompt", ([], ""))
            prompt = body[0].text if len(body) == 1 and body[0].kind == "fence" else prompt
            yield Case(
                (skill,),
                path,
                heading.text,
                heading.line,
                prompt,
                True,
                given,
                golden,
                checks=checks,
                expectations=expectations,
            )


def _material(body: list[Block], source: str, path: str) -> CaseText:
    """A fence, the path of a file, or the text as it stands."""
    if fence := next((block for block in body if block.kind == "fence"), None):
        return CaseText(path, fence.text, fence.line)
    if named := re.fullmatch(r"`([^`\n]+\.\w+)`|\[.*\]\((\S+)\)|([\w./-]+\.[a-z]\w*)", source):
        return CaseText(paths.join(paths.parent(path), named[1] or named[2] or named[3]))
    return CaseText(path, source, body[0].line if body else 1)


def _checks(body: list[Block]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A code span or a fence's line is CEL. A bullet in words is for the judge."""
    checks: list[str] = []
    expectations: list[str] = []
    for block in body:
        text = re.sub(r"^\[[ xX]\]\s+", "", block.text)
        if block.kind == "fence":
            checks += filter(str.strip, text.split("\n"))
        elif span := re.search(r"`check:([^`]+)`", text) or re.fullmatch(r"`([^`]+)`", text):
            checks.append(span[1].strip())
        elif block.kind == "item":
            is_code = re.match(r"!?(?:(?:size|has|unique|indexed)\(|(?:output|input|text|changed)\.\w)", text)
            (checks if is_code else expectations).append(text if is_code else undecorated(text.replace("`judge`", "")))
    return tuple(checks), tuple(expectations)
