"""A `/command` that is meant as one of the repository's own, and that it does not have."""

import re
from collections import defaultdict
from collections.abc import Iterable

from skillvow.checks.command_spellings import Correction, command_name, misspellings
from skillvow.core import paths
from skillvow.core.findings import Cause, Finding, finding
from skillvow.core.markdown import Markdown, Region
from skillvow.core.text import did_you_mean, nearest
from skillvow.hosts.agents import FileKind
from skillvow.hosts.table import BUNDLED, COMMANDS
from skillvow.project import Project
from skillvow.references import wording
from skillvow.references.context import ReferenceContext
from skillvow.references.graph import Reference
from skillvow.references.intent import Intent
from skillvow.references.lookalikes import Lookalikes
from skillvow.references.lost_parts import LostParts
from skillvow.references.ownership import Ownership
from skillvow.references.surfaces import other_names

_MIN_SIMILARITY = 0.8


def check(project: Project) -> Iterable[Finding]:
    command_files = [file for file in project.agent_files if file.kind is FileKind.COMMAND]
    lost = LostParts(project.catalog, project.past, "commands")
    misspelt = misspellings(project, command_files)
    if not (command_files or lost.files or misspelt):
        return
    commands = set(map(command_name, command_files))
    known = {*other_names(project.catalog, project.graph.surfaces), *commands, *BUNDLED, *COMMANDS}
    known.update(file.frontmatter.text("name") for file in command_files)
    known.update(project.catalog.plugin_names)
    if project.earlier:
        known.update(project.earlier.catalog.names)  # A skill that is gone has its own finding.

    by_name: dict[str, list[Reference]] = defaultdict(list)
    for reference in project.graph.unresolved:
        by_name[reference.name].append(reference)
    loaded = {file.path for file in project.loaded_files}
    context = ReferenceContext(project.graph)

    def is_meant(call: Reference) -> bool:
        if context.is_called_a_predecessor(call):
            return False
        if _is_left_behind(project, lost, call):
            return True
        is_misspelt = call.name in misspelt
        if is_misspelt and not paths.within(call.path, misspelt[call.name].folder):
            return False
        if not commands and not is_misspelt:
            return False
        return _means_own_command(project, call, commands, is_misspelt=is_misspelt)

    calls_by_name = {}
    for name, references in by_name.items():
        calls = [reference for reference in references if reference.form == "slash" and reference.path in loaded]
        if calls and (_has_a_wrong_prefix(name, misspelt) or not _is_excused(project, name, known)):
            calls_by_name[name] = list(filter(is_meant, calls))
    if not any(calls_by_name.values()):
        return
    intent = Intent(project.graph, Ownership(project.graph, project.past))
    lookalikes = Lookalikes(project.graph)
    for name, calls in calls_by_name.items():
        if not calls or intent.meant(name, by_name[name], was_a_skill=False):
            continue  # If the name is meant as a skill, it is reported as one.
        if not lookalikes.is_from_elsewhere(name, by_name[name]):
            yield from (_unknown(project, call, commands, misspelt) for call in lookalikes.without_excused(name, calls))


def _unknown(project: Project, call: Reference, commands: set[str], misspelt: dict[str, Correction]) -> Finding:
    name = call.name
    if name in misspelt:
        hint = f"; did you mean /{misspelt[name].name}?"
    else:
        hint = did_you_mean(name.rpartition(":")[2], commands, _MIN_SIMILARITY)
    message = f"names the command /{name}, which does not exist{hint}"
    cause = Cause("plugin-prefix", name.partition(":")[0]) if _has_a_wrong_prefix(name, misspelt) else None
    line = project.snapshot.markdown(call.path).line(call.offset)
    skill = call.caller.id if call.caller else None
    return finding("unknown-agent", call.path, line, message, skill=skill, subject=name, cause=cause)


def _has_a_wrong_prefix(name: str, misspelt: dict[str, Correction]) -> bool:
    """The other kind of misspelling has a hyphen in place of its colon."""
    return ":" in name and name in misspelt


def _is_excused(project: Project, name: str, known: set[str]) -> bool:
    plugin, _, bare_name = name.rpartition(":")
    if not known.isdisjoint((name, bare_name)) or wording.is_placeholder(name) or project.catalog.is_external(name):
        return True
    return bool(plugin) and plugin not in project.catalog.plugin_names


def _is_left_behind(project: Project, lost: LostParts, call: Reference) -> bool:
    name = call.name.rpartition(":")[2]
    if name not in lost.files:
        return False
    before, after = call.around(project.snapshot.markdown(call.path))
    stands_out = "-" in name or ":" in call.name or before.endswith("`/")
    if not stands_out or wording.is_disclaimed(before, after) or wording.speaks_of_routes(before, after):
        return False
    if re.search(r"template\S*\.md|templates/", before + after):
        return False  # a skill makes the command from that template, in its user's project
    return lost.is_left_behind(name, call.path, call.offset)


def _means_own_command(project: Project, call: Reference, commands: set[str], *, is_misspelt: bool) -> bool:
    markdown = project.snapshot.markdown(call.path)
    before, after = call.around(markdown)
    if wording.runs_into_the_next_word(call.name):
        return False
    if not _is_written_as_a_command(call.name, markdown.region(call.offset), before, commands, is_misspelt=is_misspelt):
        return False
    if wording.is_disclaimed(before, after) or wording.speaks_of_routes(before, after):
        return False
    if wording.denies_a_series(markdown.text, call.offset):
        return False
    if ":" in call.name or is_misspelt:
        return True
    is_called = wording.says_to_use(before) or wording.says_to_run(before)
    if "-" not in call.name or not (is_called or wording.opens_an_item(before.removesuffix("/"))):
        return False
    if nearest(call.name, commands, _MIN_SIMILARITY):
        return True
    return is_called and _is_listed_with_commands(markdown, markdown.line(call.offset), commands)


def _is_written_as_a_command(name: str, region: Region, before: str, commands: set[str], *, is_misspelt: bool) -> bool:
    """Outside a code span it needs a plugin's prefix, and must nearly be a command, follow a verb or open a line of a block."""
    if region == "span":
        return before.endswith("`/")
    if ":" not in name:
        return False
    if is_misspelt or nearest(name.rpartition(":")[2], commands, _MIN_SIMILARITY) is not None:
        return region != "comment"
    if region == "prose":
        return wording.says_to_use_or_run(before)
    return region == "block" and before.strip() == "/"


def _is_listed_with_commands(markdown: Markdown, line: int, commands: set[str]) -> bool:
    """Whether the line above or below names a command that the repository has."""
    neighbours = markdown.text.split("\n")[max(line - 2, 0) : line + 1]
    return not commands.isdisjoint(re.findall(r"`/([\w-]+)[` ]", "\n".join(neighbours)))
