"""Skills that a repository uses, but that are written elsewhere."""

from collections.abc import Sequence
from contextlib import suppress

from skillvow.core import paths
from skillvow.core.documents import as_list, mapping, strings
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.core.worktree import walk
from skillvow.skills.model import SKILL, Skill


def locked_names(snapshot: Snapshot, skills: Sequence[Skill]) -> set[str]:
    """The skills that an installer fetches. Teams often commit its lock file and ignore the folders."""
    by_apm = _locked_by_apm(snapshot) | (_wanted_by_apm(snapshot) - {skill.name for skill in skills})
    return _locked_by_skills(snapshot, skills) | _locked_by_dotagents(snapshot) | by_apm


def _locked_by_dotagents(snapshot: Snapshot) -> set[str]:
    if not snapshot.is_file("agents.lock"):
        return set()
    import tomllib

    try:
        entries = mapping(tomllib.loads(snapshot.text("agents.lock")).get("skills"))
    except (SkillvowError, ValueError, RecursionError):
        return set()
    return {name for name, entry in entries.items() if not str(mapping(entry).get("source")).startswith("path:")}


def _locked_by_apm(snapshot: Snapshot) -> set[str]:
    try:
        dependencies = as_list(mapping(snapshot.document("apm.lock.yaml").data).get("dependencies"))
    except SkillvowError:
        return set()
    fetched = (each for each in map(mapping, dependencies) if each.get("resolved_commit"))
    files = (path for each in fetched for path in strings(each.get("deployed_files")))
    return {paths.name(path.rstrip("/")) for path in files if paths.name(paths.parent(path.rstrip("/"))) == "skills"}


def _wanted_by_apm(snapshot: Snapshot) -> set[str]:
    """The last part of each dependency such as `acme/skills/charts#v1`."""
    names = set()
    for path in snapshot.named("apm.yml"):
        with suppress(SkillvowError):
            dependencies = mapping(mapping(snapshot.document(path).data).get("dependencies"))
            names |= {paths.name(each.partition("#")[0]) for each in strings(dependencies.get("apm"))}
    return names


def _locked_by_skills(snapshot: Snapshot, skills: Sequence[Skill]) -> set[str]:
    subprojects = {skill.source.partition("/.")[0] for skill in skills if "/." in skill.source}
    entries: dict[str, dict[str, object]] = {}
    for folder in (*sorted(subprojects), ""):
        try:
            lock = mapping(snapshot.document(paths.join(folder, "skills-lock.json"), repeats=True).data)
        except SkillvowError:
            continue
        entries |= {name: mapping(entry) for name, entry in mapping(lock.get("skills")).items()}
    sources = {name: str(entry.get("source")) for name, entry in entries.items()}
    # A repository may install from itself. The source of a skill that is written here is therefore not external.
    written_here = [skill.name for skill in skills if "/." not in f"/{skill.source}"]
    own_sources = {sources[name] for name in written_here if name in sources}
    fetched = [name for name, entry in entries.items() if entry.get("sourceType") != "local"]
    return {name for name in fetched if sources[name] not in own_sources}


def enabled_plugins(snapshot: Snapshot) -> set[str]:
    """The plugins that the project's settings turn on. A plugin's main skill often has its name."""
    names = set()
    for path in (".claude/settings.json", ".github/copilot/settings.json"):
        try:
            settings = mapping(snapshot.document(path, repeats=True).data)
        except SkillvowError:
            continue
        plugins = mapping(settings.get("enabledPlugins"))
        names |= {plugin.partition("@")[0] for plugin, is_enabled in plugins.items() if is_enabled}
    return names


def submodule_names(snapshot: Snapshot) -> set[str]:
    """The skills in the submodules that are checked out. A submodule that lies among skills counts as one too."""
    if not snapshot.listing.submodules:
        return set()
    names = set()
    groups = {paths.parent(paths.parent(path)) for path in snapshot.named(SKILL)}
    for submodule in snapshot.listing.submodules:
        if paths.parent(submodule) in groups:
            names.add(paths.name(submodule))
        for path in walk(f"{snapshot.root}/{submodule}"):
            if paths.name(path) == SKILL:
                names.add(paths.name(paths.parent(f"{submodule}/{path}")))
    return names
