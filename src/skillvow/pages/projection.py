"""The text of a skill's page. It has nothing that changes from run to run."""

import posixpath
import re

from msgspec.structs import replace

from skillvow.contracts.model import Contract, ContractSide, Enforcement, executable
from skillvow.core import paths
from skillvow.core.text import markdown_text
from skillvow.skills.model import Skill

PAGE_MARKER = "<!-- Projected by `skillvow docs`. Edit the skill, or delete this line to keep the page by hand. -->"
_RECEIVES_FROM = "Receives from"
_HANDS_OFF_TO = "Hands off to"
_HELD_BY: dict[Enforcement, str] = {
    "check": "a check",
    "judge": "a judge",
    "derived": "a derived check",
    "covered": "the rest of the contract",
    "none": "nothing",
}


def page_path(pages: str, skill: Skill) -> str:
    return _page_of(pages, skill.id)


def pages_of_copies(pages: str, skill: Skill) -> list[str]:
    """Where the page of each copy in a plugin would be, if that copy were a skill of its own."""
    return [_page_of(pages, alias) for alias in skill.aliases if alias != skill.id]


def _page_of(pages: str, skill_id: str) -> str:
    """`plugin:id` becomes `plugin/id.md`, because Windows allows no colon."""
    segments = [_safe_segment(name) for name in skill_id.split(":")]
    return paths.join(pages, "/".join(segments) + ".md")


def _safe_segment(name: str) -> str:
    """The name as one file or folder name, which cannot lead out of the folder of pages."""
    without_separators = name.replace("/", "-").replace("\\", "-")
    return without_separators.strip(".") or "-"


def page_text(skill: Skill, contract: Contract | None, page: str) -> str:
    from urllib.parse import quote

    relative_source = posixpath.relpath(f"/{skill.source}", f"/{paths.parent(page)}")
    link = quote(relative_source, errors="replace")
    lines = [
        PAGE_MARKER,
        f"# {markdown_text(skill.id)}",
        "",
        markdown_text(skill.description),
        "",
        f"- Source: [{markdown_text(skill.source)}]({link})",
        f"- Status: {markdown_text(skill.status)}",
    ]
    for key, value in (skill.provenance or {}).items():
        lines.append(f"- {key.title()}: {markdown_text(str(value))}")
    if contract:
        lines += _contract_lines(contract)
    return "\n".join(lines) + "\n"


def is_current(text: str, skill: Skill, contract: Contract | None, page: str) -> bool:
    """Whether a projected page describes the skill as it is. One that version 0.1.0 wrote for it still does."""
    if text == page_text(skill, contract, page):
        return True
    if contract is None:
        return False
    return _without_extensions(text) == page_text(skill, _as_first_released(contract), page)


def _as_first_released(contract: Contract) -> Contract:
    """Version 0.1.0 derived no rule, and read no next skill in a table or after "then"."""
    rules = [replace(rule, how="none") if rule.how in ("derived", "covered") else rule for rule in contract.rules]
    return replace(contract, rules=rules, input=_direct_only(contract.input), output=_direct_only(contract.output))


def _direct_only(side: ContractSide) -> ContractSide:
    direct = {name: line for name, line in side.neighbours.items() if name not in side.later_neighbours}
    return replace(side, neighbours=direct)


def _without_extensions(text: str) -> str:
    """Version 0.1.0 listed the `.md` of "the story `.md` file" as a path."""
    from skillvow.contracts.spans import is_extension

    def without(line: re.Match[str]) -> str:
        globs = [glob for glob in line[2].split(", ") if not is_extension(glob)]
        return f"{line[1]}{', '.join(globs)}\n" if globs else ""

    return re.sub(r"(?m)^(- (?:Reads|Writes|Cannot touch): )(.*)\n", without, text)


def lists_skill_names(line_start: str) -> bool:
    """Whether the name of a skill comes next on a line of a page that starts in this way."""
    return line_start == "# " or line_start.startswith((f"- {_RECEIVES_FROM}:", f"- {_HANDS_OFF_TO}:"))


def _contract_lines(contract: Contract) -> list[str]:
    lines = ["", "## Contract", "", markdown_text(contract.role), ""]
    lists = {
        _RECEIVES_FROM: contract.input.neighbours,
        _HANDS_OFF_TO: contract.output.neighbours,
        "Reads": contract.reads,
        "Writes": contract.writes,
        "Cannot touch": contract.named_forbidden,
    }
    for title, items in lists.items():
        if items:
            lines.append(f"- {title}: {markdown_text(', '.join(items))}")
    if contract.rules:
        lines += ["", f"{executable(contract.rules)}.", "", "| Rule | Severity | Held by |", "|---|---|---|"]
    for rule in contract.rules:
        lines.append(f"| {markdown_text(rule.text)} | {rule.severity} | {_HELD_BY[rule.how]} |")
    return lines
