"""Calls of a skill or an agent that exists, in a form that does not reach it."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.checks.age import note_if_old
from skillvow.checks.dependencies import listed_or_needed_plugins
from skillvow.checks.references import is_a_call, missing_skill
from skillvow.core import paths
from skillvow.core.findings import Finding
from skillvow.hosts.agents import FileKind
from skillvow.hosts.table import BUNDLED, CLAUDE, COMMANDS
from skillvow.project import Project
from skillvow.references.graph import Reference
from skillvow.references.layout import passage
from skillvow.references.lookalikes import Lookalikes
from skillvow.references.wording import is_disclaimed
from skillvow.skills.catalog import Catalog
from skillvow.skills.external import enabled_plugins
from skillvow.skills.manifests import Plugin
from skillvow.skills.model import Skill


def check(project: Project) -> Iterable[Finding]:
    yield from _in_another_plugin(project)
    yield from _with_a_similar_prefix(project)
    yield from _agents_called_as_skills(project)


def _in_another_plugin(project: Project) -> Iterator[Finding]:
    """Calls of `mail:sort`, where only another plugin has a skill `sort`, or the change took it out of `mail`."""
    catalog = project.catalog
    former_names = project.earlier.catalog.names if project.earlier else {}
    for target, references in project.graph.callers.items():
        for reference in references:
            prefix, _, name = reference.name.rpartition(":")
            if prefix not in catalog.plugin_names or reference.name in catalog.names:
                continue
            shipped = [shipment for copy in target.copies for shipment in copy.shipped]
            if not (shipped or reference.name in former_names) or _has_a_part_called(catalog, prefix, name, target):
                continue
            if is_a_call(catalog.snapshot.markdown(reference.path), reference):
                right_name = f"{shipped[0].plugin.name}:{name}" if shipped else name
                if f"{prefix}:{prefix}-{name}" in catalog.names:
                    right_name = f"{prefix}:{prefix}-{name}"
                message = (
                    f"mentions skill '{reference.name}', which that plugin does not have; did you mean '{right_name}'?"
                )
                yield missing_skill(catalog, "unknown-skill-mentioned", reference, message, reference.name)


def _has_a_part_called(catalog: Catalog, plugin_name: str, name: str, skill: Skill) -> bool:
    """Whether the plugin has a folder or a page of that name, such as a command, besides the skill."""
    roots = {plugin.root for plugin in catalog.plugins if plugin.name == plugin_name}
    files = (path for root in roots for path in catalog.snapshot.under(root) if catalog.owner(path) is not skill)
    return any(f"/{name}/" in path or path.endswith(f"/{name}.md") for path in files)


def _with_a_similar_prefix(project: Project) -> Iterator[Finding]:
    """Calls of `acme-mail:sort` in the plugin `mail`. An old one may be the name under which it is published."""
    catalog = project.catalog
    lookalikes = Lookalikes(project.graph)
    for call in project.graph.unresolved:
        plugin = _own_plugin_that_is_meant(catalog, call)
        if plugin is None or _may_mean_another_plugin(project, lookalikes, call):
            continue
        # A bare word may be plain English, but one with a colon is a name.
        as_a_name = replace(call, form="called") if call.form == "word" else call
        if is_a_call(catalog.snapshot.markdown(call.path), as_a_name):
            message = f"mentions skill '{call.name}', which is '{plugin.name}:{call.name.rpartition(':')[2]}'"
            found = missing_skill(catalog, "unknown-skill-mentioned", call, message, call.name)
            yield found if call.form == "tool" else note_if_old(project, found)


def _may_mean_another_plugin(project: Project, lookalikes: Lookalikes, call: Reference) -> bool:
    catalog = project.catalog
    prefix, _, name = call.name.rpartition(":")
    if catalog.is_external(call.name) or (call.caller and call.caller.name == name):
        return True
    if prefix in enabled_plugins(project.snapshot) or prefix in listed_or_needed_plugins(catalog):
        return True
    return lookalikes.is_from_elsewhere(call.name, [call]) or not lookalikes.without_excused(call.name, [call])


def _own_plugin_that_is_meant(catalog: Catalog, call: Reference) -> Plugin | None:
    """The caller's plugin, if it has the skill, and its name is a longer or shorter form of the prefix."""
    prefix, _, name = call.name.rpartition(":")
    if not prefix or prefix in catalog.plugin_names:
        return None
    words = set(prefix.split("-"))
    plugins = (each.plugin for skill in catalog.resolve(name) for copy in skill.copies for each in copy.shipped)
    for plugin in plugins:
        own_words = set(plugin.name.split("-"))
        if (words <= own_words or own_words <= words) and paths.within(call.path, plugin.root):
            return plugin
    return None


def _agents_called_as_skills(project: Project) -> Iterator[Finding]:
    """`Skill(courier)` and `/courier` start a skill or a command, and never an agent."""
    calls = [reference for reference in project.graph.unresolved if reference.form in ("tool", "slash")]
    if not calls:
        return
    commands = (path for path, kind in project.graph.surfaces.items() if kind == "command")
    names_of_commands = {paths.name(path).partition(".")[0] for path in commands}.union(BUNDLED, COMMANDS)
    agents = {file.frontmatter.text("name"): file for file in project.agent_files if file.kind is FileKind.AGENT}
    for call in calls:
        plugin, _, name = call.name.rpartition(":")
        is_ours = not plugin or plugin in project.catalog.plugin_names
        if not is_ours or name not in agents or name in names_of_commands or project.catalog.is_external(name):
            continue
        markdown = project.snapshot.markdown(call.path)
        may_warn_of_it = re.search(r"\bagent|\b(?:never|unknown skill)\b", passage(markdown, call.offset))
        if may_warn_of_it or is_disclaimed(*call.around(markdown)):
            continue
        if call.form == "tool":
            message = f"calls '{call.name}' with the Skill tool, but that is an agent; use the Agent tool"
            yield missing_skill(project.catalog, "unknown-skill-mentioned", call, message, call.name)
        elif agents[name].host is CLAUDE and _is_typed_for_claude(project, call):
            message = f"names the command /{call.name}, but that is an agent, which has no command"
            yield note_if_old(
                project, missing_skill(project.catalog, "unknown-skill-mentioned", call, message, call.name)
            )


def _is_typed_for_claude(project: Project, call: Reference) -> bool:
    """A name of one word, such as `/docs`, may as well be a folder or a route."""
    is_for_another_host = call.path.startswith(".") and not call.path.startswith(".claude")
    return "-" in call.name and not is_for_another_host and is_a_call(project.snapshot.markdown(call.path), call)
