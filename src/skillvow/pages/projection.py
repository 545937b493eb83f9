"""The text of a skill's page. It has nothing that changes from run to run."""

import posixpath

from skillvow.contracts.model import Contract, ContractRule, executable
from skillvow.core import paths
from skillvow.core.text import markdown_text
from skillvow.skills.model import Skill

PAGE_MARKER = "<!-- Projected by `skillvow docs`. Edit the skill, or delete this line to keep the page by hand. -->"
_RECEIVES_FROM = "Receives from"
_HANDS_OFF_TO = "Hands off to"


def page_path(pages: str, skill: Skill) -> str:
    """`plugin:id` becomes `plugin/id.md`, because Windows allows no colon."""
    segments = [_safe_segment(name) for name in skill.id.split(":")]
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
        "Cannot touch": contract.forbidden,
    }
    for title, items in lists.items():
        if items:
            lines.append(f"- {title}: {markdown_text(', '.join(items))}")
    if contract.rules:
        lines += ["", f"{executable(contract.rules)}.", "", "| Rule | Severity | Held by |", "|---|---|---|"]
    for rule in contract.rules:
        lines.append(f"| {markdown_text(rule.text)} | {rule.severity} | {_enforced_by(rule)} |")
    return lines


def _enforced_by(rule: ContractRule) -> str:
    if rule.check:
        return "a check"
    if rule.judge:
        return "a judge"
    return "nothing"
