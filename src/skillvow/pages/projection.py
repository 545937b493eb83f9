"""A skill's page, which holds nothing that changes from run to run."""

import posixpath

from skillvow.core import paths
from skillvow.core.text import markdown_text
from skillvow.skills.model import Skill

MARK = "<!-- Projected by `skillvow docs`. Edit the skill, or delete this line to keep the page by hand. -->"


def page_path(pages: str, skill: Skill) -> str:
    """`plugin:id` becomes `plugin/id.md`, because Windows allows no colon."""
    names = (name.replace("/", "-").replace("\\", "-").strip(".") or "-" for name in skill.id.split(":"))
    return paths.join(pages, "/".join(names) + ".md")


def project(skill: Skill, page: str) -> str:
    from urllib.parse import quote

    link = quote(posixpath.relpath(f"/{skill.source}", f"/{paths.parent(page)}"), errors="replace")
    lines = [MARK, f"# {markdown_text(skill.id)}", "", markdown_text(skill.description), ""]
    lines += [f"- Source: [{markdown_text(skill.source)}]({link})", f"- Status: {markdown_text(skill.status)}"]
    lines += [f"- {key.title()}: {markdown_text(str(value))}" for key, value in (skill.provenance or {}).items()]
    return "\n".join(lines) + "\n"
