"""Faults between skills: one name twice, mirrors that drifted, and a listing that does not fit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from skillvow.core.findings import Finding, finding
from skillvow.hosts.table import BY_FOLDER, CLAUDE, Host
from skillvow.project import Project
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill, SkillFile


def check(project: Project) -> Iterable[Finding]:
    for skill in project.catalog.skills:
        yield from drifted_mirrors(skill)
    yield from duplicate_names(project.catalog)
    yield from listing_overflows(project.catalog)


def duplicate_names(catalog: Catalog) -> Iterator[Finding]:
    claims: dict[tuple[str, str], list[tuple[Skill, SkillFile]]] = defaultdict(list)
    for skill in catalog.skills:
        for file in skill.files:
            copy = next(copy for copy in skill.copies if copy.file == file.path)
            holder = catalog.owner(file.folder) if file.folder else None
            if not file.advisory and (name := file.frontmatter.text("name")):
                claims[holder.folder if holder and holder.folder else copy.skills_dir, name].append((skill, file))
    for (_, name), claimants in claims.items():
        (_, first), *others = sorted(claimants, key=lambda claim: claim[0].name != name)
        for skill, file in others:
            message = f"claims the name '{name}', as {first.path} does"
            line = file.frontmatter.document.line("name")
            yield finding("duplicate-name", file.path, line, message, skill=skill.id, subject=name)


def drifted_mirrors(skill: Skill) -> Iterator[Finding]:
    loaded = [file for file in skill.files if not file.advisory and not file.error]
    for mirror in loaded[1:]:
        if mirror.body == (original := loaded[0]).body:
            continue
        last = 1
        for (ours, line), (theirs, _) in zip_longest(_comparable(mirror), _comparable(original), fillvalue=("", 0)):
            last = line or last
            if ours != theirs and _without_hosts(ours) != _without_hosts(theirs):
                yield finding("mirror-differs", mirror.path, last, f"differs from {original.path} here", skill=skill.id)
                break


def _comparable(file: SkillFile) -> Iterator[tuple[str, int]]:
    """The body's lines with their numbers, without spacing and comments."""
    first = file.markdown.text.count("\n", 0, file.frontmatter.body) + 1
    for number, line in enumerate(map(str.strip, file.body.split("\n")), first):
        if line and not (line.startswith("<!--") and line.endswith("-->")):
            yield line, number


def _without_hosts(line: str) -> str:
    """A mirror rightly names its own host."""
    for name in ("Claude Code", "CLAUDE.md", "AGENTS.md", "GEMINI.md", "Claude", "Codex", "Gemini", *BY_FOLDER):
        line = line.replace(name, "\0")
    return line


def listing_overflows(catalog: Catalog) -> Iterator[Finding]:
    """One finding per host, for its fullest shelf. Plugins are installed one by one, so each counts alone."""
    shelves: dict[Host, dict[str, dict[Skill, int]]] = defaultdict(lambda: defaultdict(dict))
    for skill in catalog.skills:
        size = len(skill.name) + len(skill.description)
        for copy in skill.copies:
            for host in (
                skill.files[0].hosts
                if copy.file and not copy.hosts and copy.file == copy.path == skill.path
                else copy.hosts
            ):
                unlisted = host is CLAUDE and (
                    skill.frontmatter.flag("disable-model-invocation") or "paths" in skill.frontmatter.data
                )
                if host.listing_budget and copy.file and not unlisted:
                    plugin = next((plugin.name for plugin, _ in copy.shipped if plugin.host is host), None)
                    shelves[host][f"plugin {plugin}" if plugin else copy.skills_dir][skill] = min(
                        size, host.description_limit
                    )
    for host, by_shelf in shelves.items():
        where, sizes = max(by_shelf.items(), key=lambda skills_dir: sum(skills_dir[1].values()))
        if (total := sum(sizes.values())) > (host.listing_budget or 0):
            longest = max(sizes, key=lambda skill: sizes[skill])
            message = (
                f"the {len(sizes)} skills of {where} need {total:,} characters, and {host.title} lists about "
                f"{host.listing_budget:,} by default, so some lose their description; this one is the longest"
            )
            line = longest.frontmatter.document.line("description")
            yield finding("listing-overflow", longest.source, line, message, subject=host.title)
