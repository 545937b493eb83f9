"""The files from which an agent or a person invokes skills, such as AGENTS.md or a Makefile."""

import re
from collections.abc import Iterator
from typing import Literal

from skillvow.core import globs, majordomus, paths
from skillvow.core.documents import mapping, strings
from skillvow.core.errors import SkillvowError
from skillvow.hosts.table import BY_FOLDER
from skillvow.hosts.usage import folders_copied_for_claude
from skillvow.references.paths import is_log
from skillvow.skills.catalog import Catalog
from skillvow.skills.discovery import is_fixture, is_translation, is_vendored
from skillvow.skills.manifests import declaration

SurfaceKind = Literal["instructions", "agent", "command", "recipe"]

_INSTRUCTION_FILES = frozenset(
    (
        "AGENTS.md",
        "AGENTS.override.md",
        "CLAUDE.md",
        "CLAUDE.local.md",
        "GEMINI.md",
        "copilot-instructions.md",
        ".cursorrules",
        ".windsurfrules",
        ".clinerules",
    )
)
_RECIPE_FILES = frozenset(
    ("justfile", "Justfile", ".justfile", "Makefile", "makefile", "GNUmakefile", ".gitlab-ci.yml")
)
_RECIPE_SUFFIXES = (".mk", ".just")
_TEXT_SUFFIXES = (".md", ".mdc", ".toml", ".yaml", ".yml", ".json", ".txt", ".tmpl", ".j2")
_HOST_FOLDERS = frozenset((*BY_FOLDER, ".agent", ".ai", ".majordomus", ".windsurf", ".roo", ".continue"))
_SUBFOLDER_KINDS: dict[str, SurfaceKind] = {
    "agents": "agent",
    "agent": "agent",
    "chatmodes": "agent",
    "commands": "command",
    "command": "command",
    "prompts": "command",
    "workflows": "command",
    "rules": "instructions",
    "profiles": "instructions",
    "providers": "instructions",
    "instructions": "instructions",
    "steering": "instructions",
    "output-styles": "instructions",
}
"""What a folder holds when it stands directly in a host's folder or in a plugin, as `.claude/agents` does."""
_TRANSLATIONS_FOLDER = r"(?:^|/)(?:docs?|i18n|locales?|translations?|[a-z]{2}[-_][A-Za-z]{2,4})/"
_NAME_IN_SCRIPT = r"\bname: *[\"']([\w-]+)"
_NAME_IN_FRONTMATTER = r"\A---\n(?:(?!---).*\n){0,20}?name: *[\"']?/?([\w:-]+)"
_IMPORT = r"@(?<![^\s(]@)([\w./-]*\w)"


def describes(path: str) -> bool:
    """Whether the file is a README or the like, which describes skills and invokes none."""
    return is_log(path) or paths.name(path).upper().startswith(("README", "HISTORY", "RELEASE-NOTES", "LICENSE"))


def find_surfaces(catalog: Catalog) -> dict[str, SurfaceKind]:
    """The kind of each surface, by its path behind any symlinks."""
    snapshot = catalog.snapshot
    configured = catalog.config.used.surfaces
    conventions = _Conventions(catalog)
    surfaces: dict[str, SurfaceKind] = {}
    for path in snapshot.files:
        kind = conventions.kind_of_file(path)
        if kind is None and configured and globs.covers(configured, path):
            kind = "instructions"
        if kind is None:
            continue
        real_path = snapshot.resolve(path)
        if not real_path or not snapshot.is_file(real_path):
            continue
        if kind == "command" or not _is_part_of_a_skill(catalog, real_path):
            surfaces.setdefault(real_path, kind)
    _add_imported_files(catalog, surfaces)
    return surfaces


def symlinked_agents_and_commands(catalog: Catalog) -> list[str]:
    """The symlinks that stand where a host looks for an agent, a command or a folder of them."""
    snapshot = catalog.snapshot
    if not snapshot.listing.links:
        return []
    conventions = _Conventions(catalog)
    links = (path for path in snapshot.files if path in snapshot.listing.links and path not in catalog.by_path)
    # A folder is told by what a file in it would be.
    return [link for link in links if conventions.kind_of_file(f"{link}/any.md") in ("agent", "command")]


