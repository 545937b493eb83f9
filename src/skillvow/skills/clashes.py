"""Faults between skills: one name twice, mirrors that drifted, and a listing that does not fit."""

import re
from collections import defaultdict
from collections.abc import Iterator

from skillvow.core.findings import Finding, finding
from skillvow.skills.catalog import Catalog
from skillvow.skills.hosts import BY_FOLDER, CLAUDE, Host
from skillvow.skills.model import Skill, SkillFile


def duplicate_names(catalog: Catalog) -> Iterator[Finding]:
    claims: dict[tuple[str, str], list[tuple[Skill, SkillFile]]] = defaultdict(list)
    for skill in catalog.skills:
        for file in skill.files:
            copy = next(copy for copy in skill.copies if copy.file == file.path)
            holder = catalog.owner(file.folder) if file.folder else None
            if not file.advisory and (name := file.front.text("name")):
                claims[holder.folder if holder and holder.folder else copy.shelf, name].append((skill, file))
    for (_, name), claimants in claims.items():
        (_, first), *others = sorted(claimants, key=lambda claim: claim[0].name != name)
        for skill, file in others:
            message = f"claims the name '{name}', as {first.path} does"
            line = file.front.document.line("name")
            yield finding("duplicate-name", file.path, line, message, skill=skill.id, subject=name)


def drifted_mirrors(skill: Skill) -> Iterator[Finding]:
    loaded = [file for file in skill.files if not file.advisory and not file.error]
    for mirror in loaded[1:]:
        if mirror.body == (original := loaded[0]).body:
            continue
        ours, theirs = _comparable(mirror), _comparable(original)
        if [words for words, _ in ours] != [words for words, _ in theirs]:
            line = next((n for (a, n), (b, _) in zip(ours, theirs, strict=False) if a != b), ours[-1][1] if ours else 1)
            yield finding("mirror-differs", mirror.path, line, f"differs from {original.path} here", skill=skill.id)


def _comparable(file: SkillFile) -> list[tuple[str, int]]:
    """The body's lines with their numbers, without spacing or the host's own names, which a mirror rightly changes."""
    body = file.body
    for name in ("Claude Code", "CLAUDE.md", "AGENTS.md", "GEMINI.md", "Claude", "Codex", "Gemini", *BY_FOLDER):
        body = body.replace(name, "\0")
    first = file.markdown.text.count("\n", 0, file.front.body) + 1
    lines = enumerate(map(str.strip, body.split("\n")), first)
    return [(line, number) for number, line in lines if line and not re.fullmatch("<!--.*-->", line)]


def listing_overflows(catalog: Catalog) -> Iterator[Finding]:
    """One finding per host, for its fullest shelf. Plugins are installed one by one, so each counts alone."""
    shelves: dict[Host, dict[str, dict[Skill, int]]] = defaultdict(lambda: defaultdict(dict))
    for skill in catalog.skills:
        size = len(skill.name) + len(skill.description)
        for copy in skill.copies:
            for host in copy.hosts:
                unlisted = host is CLAUDE and (
                    skill.front.flag("disable-model-invocation") or "paths" in skill.front.data
                )
                if host.listing_budget and copy.file and not unlisted:
                    plugin = next((plugin.name for plugin, _ in copy.shipped if plugin.host is host), None)
                    shelves[host][f"plugin {plugin}" if plugin else copy.shelf][skill] = min(
                        size, host.description_limit
                    )
    for host, by_shelf in shelves.items():
        where, sizes = max(by_shelf.items(), key=lambda shelf: sum(shelf[1].values()))
        if (total := sum(sizes.values())) > (host.listing_budget or 0):
            longest = max(sizes, key=lambda skill: sizes[skill])
            message = (
                f"the {len(sizes)} skills of {where} need {total:,} characters, and {host.title} lists about "
                f"{host.listing_budget:,} by default, so some lose their description; this one is the longest"
            )
            line = longest.front.document.line("description")
            yield finding("listing-overflow", longest.source, line, message, subject=host.title)
