"""Plugins, and the skills that their manifests ship."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, as_list, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.hosts.table import CLAUDE, HOSTS, Host

_MANIFEST_NAMES = ("plugin.json", "marketplace.json", "gemini-extension.json")
_MANIFEST_FOLDERS = {".agents/plugins": HOSTS["codex"], ".github/plugin": HOSTS["copilot"]}
"""Where hosts keep manifests, besides `.<host>-plugin`."""
CODEX = HOSTS["codex"]


class Manifest(Struct, frozen=True):
    document: Document
    root: str
    """The folder that it describes."""
    host: Host | None
    is_readable: bool

    @property
    def is_marketplace(self) -> bool:
        return _is_marketplace(self.document.path)


class ManifestEntry(Struct, frozen=True):
    """One skill's folder, or a folder of skills, that a manifest ships."""

    folder: str | None
    """None when the folder does not exist."""
    written: str
    where: KeyPath
    found_elsewhere: str | None = None
    """The folder that was probably meant, when the path is written from a folder where the host does not start."""

    @property
    def is_listed(self) -> bool:
        """False for a folder that the host reads by default. Such an entry has the place of the plugin's name."""
        return self.where[-1] != "name"


class Plugin(Struct, frozen=True):
    name: str
    root: str
    host: Host | None
    manifest: Document
    entries: tuple[ManifestEntry, ...]


class Shipment(NamedTuple):
    """A plugin that ships a skill, and the entry of its manifest that does."""

    plugin: Plugin
    entry: ManifestEntry


class _ManifestOwner(Struct, frozen=True):
    """The folder that a manifest describes, and the host that reads it."""

    root: str
    host: Host | None


def read_manifests(snapshot: Snapshot, files: list[str]) -> tuple[list[Manifest], list[SkillvowError]]:
    """The manifests among these files, and an error for each that does not parse.

    Plugins' own manifests come before marketplaces, and Claude Code's before those of other hosts.
    """
    manifests = []
    errors = []
    for path in sorted(files, key=lambda path: (_is_marketplace(path), ".claude-" not in path)):
        owner = _owner(snapshot, path)
        if owner is None:
            continue
        try:
            document = snapshot.document(_behind_a_linked_folder(snapshot, path), repeats=True)
            manifests.append(Manifest(document, owner.root, owner.host, is_readable=True))
        except SkillvowError as error:
            errors.append(error)
            manifests.append(Manifest(Document({}, path), owner.root, owner.host, is_readable=False))
    sources = {folder for each in manifests if each.is_marketplace for folder in source_folders(each).values()}
    return [each for each in manifests if not _lies_in_a_source(snapshot, each, sources)], errors


def _lies_in_a_source(snapshot: Snapshot, manifest: Manifest, sources: set[str]) -> bool:
    """Whether a marketplace takes `.claude-plugin/` itself for the plugin, so that no install reads its plugin.json."""
    folder = paths.parent(manifest.document.path)
    if manifest.is_marketplace or manifest.host is not CLAUDE or folder not in sources or manifest.root in sources:
        return False
    return any(snapshot.is_folder(f"{folder}/{part}") for part in ("skills", "commands", "agents"))


def manifest_files(snapshot: Snapshot) -> list[str]:
    """Also those that a host finds through a symlink, such as `.claude-plugin` to a folder for all hosts."""
    linked_folders = linked_manifest_folders(snapshot)
    files = list(snapshot.named(*_MANIFEST_NAMES))
    for path in (paths.join(folder, name) for folder in linked_folders for name in _MANIFEST_NAMES):
        real = snapshot.resolve(path)
        if real is None or real not in files:
            continue
        if paths.name(paths.parent(real)) != paths.name(paths.parent(path)):
            files.append(path)
        elif _is_read_through_the_link(path, real):
            files[files.index(real)] = path
    return files


def _is_read_through_the_link(linked: str, real: str) -> bool:
    """Where two places share one folder, the higher is the marketplace's and the lower is its plugin's."""
    is_higher = linked.count("/") < real.count("/")
    return is_higher if _is_marketplace(linked) else not is_higher


def linked_manifest_folders(snapshot: Snapshot) -> list[str]:
    return [link for link in snapshot.listing.links if _is_a_hosts_folder(paths.name(link))]


def _behind_a_linked_folder(snapshot: Snapshot, path: str) -> str:
    """A finding needs a path that git has."""
    return (snapshot.resolve(path) or path) if paths.parent(path) in snapshot.listing.links else path


def _is_a_hosts_folder(name: str) -> bool:
    return name.startswith(".") and name.endswith("-plugin")


def read_plugins(snapshot: Snapshot, manifests: list[Manifest]) -> list[Plugin]:
    plugins: list[Plugin] = []
    for manifest in manifests:
        if manifest.is_marketplace:
            plugins += _marketplace_plugins(snapshot, manifest)
        else:
            plugins.append(_plugin(snapshot, manifest, mapping(manifest.document.data), (), manifest.root))
    return plugins


def _is_marketplace(path: str) -> bool:
    return path.endswith("marketplace.json")


def _owner(snapshot: Snapshot, path: str) -> _ManifestOwner | None:
    """None for another tool's file of the same name."""
    folder = paths.parent(path)
    name = paths.name(folder)
    if path.endswith("gemini-extension.json"):
        return _ManifestOwner(folder, HOSTS["gemini"])
    if _is_a_hosts_folder(name):
        return _ManifestOwner(paths.parent(folder), HOSTS.get(name[1:].removesuffix("-plugin")))
    for manifest_folder, host in _MANIFEST_FOLDERS.items():
        if f"/{folder}".endswith(f"/{manifest_folder}"):
            return _ManifestOwner(paths.parent(paths.parent(folder)), host)
    if path.endswith("plugin.json") and snapshot.is_folder(paths.join(folder, "skills")):
        return _ManifestOwner(folder, None)
    return None