class _Conventions:
    """Tells a surface by its name and its folder."""

    def __init__(self, catalog: Catalog) -> None:
        self._plugin_roots = {plugin.root for plugin in catalog.plugins}
        self._layout = catalog.snapshot.majordomus
        self._folder_kinds: dict[str, SurfaceKind | None] = {"": None}
        self._folder_kinds |= {name: _SUBFOLDER_KINDS[name] for name in folders_copied_for_claude(catalog.snapshot)}
        self._declared = dict(_declared_places(catalog))

    def kind_of_file(self, path: str) -> SurfaceKind | None:
        folder, _, name = path.rpartition("/")
        kind: SurfaceKind | None = None
        if name in _INSTRUCTION_FILES:
            kind = None if _is_translated_copy(path) else "instructions"
        elif name in _RECIPE_FILES or name.endswith(_RECIPE_SUFFIXES):
            kind = "recipe"
        elif self._layout and self._layout.holds_surface(path):
            kind = "command"
        elif self._layout and paths.within(path, majordomus.FOLDER):
            kind = None  # Only the manifest says what is a surface there.
        elif name.endswith(_TEXT_SUFFIXES):
            kind = self._declared.get(path) or self._kind_of_folder(folder)
        if kind is None or is_fixture(path) or is_vendored(path):
            return None
        # `commands/changelog.md` is the command /changelog.
        is_invoked_by_name = kind in ("agent", "command") and name.islower() and name != "readme.md"
        return None if describes(path) and not is_invoked_by_name else kind

    def _kind_of_folder(self, folder: str) -> SurfaceKind | None:
        if folder not in self._folder_kinds:
            self._folder_kinds[folder] = self._own_kind(folder) or self._kind_of_folder(paths.parent(folder))
        return self._folder_kinds[folder]

    def _own_kind(self, folder: str) -> SurfaceKind | None:
        if folder.endswith(".github/workflows"):
            return "recipe"
        parent, _, name = folder.rpartition("/")
        if parent in self._plugin_roots or paths.name(parent) in _HOST_FOLDERS or parent.endswith(".ai/repo"):
            return _SUBFOLDER_KINDS.get(name)
        return None


def _declared_places(catalog: Catalog) -> Iterator[tuple[str, SurfaceKind]]:
    """The agents and commands that a manifest lists, one by one or by their folder."""
    for plugin in catalog.plugins:
        declared = declaration(plugin)
        for key in ("agents", "commands"):
            places = {paths.join(plugin.root, written) for written in strings(declared.get(key))}
            for place in places - {plugin.root}:
                pages = (path for path in (place, *catalog.snapshot.under(place)) if path.endswith(".md"))
                yield from ((path, _SUBFOLDER_KINDS[key]) for path in pages if not _is_part_of_a_skill(catalog, path))


def _is_translated_copy(path: str) -> bool:
    return is_translation(path) and bool(re.search(_TRANSLATIONS_FOLDER, path))


def _is_part_of_a_skill(catalog: Catalog, path: str) -> bool:
    """Whether the file is in a skill's own folder. A skill at the root of the repository has none."""
    skill = catalog.owner(path)
    return skill is not None and skill.folder != "" and paths.within(path, skill.folder)


def _add_imported_files(catalog: Catalog, surfaces: dict[str, SurfaceKind]) -> None:
    """A file that instructions import, as in `@docs/style.md`, holds instructions too."""
    pending = [path for path, kind in surfaces.items() if kind == "instructions"]
    while pending:
        for imported in _imports(catalog, pending.pop()):
            if imported not in surfaces and imported not in catalog.by_path:
                surfaces[imported] = "instructions"
                pending.append(imported)


def _imports(catalog: Catalog, path: str) -> Iterator[str]:
    snapshot = catalog.snapshot
    try:
        markdown = snapshot.markdown(path)
    except SkillvowError:
        return
    for match in re.finditer(_IMPORT, markdown.text):
        for folder in (paths.parent(path), ""):
            target = snapshot.resolve(paths.join(folder, match[1]))
            if target and snapshot.is_file(target) and markdown.region(match.start()) == "prose":
                yield target
                break


def other_names(catalog: Catalog, surfaces: dict[str, SurfaceKind]) -> set[str]:
    """The names of the repository's own commands, agents and workflows. They are invoked like skills."""
    files = [path for path, kind in surfaces.items() if kind in ("agent", "command")]
    for base in {".claude", *(plugin.root for plugin in catalog.plugins)}:
        files += catalog.snapshot.under(paths.join(base, "workflows"))
        for folder in ("agents", "commands"):
            files += (path for path in catalog.snapshot.under(paths.join(base, folder)) if path.endswith(".md"))
    files += (path for path in catalog.snapshot.files if path.endswith(".agent.md"))
    names = {name for plugin in catalog.plugins for name in mapping(declaration(plugin).get("commands"))}
    for path in files:
        stem = paths.name(path).partition(".")[0]
        group = paths.name(paths.parent(path))
        names |= {stem, stem.rpartition(":")[2], f"{group}:{stem}", f"{group}-{stem}"}
        if path.endswith((".js", ".md")) and (declared := _declared_name(catalog, path)):
            names.add(declared)
    return names


def _declared_name(catalog: Catalog, path: str) -> str | None:
    """The name that a command, an agent or a workflow script gives itself, as in `name: "release"`."""
    try:
        text = catalog.snapshot.markdown(path).text
    except SkillvowError:
        return None
    match = re.search(_NAME_IN_SCRIPT if path.endswith(".js") else _NAME_IN_FRONTMATTER, text)
    return match[1] if match else None
