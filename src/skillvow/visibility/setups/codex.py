"""Codex's settings and installed plugins. It takes both from the user's config alone."""

import os
import re
from collections.abc import Iterator

from skillvow.core.documents import mapping, strings
from skillvow.visibility.settings import SettingsFile, SettingsReader
from skillvow.visibility.setup import InstalledPlugin, Override, Setup, turned_off


def read_setup(reader: SettingsReader) -> Setup:
    home = reader.personal_folder(".codex")
    if home is None:
        return Setup()
    config = reader.read(home, "config.toml")
    entries = [mapping(entry) for entry in config.items("skills", "config")]

    def override(name: str, file: str) -> Override | None:
        for entry in reversed(entries):
            if entry.get("name") == name or _is_same_file(entry.get("path"), file):
                return turned_off("skills.config", config.path) if entry.get("enabled") is False else None
        return None

    return Setup(
        override=override,
        plugins=list(_installed_plugins(reader, home, config)),
    )


def _is_same_file(written: object, file: str) -> bool:
    try:
        return isinstance(written, str) and os.path.samefile(os.path.expanduser(written), file)
    except (OSError, ValueError):
        return False


def _installed_plugins(reader: SettingsReader, home: str, config: SettingsFile) -> Iterator[InstalledPlugin]:
    for key, settings in config.table("plugins").items():
        name, _, marketplace = key.partition("@")
        root = _active_version(os.path.join(home, "plugins", "cache", marketplace, name))
        if root is None:
            continue
        manifest = reader.read(root, ".codex-plugin/plugin.json").data
        manifest = manifest or reader.read(root, ".claude-plugin/plugin.json").data
        why_off = None
        if mapping(settings).get("enabled") is False:
            why_off = f"is in the plugin {key}, which is disabled in {config.path}"
        elif not manifest:
            why_off = f"is in the plugin {key}, which has no manifest that can be read"
        yield InstalledPlugin(name, root, strings(manifest.get("skills")) or ["./skills"], why_off)


def _active_version(folder: str) -> str | None:
    """The folder of `local`, or else of the highest version."""
    try:
        versions = [entry.name for entry in os.scandir(folder) if entry.is_dir()]
    except (OSError, ValueError):
        return None
    if not versions:
        return None
    best = max(versions, key=lambda name: (name == "local", [*map(int, re.findall(r"[0-9]+", name))], name))
    return os.path.join(folder, best)
