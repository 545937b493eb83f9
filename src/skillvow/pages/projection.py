"""A skill's page, which holds nothing that changes from run to run."""

import posixpath
from collections.abc import Iterator

from skillvow.contracts.model import Contract, executable
from skillvow.core import paths
from skillvow.core.text import markdown_text
from skillvow.skills.model import Skill

MARK = "<!-- Projected by `skillvow docs`. Edit the skill, or delete this line to keep the page by hand. -->"


def page_path(pages: str, skill: Skill) -> str:
    """`plugin:id` becomes `plugin/id.md`, because Windows allows no colon."""
    names = (name.replace("/", "-").replace("\\", "-").strip(".") or "-" for name in skill.id.split(":"))
    return paths.join(pages, "/".join(names) + ".md")


def project(skill: Skill, contract: Contract | None, page: str) -> str:
    from urllib.parse import quote

    link = quote(posixpath.relpath(f"/{skill.source}", f"/{paths.parent(page)}"), errors="replace")
    lines = [MARK, f"# {markdown_text(skill.id)}", "", markdown_text(skill.description), ""]
    lines += [f"- Source: [{markdown_text(skill.source)}]({link})", f"- Status: {markdown_text(skill.status)}"]
    lines += [f"- {key.title()}: {markdown_text(str(value))}" for key, value in (skill.provenance or {}).items()]
    return "\n".join([*lines, *(_contract(contract) if contract else ())]) + "\n"


def _contract(contract: Contract) -> Iterator[str]:
    yield from ("", "## Contract", "", markdown_text(contract.role), "")
    lists = {
        "Receives from": contract.input.neighbours,
        "Hands off to": contract.output.neighbours,
        "Reads": contract.reads,
        "Writes": contract.writes,
        "Cannot touch": contract.forbidden,
    }
    yield from (f"- {title}: {markdown_text(', '.join(names))}" for title, names in lists.items() if names)
    if contract.rules:
        yield from ("", f"{executable(contract.rules)}.", "", "| Rule | Severity | Held by |", "|---|---|---|")
    for rule in contract.rules:
        how = "a check" if rule.check else "a judge" if rule.judge else "nothing"
        yield f"| {markdown_text(rule.text)} | {rule.severity} | {how} |"
