"""Names that people write for one of their own agents, and that Claude Code does not know."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.checks.agent_calls import (
    SUBAGENT_TYPE,
    claudes_agents,
    file_stem,
    is_an_example,
    name_for_claude,
)
from skillvow.core import paths
from skillvow.core.findings import Finding, finding
from skillvow.hosts.agents import BUILT_IN_AGENTS
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.references.agent_files import AgentFile
from skillvow.references.links import parsable_markdown
from skillvow.references.loaded_files import LoadedFile
from skillvow.skills.manifests import Plugin, declaration


def check(project: Project) -> Iterable[Finding]:
    with_subfolders = _names_with_subfolders(project)
    for file in project.loaded_files:
        if "subagent_type" not in file.markdown.text:
            continue
        if CLAUDE in file.hosts:
            yield from _by_file_name(project, file)
            yield from _without_subfolder(file, with_subfolders)
        if plugin := file.claude_plugin:
            yield from _without_plugin_prefix(project, file, plugin)


def _by_file_name(project: Project, file: LoadedFile) -> Iterator[Finding]:
    """Claude Code knows an agent by its `name`, and by its file's only if it has none."""
    agents = claudes_agents(project)
    real_names = {file_stem(agent): _full_name(agent) for agent in agents}
    taken = {*map(name_for_claude, agents), *BUILT_IN_AGENTS}
    text = file.markdown.text
    for match in re.finditer(SUBAGENT_TYPE, text):
        plugin, _, stem = match[1].rpartition(":")
        if stem not in real_names or stem in taken or (plugin and plugin not in project.catalog.plugin_names):
            continue
        if not is_an_example(text, match):
            taken.add(stem)
            message = f"names agent '{match[1]}' by its file; {CLAUDE.title} knows it as '{real_names[stem]}'"
            line = file.markdown.line(match.start(1))
            yield finding("unknown-agent", file.path, line, message, skill=file.skill, subject=match[1])


def _full_name(agent: AgentFile) -> str:
    return f"{agent.plugin.name}:{name_for_claude(agent)}" if agent.plugin else name_for_claude(agent)


def _without_plugin_prefix(project: Project, file: LoadedFile, plugin: Plugin) -> Iterator[Finding]:
    """Claude Code knows a plugin's agent only as `plugin:name`. One finding stands for all in the file."""
    skill = project.catalog.by_id.get(file.skill or "")
    if skill and len({each.plugin.name for copy in skill.copies for each in copy.shipped}) > 1:
        return  # no one prefix is right for all its copies
    text = file.markdown.text
    agents = claudes_agents(project)
    shipped = {
        name_for_claude(agent)
        for agent in agents
        if agent.plugin and agent.plugin.root == plugin.root and not agent.is_nested and not agent.frontmatter.missing
    }
    shipped -= {agent.frontmatter.text("name") for agent in agents if agent.plugin is None}
    former_names = project.earlier.catalog.plugin_names if project.earlier else ()
    wrong_prefixes = {"", paths.name(plugin.root), *former_names}.difference(project.catalog.plugin_names)
    offsets: dict[str, int] = {}
    for match in re.finditer(SUBAGENT_TYPE, text):
        prefix, _, name = match[1].rpartition(":")
        is_a_permission = match.start() < file.frontmatter.body
        if prefix not in wrong_prefixes or is_a_permission or is_an_example(text, match):
            continue
        if name in shipped and name.lower() not in BUILT_IN_AGENTS and f"{plugin.name}:{name}" not in text:
            offsets.setdefault(match[1], match.start(1))
    if not offsets:
        return
    first, *others = offsets
    message = f"names agent '{first}', which is '{plugin.name}:{first.rpartition(':')[2]}' once the plugin is installed"
    if others:
        message += "; the same goes for " + ", ".join(f"'{name}'" for name in others)
    line = file.markdown.line(offsets[first])
    found = finding("unknown-agent", file.path, line, message, skill=file.skill, subject=first)
    yield replace(found, level="note") if _has_an_installer_of_agents(project, plugin) else found


def _has_an_installer_of_agents(project: Project, plugin: Plugin) -> bool:
    """Agents that its install.sh copies among the user's own go by their bare names."""
    installer = parsable_markdown(project.catalog, paths.join(plugin.root, "install.sh"))
    return installer is not None and bool(re.search(r"(?i)\b(?:cp|ln|rsync) .*claude\w*\}?\"?/agents", installer.text))


def _without_subfolder(file: LoadedFile, with_subfolders: dict[str, str]) -> Iterator[Finding]:
    """One finding for each agent that the file names without its subfolder."""
    text = file.markdown.text
    corrections = dict(with_subfolders)
    for match in re.finditer(SUBAGENT_TYPE, text):
        name = match[1]
        if name in corrections and not is_an_example(text, match):
            correct = corrections.pop(name)
            message = f"names agent '{name}', which is '{correct}' because it is in a subfolder"
            line = file.markdown.line(match.start(1))
            yield finding("unknown-agent", file.path, line, message, skill=file.skill, subject=name)


def _names_with_subfolders(project: Project) -> dict[str, str]:
    """Claude Code's name for each agent in a subfolder, by the name that people write instead.

    For agents/mail/sorter.md that is `{"kit:sorter": "kit:mail:sorter"}`, unless another agent is `kit:sorter`.
    """
    short_by_full = {}
    for agent in claudes_agents(project):
        plugin = agent.plugin
        if plugin is None:
            continue
        top = paths.join(plugin.root, "agents")
        if paths.within(agent.path, top) and "agents" not in declaration(plugin):
            name = name_for_claude(agent)
            subfolders = paths.parent(agent.path).removeprefix(top).replace("/", ":")
            short_by_full[f"{plugin.name}{subfolders}:{name}"] = f"{plugin.name}:{name}"
    return {short: full for full, short in short_by_full.items() if short not in short_by_full}