def marketplace_entries(marketplace: Manifest) -> Iterator[tuple[KeyPath, dict[str, Any]]]:
    for index, data in enumerate(as_list(mapping(marketplace.document.data).get("plugins"))):
        yield ("plugins", index), mapping(data)


def entry_names(marketplace: Manifest) -> set[str]:
    return {str(entry.get("name")) for _, entry in marketplace_entries(marketplace)}


def _marketplace_plugins(snapshot: Snapshot, marketplace: Manifest) -> Iterator[Plugin]:
    for where, data in marketplace_entries(marketplace):
        source = local_source(data)
        if source is None:
            continue
        root = _first_existing(snapshot, source, _source_bases(marketplace, source))
        if root is not None:
            yield _plugin(snapshot, marketplace, data, where, root)


def declaration(plugin: Plugin) -> dict[str, Any]:
    """What the manifest says of the plugin: all of a plugin.json, or its entry in a marketplace."""
    data = mapping(plugin.manifest.data)
    if not plugin.manifest.path.endswith("marketplace.json"):
        return data
    entries = map(mapping, as_list(data.get("plugins")))
    return next((entry for entry in entries if entry.get("name") == plugin.name), {})


def local_source(data: dict[str, Any]) -> str | None:
    """The path of a marketplace's plugin, written as `"./mail"` or `{"source": "local", "path": "./mail"}`."""
    source = data.get("source")
    if mapping(source).get("source") == "local":
        source = mapping(source).get("path")
    if isinstance(source, str) and "://" not in source:
        return source
    return None


def is_dotted(path: str) -> bool:
    return path == "." or path.startswith("./")


def plugin_root(marketplace: Manifest) -> str | None:
    """The folder that `metadata.pluginRoot` names."""
    written = mapping(mapping(marketplace.document.data).get("metadata")).get("pluginRoot")
    return paths.join(marketplace.root, written) if isinstance(written, str) else None


def source_folder(marketplace: Manifest, source: str) -> str:
    """Where the host looks for a plugin."""
    return paths.join(_source_bases(marketplace, source)[0], source)


def source_folders(marketplace: Manifest) -> dict[KeyPath, str]:
    """The folder of each entry that has a local source."""
    sources = {where: local_source(data) for where, data in marketplace_entries(marketplace)}
    return {where: source_folder(marketplace, source) for where, source in sources.items() if source}


def _source_bases(marketplace: Manifest, source: str) -> list[str]:
    """Claude Code applies `pluginRoot` to a bare name only, and Codex never does. For other hosts, both are tried."""
    folder = plugin_root(marketplace)
    if folder is None or marketplace.host is CODEX:
        return [marketplace.root]
    if marketplace.host is CLAUDE:
        return [marketplace.root if is_dotted(source) else folder]
    return [folder, marketplace.root]


def _plugin(snapshot: Snapshot, manifest: Manifest, data: dict[str, Any], where: KeyPath, root: str) -> Plugin:
    entries = [
        _listed_entry(snapshot, manifest, root, written, (*where, "skills", index))
        for index, written in enumerate(as_list(data.get("skills")))
        if isinstance(written, str)
    ]
    if not entries or not _list_replaces_default(manifest, root, entries):
        entries.append(ManifestEntry(paths.join(root, "skills"), "skills/", (*where, "name")))
    if not data.get("skills") and _is_single_skill(snapshot, root):
        entries.append(ManifestEntry(root, "./", (*where, "name")))
    return Plugin(
        name=_plugin_name(data, root), root=root, host=manifest.host, manifest=manifest.document, entries=tuple(entries)
    )


def _list_replaces_default(manifest: Manifest, root: str, entries: list[ManifestEntry]) -> bool:
    """Whether a manifest that lists skills ships those alone, and not `skills/` too."""
    if manifest.is_marketplace:
        return manifest.host is not CLAUDE or root == manifest.root
    return manifest.host is CODEX and any(is_dotted(entry.written) for entry in entries)


def _is_single_skill(snapshot: Snapshot, root: str) -> bool:
    return snapshot.is_file(paths.join(root, "SKILL.md")) and not snapshot.is_folder(paths.join(root, "skills"))


def _listed_entry(snapshot: Snapshot, manifest: Manifest, root: str, written: str, where: KeyPath) -> ManifestEntry:
    """Claude Code and Codex start at the plugin's root. For other hosts, any likely folder will do."""
    path = written.removeprefix("${CLAUDE_PLUGIN_ROOT}/").removesuffix("SKILL.md")
    if "*" in path and manifest.host not in (CLAUDE, CODEX):
        path = paths.parent(path.partition("*")[0] + "*")  # Cursor takes a pattern
    folder = _first_existing(snapshot, path, [root])
    # A plain `./skills` means the plugin's own, even if only the repository has such a folder.
    if folder is not None or paths.join("", path) == "skills":
        return ManifestEntry(folder, written, where)
    elsewhere = _first_existing(snapshot, path, [manifest.root, "", paths.join(root, "skills")])
    if manifest.host in (CLAUDE, CODEX):
        return ManifestEntry(None, written, where, found_elsewhere=elsewhere)
    return ManifestEntry(elsewhere, written, where)


def _first_existing(snapshot: Snapshot, path: str, bases: list[str]) -> str | None:
    candidates = (paths.join(base, path) for base in bases)
    return next(filter(snapshot.exists, candidates), None)


def _plugin_name(data: dict[str, Any], root: str) -> str:
    name = data.get("name")
    return name if isinstance(name, str) else paths.name(root)
