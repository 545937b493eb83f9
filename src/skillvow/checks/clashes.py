"""Faults between skills: one name twice, and a listing that does not fit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from skillvow.checks.age import note_if_old
from skillvow.checks.exemptions import Exemptions
from skillvow.core import paths
from skillvow.core.findings import Finding, finding
from skillvow.hosts.behaviour import Effect
from skillvow.hosts.table import Host
from skillvow.project import Project
from skillvow.references.paths import skill_folder
from skillvow.skills.catalog import Catalog
from skillvow.skills.entry_size import entry_size
from skillvow.skills.loading import loading
from skillvow.skills.model import PathFaultKind, Skill, SkillCopy, SkillFile

_EntrySizes = dict[Skill, int]
"""The characters that each skill takes in a host's listing."""


class _Namesake(Struct, frozen=True):
    skill: Skill
    file: SkillFile


def check(project: Project) -> Iterable[Finding]:
    yield from _duplicate_names(project)
    yield from _listing_overflows(project.catalog)


def _duplicate_names(project: Project) -> Iterator[Finding]:
    catalog = project.catalog
    exemptions = Exemptions(catalog)
    by_folder_and_name: dict[tuple[str, str], list[_Namesake]] = defaultdict(list)
    for skill in catalog.skills:
        for file in skill.files:
            name = file.frontmatter.text("name")
            if name and not file.advisory and not exemptions.is_archived(file.path):
                by_folder_and_name[_name_space(catalog, skill, file), name].append(_Namesake(skill, file))
    for (_, name), namesakes in by_folder_and_name.items():
        # The skill whose folder has the name keeps it.
        first, *others = sorted(namesakes, key=lambda namesake: namesake.skill.name != name)
        for other in others:
            message = f"claims the name '{name}', as {first.file.path} does"
            line = other.file.frontmatter.document.line("name")
            found = finding("duplicate-name", other.file.path, line, message, skill=other.skill.id, subject=name)
            is_an_alias = first.skill.name == name and other.file.markdown.text == first.file.markdown.text
            yield note_if_old(project, found) if is_an_alias else found


def _name_space(catalog: Catalog, skill: Skill, file: SkillFile) -> str:
    """The folder in which the file's name must be unique: that of the skill above it, its host's, or its group."""
    parent_skill = catalog.owner(file.folder) if file.folder else None
    if parent_skill and parent_skill.folder:
        return skill_folder(parent_skill, file.folder) or parent_skill.folder
    copy = skill.first_copy_of(file)
    if copy.has_host:
        return copy.skills_dir
    if copy.fault and copy.fault.kind is PathFaultKind.TOO_DEEP:
        return paths.parent(file.folder)  # no host loads it beside a namesake in another group
    return copy.skills_dir if copy.fault or file.hosts else paths.parent(file.folder)


def _listing_overflows(catalog: Catalog) -> Iterator[Finding]:
    """At most one finding per host, for its largest listing."""
    for host, listings in _listings(catalog).items():
        source = max(listings, key=lambda source: sum(listings[source].values()))
        sizes = listings[source]
        total = sum(sizes.values())
        room = host.listing_room()
        if room is not None and total > room:
            beside = " beside its own skills" if host.bundled_characters else ""
            longest = max(sizes, key=lambda skill: sizes[skill])
            message = (
                f"the {len(sizes)} skills of {source} need {total:,} characters, and {host.title} lists about "
                f"{room:,} by default{beside}, so some lose their description; this one is the longest"
            )
            line = longest.frontmatter.document.line("description")
            found = finding("listing-overflow", longest.source, line, message, subject=host.title)
            yield replace(found, level="note") if host.may_omit_descriptions else found


def _listings(catalog: Catalog) -> dict[Host, dict[str, _EntrySizes]]:
    """For each host with a budget, the skills of each folder and plugin."""
    listings: dict[Host, dict[str, _EntrySizes]] = defaultdict(lambda: defaultdict(dict))
    for skill in catalog.skills:
        for copy in skill.copies:
            for host in _listing_hosts(skill, copy):
                if not host.listing_budget or _is_hidden(skill, host, copy):
                    continue
                listings[host][_listing_source(copy, host)][skill] = entry_size(skill.name, skill.frontmatter, host)
    return listings


def _listing_hosts(skill: Skill, copy: SkillCopy) -> tuple[Host, ...]:
    """A main copy outside any host's folder counts for the hosts that link to it, and those that the config names."""
    if not copy.file:
        return ()
    if not copy.hosts and copy.file == copy.path == skill.path:
        return skill.files[0].hosts
    return copy.hosts


def _is_hidden(skill: Skill, host: Host, copy: SkillCopy) -> bool:
    """Whether a setting keeps the copy out of the listing. A skill that the host drops still counts."""
    return Effect.HIDES in loading(skill, host, copy).effects.values()


def _listing_source(copy: SkillCopy, host: Host) -> str:
    """Plugins are installed one by one, so each counts alone."""
    plugin_names = [shipment.plugin.name for shipment in copy.shipped if shipment.plugin.host is host]
    if plugin_names and plugin_names[0]:
        return f"plugin {plugin_names[0]}"
    return copy.skills_dir
