"""A first CONTRACT.md from the paths and skills that SKILL.md names. It adds nothing of its own."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from skillvow.contracts.reader import DRAFT_MARK
from skillvow.contracts.spans import CODE_SPAN, as_glob
from skillvow.core import files, globs
from skillvow.core.errors import SkillvowError
from skillvow.core.markdown import Markdown
from skillvow.core.text import markdown_text
from skillvow.references.graph import ReferenceGraph
from skillvow.references.inferred import InferredHandoff
from skillvow.skills.model import Skill

_WRITE_VERBS = (
    r"writ(?:e|es|ing|ten)|creat(?:e|es|ing)|sav(?:e|es|ing)|updat(?:e|es|ing)|append\w*|outputs?|edit|generates?"
)
_READ_VERBS = r"read\w*|load\w*|glob|grep|scan\w*|check\w*|consult|see|from|against|exists?|look|search|per|template"
_VERB = rf"(?i)\b(?:(?P<negation>(?:not|never|n't) (?:\w+ )?)?(?P<write>{_WRITE_VERBS})|{_READ_VERBS})\b"
_SENTENCE_BREAK = r"[.?!]\s|\n\n|\n\s*(?:[-*|]|\d+\.) "
_UPSTREAM_CUE = r"(?i)\b(?:(?:run|runs) after|previous step|output of|after running)\W*$"
_DOWNSTREAM_CUE = r"(?i)\b(?:next(?: steps?| skill)?|then run|hand\w* (?:\w+ ){0,3}to|follow.up)\b"

# How many characters are searched for a verb or a cue.
_MAX_SENTENCE = 160
_MAX_LINE = 200
_MAX_HEADING = 80


class ContractDraft(Struct, frozen=True, tag_field="schema", tag="skillvow.contract-draft.v1"):
    skill: str
    path: str
    text: str


class _PathMention(Struct, frozen=True):
    path: str
    """As SKILL.md spells it, such as `out/<day>.md`."""
    glob: str
    is_write: bool


def draft_text(skill: Skill, graph: ReferenceGraph, handoffs: list[InferredHandoff]) -> str:
    paragraphs = [
        f"# {markdown_text(skill.id)} contract",
        f"{DRAFT_MARK} Made from what SKILL.md names. Correct it, then delete this line.",
        "## Role",
        markdown_text(skill.description),
        *_input_paragraphs([handoff for handoff in handoffs if handoff.reader == skill.id]),
        *_output_paragraphs([handoff for handoff in handoffs if handoff.writer == skill.id]),
        "## Domain Boundaries",
        *_boundary_paragraphs(skill),
        "## Hard Constraints",
        "<!-- One bullet a rule. A `check: ...` or `judge` span makes it executable. -->",
        *_handoff_paragraphs(skill, graph),
    ]
    return "\n\n".join(paragraphs) + "\n"


def save_draft(root: str, draft: ContractDraft) -> None:
    """Write the draft, but never over a file that has content."""
    file = files.inside(root, draft.path)
    if os.path.exists(file) and os.path.getsize(file):
        raise SkillvowError("exists already; --dry-run prints a draft without writing it", draft.path)
    files.write_file(file, draft.text, draft.path)


def _input_paragraphs(handoffs: list[InferredHandoff]) -> Iterator[str]:
    by_path = defaultdict(list)
    for handoff in handoffs:
        by_path[handoff.read].append(handoff)
    if not by_path:
        return
    rows = ["| File | Required Fields / Sections | Notes |", "|---|---|---|"]
    for path, group in by_path.items():
        note = "optional; inferred" if group[0].optional else "inferred"
        rows.append(_file_row(path, group, note))
    yield from ("## Inputs Required", "### Files That Must Exist", "\n".join(rows))


def _output_paragraphs(handoffs: list[InferredHandoff]) -> Iterator[str]:
    by_path = defaultdict(list)
    for handoff in handoffs:
        by_path[handoff.written].append(handoff)
    if not by_path:
        return
    rows = ["| File | Guaranteed Fields / Sections | Notes |", "|---|---|---|"]
    rows += [_file_row(path, group, "inferred") for path, group in by_path.items()]
    yield from ("## Outputs Produced", "### Files Written", "\n".join(rows))


def _file_row(path: str, handoffs: list[InferredHandoff], note: str) -> str:
    headings = dict.fromkeys(heading for handoff in handoffs for heading in handoff.headings)
    fields = ", ".join(f"`{heading}`" for heading in headings if not re.search(r"[`|]", heading))
    return f"| `{path}` | {fields} | {note} |"


def _boundary_paragraphs(skill: Skill) -> Iterator[str]:
    mentions = dict.fromkeys(_path_mentions(skill.files[0].markdown, skill.frontmatter.body))
    writes = [mention for mention in mentions if mention.is_write]
    # A read that is narrower than a write would take that path out of the boundary.
    reads = [mention for mention in mentions if not _is_covered(mention, writes)]
    if reads:
        yield _path_list("Can Read", reads)
    if writes:
        yield _path_list("Can Write", writes)


def _is_covered(mention: _PathMention, writes: list[_PathMention]) -> bool:
    return any(write.glob == mention.glob or globs.matches(write.glob, mention.glob) for write in writes)


def _path_list(title: str, mentions: list[_PathMention]) -> str:
    path_by_glob = {mention.glob: mention.path for mention in mentions}
    bullets = [f"- `{path}`" for path in path_by_glob.values()]
    return "\n".join([f"**{title}:**", *bullets])


def _path_mentions(markdown: Markdown, body_start: int) -> Iterator[_PathMention]:
    """Each code span in the body that holds a path."""
    for span in re.compile(r"`([^`\n]+)`").finditer(markdown.text, body_start):
        path = span[1].strip()
        if not _looks_like_path(path):
            continue
        glob = as_glob(path, {})
        if not glob or markdown.region(span.start()) != "span":
            continue
        text_before = markdown.text[max(span.start() - _MAX_SENTENCE, body_start) : span.start()]
        yield _PathMention(path, glob, is_write=_last_verb_writes(text_before))


def _looks_like_path(text: str) -> bool:
    """It has a folder, no space outside a placeholder, and ends in `/`, `*` or a file extension."""
    without_placeholders = re.sub(r"\[.*?\]|<.*?>", "", text)
    if "/" not in text or " " in without_placeholders:
        return False
    return bool(re.search(r"/$|\.[\w\[\]*]+$|\*$", text))


def _last_verb_writes(text: str) -> bool:
    """Whether the last verb of the last sentence writes: "save it to" does, and "never write" does not."""
    sentence = re.split(_SENTENCE_BREAK, text)[-1]
    verbs = list(re.finditer(_VERB, CODE_SPAN.sub("", sentence)))
    if not verbs:
        return False
    return bool(verbs[-1]["write"]) and not verbs[-1]["negation"]


def _handoff_paragraphs(skill: Skill, graph: ReferenceGraph) -> Iterator[str]:
    text = skill.files[0].markdown.text
    mentions = [
        (reference.target.id, reference.offset)
        for reference in graph.references
        if reference.path == skill.source and reference.target and reference.target is not skill
    ]
    upstream = [name for name, offset in mentions if _has_upstream_cue(text, offset)]
    mentions.sort(key=lambda mention: mention[1])
    downstream = [name for name, offset in mentions if name not in upstream and _has_downstream_cue(text, offset)]
    if upstream or downstream:
        yield "## Handoff Configuration"
    if upstream:
        yield _skill_list("Upstream Skill", upstream)
    if downstream:
        yield _skill_list("Downstream Skill", downstream)


def _skill_list(title: str, names: list[str]) -> str:
    commands = ", ".join(f"`/{name}`" for name in dict.fromkeys(names))
    return f"**{title}:** {commands}"


def _has_upstream_cue(text: str, offset: int) -> bool:
    """Whether words such as "run after" come right before the offset."""
    return bool(re.search(_UPSTREAM_CUE, _line_before(text, offset)))


def _has_downstream_cue(text: str, offset: int) -> bool:
    """Whether words such as "next step" stand earlier on the line, or in the heading above it."""
    if re.search(_DOWNSTREAM_CUE, _line_before(text, offset)):
        return True
    return bool(re.search(_DOWNSTREAM_CUE, _heading_above(text, offset)))


def _line_before(text: str, offset: int) -> str:
    return text[max(offset - _MAX_LINE, 0) : offset].rpartition("\n")[2]


def _heading_above(text: str, offset: int) -> str:
    start = text.rfind("\n#", 0, offset) + 1
    line = text[start : start + _MAX_HEADING].partition("\n")[0]
    return line if line.startswith("#") else ""
