"""The files from which an agent or a person invokes skills."""

import contextlib
import re
from collections.abc import Iterator
from typing import Literal

from skillvow.core import globs, paths
from skillvow.core.errors import SkillvowError
from skillvow.hosts.table import BY_FOLDER
from skillvow.skills.catalog import Catalog
from skillvow.skills.discovery import is_fixture, is_translation, is_vendored

SurfaceKind = Literal["instructions", "agent", "command", "recipe"]

_INSTRUCTIONS = frozenset(
    ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", "copilot-instructions.md")
) | {".cursorrules", ".windsurfrules", ".clinerules"}
_RECIPES = frozenset(("justfile", "Justfile", ".justfile", "Makefile", "makefile", "GNUmakefile", ".gitlab-ci.yml"))
_HOST_FOLDERS = frozenset((*BY_FOLDER, ".agent", ".ai", ".majordomus", ".windsurf", ".roo", ".continue"))
_SECTIONS: dict[str, SurfaceKind] = {
    **dict.fromkeys(("agents", "agent", "chatmodes"), "agent"),
    **dict.fromkeys(("commands", "command", "prompts", "workflows"), "command"),
    **dict.fromkeys(("rules", "profiles", "providers", "instructions", "steering", "output-styles"), "instructions"),
}
_TRANSLATED = r"(?:^|/)(?:docs?|i18n|locales?|translations?|[a-z]{2}[-_][A-Za-z]{2,4})/"
_TEXT = (".md", ".mdc", ".toml", ".yaml", ".yml", ".json", ".txt", ".tmpl", ".j2")


def describes(path: str) -> bool:
    """Whether the file is a README or the like, which describes skills and invokes none."""
    return paths.name(path).upper().startswith(("README", "CHANGELOG", "HISTORY", "RELEASE-NOTES", "LICENSE"))


def find_surfaces(catalog: Catalog) -> dict[str, SurfaceKind]:
    snapshot, listed = catalog.snapshot, catalog.config.used.surfaces
    plugin_roots = {plugin.root for plugin in catalog.plugins}
    sections: dict[str, SurfaceKind | None] = {"": None}

    def section(folder: str) -> SurfaceKind | None:
        if folder not in sections:
            above = paths.parent(folder)
            hosted = above in plugin_roots or paths.name(above) in _HOST_FOLDERS or above.endswith(".ai/repo")
            kind = _SECTIONS.get(paths.name(folder)) if hosted else None
            sections[folder] = "recipe" if folder.endswith(".github/workflows") else kind or section(above)
        return sections[folder]

    found: dict[str, SurfaceKind] = {}
    for path in snapshot.files:
        folder, _, name = path.rpartition("/")
        kind = section(folder) if name.endswith(_TEXT) else None
        if name in _INSTRUCTIONS:
            kind = None if is_translation(path) and re.search(_TRANSLATED, path) else "instructions"
        elif name in _RECIPES or name.endswith((".mk", ".just")):
            kind = "recipe"
        if kind and (describes(path) or is_fixture(path) or is_vendored(path)):
            kind = None
        if not kind and listed and globs.covers(listed, path):
            kind = "instructions"
        if kind and (real := snapshot.resolve(path)) and snapshot.is_file(real):
            owner = catalog.owner(real)
            if owner is None or not owner.folder or not paths.within(real, owner.folder) or kind == "command":
                found.setdefault(real, kind)
    todo = [path for path, kind in found.items() if kind == "instructions"]
    while todo:
        for imported in _imports(catalog, todo.pop()):
            if imported not in found and imported not in catalog.by_path:
                found[imported] = "instructions"
                todo.append(imported)
    return found


def _imports(catalog: Catalog, path: str) -> Iterator[str]:
    snapshot = catalog.snapshot
    try:
        markdown = snapshot.markdown(path)
    except SkillvowError:
        return
    for match in re.finditer(r"@(?<![^\s(]@)([\w./-]*\w)", markdown.text):
        for start in (paths.parent(path), ""):
            target = snapshot.resolve(paths.join(start, match[1]))
            if target and snapshot.is_file(target) and markdown.region(match.start()) == "prose":
                yield target
                break


def other_names(catalog: Catalog, surfaces: dict[str, SurfaceKind]) -> set[str]:
    """The names of the repository's own commands and agents, which are invoked like skills and are none."""
    own = [path for path, kind in surfaces.items() if kind in ("agent", "command")]
    for base in {".claude", *(plugin.root for plugin in catalog.plugins)}:
        own += catalog.snapshot.under(paths.join(base, "workflows"))
    names = set()
    for path in own:
        stem, group = paths.name(path).partition(".")[0], paths.name(paths.parent(path))
        names |= {stem, f"{group}:{stem}", f"{group}-{stem}"}
        if path.endswith(".js"):  # a workflow script names itself
            with contextlib.suppress(SkillvowError):
                names.update(re.findall(r"\bname: *[\"']([\w-]+)", catalog.snapshot.markdown(path).text)[:1])
    return names
