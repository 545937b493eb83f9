"""Copilot CLI's settings and installed plugins."""

from collections.abc import Iterator

from skillvow.core.documents import mapping, strings
from skillvow.visibility.settings import SettingsFile, SettingsReader
from skillvow.visibility.setup import InstalledPlugin, Setup, turned_off

_MANIFESTS = (".plugin/plugin.json", "plugin.json", ".github/plugin/plugin.json", ".claude-plugin/plugin.json")


def read_setup(reader: SettingsReader) -> Setup:
    home = reader.personal_folder(".copilot")
    config = reader.read(home, "config.json", comments=True)
    settings = reader.read(home, "settings.json", comments=True)
    files = [config, settings, reader.read(reader.root, ".github/copilot/settings.json", comments=True)]
    disabled = {
        name: turned_off("disabledSkills", file.path)
        for file in files
        for name in strings(file.items("disabledSkills"))
    }
    return Setup(
        override=lambda name, _file: disabled.get(name),
        added_folders=strings(settings.items("skillDirectories")),
        plugins=list(_installed_plugins(reader, config, settings)),
    )


def _installed_plugins(
    reader: SettingsReader, config: SettingsFile, settings: SettingsFile
) -> Iterator[InstalledPlugin]:
    for install in map(mapping, config.items("installedPlugins")):
        name = install.get("name")
        root = install.get("cache_path")
        if not isinstance(name, str) or not isinstance(root, str):
            continue
        key = f"{name}@{install.get('marketplace')}"
        why_off = None
        if settings.table("enabledPlugins").get(key, install.get("enabled")) is False:
            why_off = f"is in the plugin {name}, which is disabled"
        manifest = next(filter(None, (reader.read(root, path).data for path in _MANIFESTS)), {})
        yield InstalledPlugin(name, root, strings(manifest.get("skills")) or ["./skills"], why_off)
