"""A first CONTRACT.md from the paths and skills that SKILL.md names. It adds nothing of its own."""

import re
from collections.abc import Iterator

from msgspec import Struct

from skillvow.contracts.reader import DRAFT_MARK
from skillvow.contracts.spans import SPAN, as_glob
from skillvow.core import globs
from skillvow.core.markdown import Markdown
from skillvow.core.text import markdown_text
from skillvow.references.graph import Reference, ReferenceGraph
from skillvow.skills.model import Skill

_WRITES = r"writ(?:e|es|ing|ten)|creat(?:e|es|ing)|sav(?:e|es|ing)|updat(?:e|es|ing)|append\w*|outputs?|edit|generates?"
_READS = r"read\w*|load\w*|glob|grep|scan\w*|check\w*|consult|see|from|against|exists?|look|search|per|template"
_VERB = rf"(?i)\b(?:(?P<no>(?:not|never|n't) (?:\w+ )?)?(?P<write>{_WRITES})|{_READS})\b"
_AFTER = r"(?i)\b(?:next(?: steps?| skill)?|then run|hand\w* (?:\w+ ){0,3}to|follow.up)\b"
_BEFORE = r"(?i)\b(?:(?:run|runs) after|previous step|output of|after running)\W*$"


class ContractDraft(Struct, frozen=True, tag_field="schema", tag="skillvow.contract-draft.v1"):
    skill: str
    path: str
    text: str


def draft_text(skill: Skill, graph: ReferenceGraph) -> str:
    markdown = skill.files[0].markdown
    named = dict.fromkeys(_paths(markdown, skill.frontmatter.body))
    writes = [path for path, kind in named if kind == "write"]
    written = {as_glob(path, {}) for path in writes}
    reads = [path for path, kind in named if kind == "read" and as_glob(path, {}) not in written]
    # A read that is narrower than a write would take that path out of the boundary.
    reads = [path for path in reads if not any(globs.matches(glob or "", as_glob(path, {}) or "") for glob in written)]
    lines = [
        f"# {markdown_text(skill.id)} contract",
        "",
        f"{DRAFT_MARK} Made from what SKILL.md names. Correct it, then delete this line.",
        "",
    ]
    lines += ["## Role", "", markdown_text(skill.description), "", "## Domain Boundaries", ""]
    for title, listed in (("Can Read", reads), ("Can Write", writes)):
        unique = {as_glob(path, {}): path for path in listed}
        lines += [f"**{title}:**", *(f"- `{path}`" for path in unique.values()), ""] if unique else []
    lines += [
        "## Hard Constraints",
        "",
        "<!-- One bullet a rule. A `check: ...` or `judge` span makes it executable. -->",
        "",
    ]
    references = [r for r in graph.references if r.path == skill.source and r.target and r.target is not skill]
    upstream = {r.target.id: None for r in references if r.target and re.search(_BEFORE, _before(markdown, r))}
    downstream = [
        r.target.id
        for r in sorted(references, key=lambda r: r.offset)
        if r.target and r.target.id not in upstream and _comes_next(markdown, r)
    ]
    lines += ["## Handoff Configuration", ""] if upstream or downstream else []
    for title, names in (("Upstream", upstream), ("Downstream", dict.fromkeys(downstream))):
        lines += [f"**{title} Skill:** {', '.join(f'`/{name}`' for name in names)}", ""] if names else []
    return "\n".join(lines)


def _paths(markdown: Markdown, start: int) -> Iterator[tuple[str, str]]:
    """Each path in the body, and whether the nearest verb before it in its sentence writes it."""
    text = markdown.text
    for span in re.compile(r"`([^`\n]+)`").finditer(text, start):
        path = span[1].strip()
        if "/" not in path or " " in re.sub(r"\[.*?\]|<.*?>", "", path) or not as_glob(path, {}):
            continue
        if not re.search(r"/$|\.[\w\[\]*]+$|\*$", path) or markdown.region(span.start()) != "span":
            continue
        sentence = re.split(r"[.?!]\s|\n\n|\n\s*(?:[-*|]|\d+\.) ", text[max(span.start() - 160, start) : span.start()])[
            -1
        ]
        verbs = list(re.finditer(_VERB, SPAN.sub("", sentence)))
        yield path, "write" if verbs and verbs[-1]["write"] and not verbs[-1]["no"] else "read"


def _before(markdown: Markdown, reference: Reference) -> str:
    return markdown.text[max(reference.offset - 200, 0) : reference.offset].rpartition("\n")[2]


def _comes_next(markdown: Markdown, reference: Reference) -> bool:
    heading = markdown.text[markdown.text.rfind("\n#", 0, reference.offset) + 1 :][:80].partition("\n")[0]
    return bool(
        re.search(_AFTER, _before(markdown, reference)) or (heading.startswith("#") and re.search(_AFTER, heading))
    )
