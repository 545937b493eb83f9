"""What a host makes of all its skills together. `loading` says what it does with each alone."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.core.text import count, storable
from skillvow.hosts.table import HOSTS, OBSERVED_HOSTS
from skillvow.skills.catalog import Catalog
from skillvow.skills.entry_size import entry_size
from skillvow.skills.loading import loading
from skillvow.visibility.candidates import Candidates, FoundSkill
from skillvow.visibility.model import HostListing, HostSkill, ListResult, UnseenSkill
from skillvow.visibility.settings import SettingsReader
from skillvow.visibility.setup import Restriction
from skillvow.visibility.setups import HOST_RULES


def list_hosts(catalog: Catalog, host_names: Iterable[str] | None = None, *, home: str | None = None) -> ListResult:
    """With `home`, personal folders and installed plugins count too."""
    reader = SettingsReader(catalog.snapshot.root, home)
    for error in catalog.errors:
        reader.note(error.path or "", error.message, error.line)
    listings = [_Lister(catalog, name, reader).listing() for name in host_names or _default_hosts(catalog)]
    seen = {row.id for listing in listings for row in listing.skills if row.source == "project"}
    seen |= {row.id.partition(":")[2] for listing in listings for row in listing.skills if row.source == "plugin"}
    skills = (UnseenSkill(storable(skill.id), storable(skill.path)) for skill in catalog.skills)
    return ListResult(listings, [skill for skill in skills if skill.id not in seen], reader.unread)


def _default_hosts(catalog: Catalog) -> list[str]:
    """Other hosts are listed where the project has their folder or a plugin for them, or its config names them."""
    used = {*OBSERVED_HOSTS, *catalog.config.hosts}
    used |= {name for name, host in HOSTS.items() if catalog.snapshot.is_folder(host.project_dirs[0])}
    used |= {name for name in HOST_RULES if any(plugin.host is HOSTS[name] for plugin in catalog.plugins)}
    return [name for name in HOST_RULES if name in used]


class _Lister:
    def __init__(self, catalog: Catalog, host_name: str, reader: SettingsReader) -> None:
        self._host_name = host_name
        self._host = HOSTS[host_name]
        self._rules = HOST_RULES[host_name]
        self._setup = self._rules.read_setup(reader)
        self._budget = self._setup.budget or self._host.listing_budget
        self._candidates = Candidates(catalog, host_name, self._setup, reader)

    def listing(self) -> HostListing:
        groups: dict[str | None, list[HostSkill]] = defaultdict(list)
        for row in self._without_namesakes():
            # The project's own plugins are installed one by one, so each has the budget to itself.
            groups[row.plugin if row.source == "project" else None].append(row)
        rows = [row for group in groups.values() for row in self._within_budget(group)]
        return HostListing(
            host=self._host_name,
            budget=self._budget,
            characters=sum(row.characters for row in rows),
            skills=sorted(rows, key=lambda row: row.id),
            remarks=list(self._remarks(groups)),
        )

    def _without_namesakes(self) -> Iterator[HostSkill]:
        """A skill that the host finds twice is given once. Another skill of a taken name is shadowed."""
        winners: dict[str, FoundSkill] = {}
        seen = set()
        for candidate in self._candidates.strongest_first():
            row = self._alone(candidate)
            content = os.path.realpath(candidate.file) if self._rules.keeps_namesakes else _text(candidate)
            identity = (row.id, row.source, row.name, row.why, content)
            if identity in seen:
                continue
            seen.add(identity)
            winner = winners.setdefault(row.name, candidate) if row.loaded else candidate
            if winner is candidate or self._rules.keeps_namesakes:
                yield row
            elif self._rules.winner_varies:
                yield _not_loaded(row, f"is shadowed by {winner.path} on most runs, and wins on others")
            else:
                yield _not_loaded(row, f"is shadowed by {winner.path}")

    def _alone(self, candidate: FoundSkill) -> HostSkill:
        answer = loading(candidate.skill, self._host, candidate.copy)
        file = candidate.skill.file_of(candidate.copy)
        name = self._name(candidate)
        row = HostSkill(
            id=candidate.id,
            path=candidate.path,
            source=candidate.source,
            loaded=answer.loaded,
            listed=answer.listed,
            why=answer.why and storable(answer.why),
            characters=entry_size(name, file.frontmatter, self._host) if file and answer.listed else 0,
            name=name,
            plugin=candidate.plugin,
        )
        if not row.loaded:
            return row
        if candidate.why_off:
            return _not_loaded(row, candidate.why_off)
        override = self._setup.override(name, candidate.file)
        if override is None:
            return row
        if override.restriction is Restriction.OFF:
            return _not_loaded(row, override.why)
        if not row.listed:
            return row
        characters = len(name) if override.restriction is Restriction.NAME_ONLY else 0
        return replace(row, listed=False, why=override.why, characters=characters)

    def _name(self, candidate: FoundSkill) -> str:
        name = candidate.copy.name
        file = candidate.skill.file_of(candidate.copy)
        if file and not self._rules.names_by_folder:
            name = file.frontmatter.text("name") or name
        if candidate.plugin and self._rules.prefixes_plugins:
            name = f"{candidate.plugin}:{name}"
        return storable(name)

    def _within_budget(self, rows: list[HostSkill]) -> Iterator[HostSkill]:
        """Every name stays. Each description, in order, stays if there is room left for it."""
        room = self._host.listing_room(self._budget)
        if room is None or not self._host.bundled_characters:
            yield from rows
            return
        room -= sum(len(row.name) for row in rows if row.characters)
        why = f"is over the budget of {self._budget:,} characters, so the model is shown only its name"
        for row in rows:
            needed = row.characters - len(row.name)
            if not row.listed:
                yield row
            elif needed <= room:
                room -= needed
                yield row
            else:
                yield replace(row, listed=False, why=why, characters=len(row.name))

    def _remarks(self, groups: dict[str | None, list[HostSkill]]) -> Iterator[str]:
        loaded = {plugin for plugin, rows in groups.items() if any(row.loaded for row in rows)}
        if plugins := loaded - {None}:
            yield f"this counts {count(len(plugins), 'plugin')} of the project as installed; --user shows what is"
        if loaded and self._rules.remark:
            yield self._rules.remark
        largest = max((sum(row.characters for row in rows) for rows in groups.values()), default=0)
        if self._budget and not self._host.bundled_characters and largest > self._budget:
            yield f"the listing is over the budget, so {self._host.title} shortens descriptions"


def _not_loaded(row: HostSkill, why: str) -> HostSkill:
    return replace(row, loaded=False, listed=False, why=why, characters=0)


def _text(candidate: FoundSkill) -> str | None:
    file = candidate.skill.file_of(candidate.copy)
    return file.markdown.text if file else None
