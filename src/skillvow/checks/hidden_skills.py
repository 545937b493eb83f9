"""Skills of a plugin that Claude Code never loads, because a command of that plugin has their name."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from skillvow.checks.age import note_if_old
from skillvow.core import paths
from skillvow.core.findings import Cause, Finding, finding
from skillvow.hosts.agents import FileKind
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.references.agent_files import AgentFile
from skillvow.skills.model import SKILL, Skill


def check(project: Project) -> Iterable[Finding]:
    for command in project.agent_files:
        plugin = command.plugin
        if plugin is None or command.host is not CLAUDE or command.kind is not FileKind.COMMAND or command.is_nested:
            continue
        name = paths.name(command.path).removesuffix(".md")
        path = paths.join(plugin.root, f"skills/{name}/{SKILL}")
        skill = project.catalog.by_path.get(path)
        if skill is None or not _is_hidden_by(command, skill, name):
            continue
        message = (
            f"has the name of {path}, so {CLAUDE.title} loads this command and never that skill; "
            "rename one, or give the command `disable-model-invocation: true`"
        )
        cause = Cause("hidden-skill", plugin.root)
        found = replace(finding("duplicate-name", command.path, 1, message, subject=name, cause=cause), level="warn")
        if _hands_over_to(command, name):
            yield found
        elif not _is_reached_otherwise(project, plugin.root, name):
            yield note_if_old(project, found)


def _is_hidden_by(command: AgentFile, skill: Skill, name: str) -> bool:
    """The model gets the skill if the command is only for the user, or if the skill has a second name."""
    if command.frontmatter.flag("disable-model-invocation") or skill.frontmatter.text("name") not in ("", name):
        return False
    return f"skills/{name}/" not in command.markdown.text and skill.body.strip() not in command.markdown.text


def _hands_over_to(command: AgentFile, name: str) -> bool:
    """As in "Use the `sort` skill", which then only loads the command again."""
    written = rf"[`*\"']*/?(?:[\w-]+:)?{re.escape(name)}(?![\w-])[`*\"']*"
    return bool(re.search(rf"(?i){written} skill\b|\bskill(?:\(|\W{{1,3}}){written}", command.markdown.text))


def _is_reached_otherwise(project: Project, root: str, name: str) -> bool:
    """Whether the plugin is for another host too, or one of its pages gives the skill's path."""
    if any(each.root == root and each.host is not CLAUDE for each in project.catalog.plugins):
        return True
    pages = (each for each in project.loaded_files if paths.within(each.path, root))
    return any(f"{name}/{SKILL}" in each.markdown.text for each in pages)
