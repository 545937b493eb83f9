"""Claude Code's settings and installed plugins."""

import os
from collections.abc import Iterator
from typing import Any

from skillvow.core.documents import mapping, strings
from skillvow.hosts.table import CLAUDE
from skillvow.visibility.settings import SettingsFile, SettingsReader
from skillvow.visibility.setup import InstalledPlugin, Override, Restriction, Setup

_RESTRICTIONS = {
    "off": Restriction.OFF,
    "user-invocable-only": Restriction.USER_ONLY,
    "name-only": Restriction.NAME_ONLY,
}
_DEFAULT_FRACTION = 0.01
_BUDGET_VARIABLE = "SLASH_COMMAND_TOOL_CHAR_BUDGET"

_Values = dict[str, tuple[Any, str]]
"""Each key's value, and the file that sets it."""


def read_setup(reader: SettingsReader) -> Setup:
    home = reader.personal_folder(".claude")
    weakest_first = [
        reader.read(home, "settings.json"),
        reader.read(reader.root, ".claude/settings.json"),
        reader.read(reader.root, ".claude/settings.local.json"),
    ]
    overrides = _merged(weakest_first, "skillOverrides")
    for name, (value, path) in overrides.items():
        if value not in ("on", *_RESTRICTIONS):
            reader.note(path, f"`skillOverrides` sets {name!r} to none of on, {', '.join(_RESTRICTIONS)}")
    enabled = _merged(weakest_first, "enabledPlugins")
    return Setup(
        override=lambda name, _file: _override(overrides, name),
        plugins=list(_installed_plugins(reader, os.path.join(home, "plugins"), enabled)) if home else [],
        disabled_plugins=_disabled_plugins(enabled),
        budget=_budget(weakest_first, with_environment=home is not None),
    )


def _merged(files: list[SettingsFile], key: str) -> _Values:
    return {name: (value, file.path) for file in files for name, value in file.table(key).items()}


def _override(overrides: _Values, name: str) -> Override | None:
    """`skillOverrides` does not reach a plugin's skills."""
    value, path = overrides.get(name, (None, ""))
    if ":" in name or not isinstance(value, str) or value not in _RESTRICTIONS:
        return None
    return Override(_RESTRICTIONS[value], f"is set to `{value}` by `skillOverrides` in {path}")


def _budget(files: list[SettingsFile], *, with_environment: bool) -> int | None:
    characters = os.environ.get(_BUDGET_VARIABLE) if with_environment else None
    fraction = None
    for file in files:
        characters = file.table("env").get(_BUDGET_VARIABLE, characters)
        fraction = file.data.get("skillListingBudgetFraction", fraction)
    if str(characters).isdecimal() and len(str(characters)) < 10:
        return int(str(characters)) or None
    if isinstance(fraction, int | float) and 0 < fraction <= 1 and CLAUDE.listing_budget:
        return round(CLAUDE.listing_budget * fraction / _DEFAULT_FRACTION)
    return None


def _why_off(key: str, enabled: _Values) -> str | None:
    if key not in enabled:
        return f"is in the plugin {key}, which no `enabledPlugins` turns on"
    value, path = enabled[key]
    return None if value else f"is in the plugin {key}, which is disabled in {path}"


def _disabled_plugins(enabled: _Values) -> dict[str, str]:
    in_use = {key.partition("@")[0] for key, (value, _) in enabled.items() if value}
    reasons = {key.partition("@")[0]: _why_off(key, enabled) for key in enabled}
    return {name: why for name, why in reasons.items() if why and name not in in_use}


def _installed_plugins(reader: SettingsReader, folder: str, enabled: _Values) -> Iterator[InstalledPlugin]:
    marketplaces = reader.read(folder, "known_marketplaces.json").data
    index = os.path.join(folder, "installed_plugins.json")
    for key, installs in reader.read(folder, "installed_plugins.json").table("plugins").items():
        # The first version of the file has one install for each plugin, and no list.
        installs = installs if isinstance(installs, list) else [installs]
        if not all(isinstance(mapping(install).get("installPath"), str) for install in installs):
            reader.note(index, f"an install of {key} has no `installPath`")
            continue
        install = _install_for(reader.root, installs)
        if install is None:
            continue
        name, _, marketplace_name = key.partition("@")
        marketplace = mapping(marketplaces.get(marketplace_name))
        entry = _marketplace_entry(reader, marketplace, name)
        root = _live_folder(marketplace, entry) or install["installPath"]
        if os.path.isdir(root):
            yield _plugin(reader, name, root, entry, _why_off(key, enabled))
        else:
            reader.note(index, f"{key} is installed at {root}, which does not exist")


def _install_for(project: str, installs: list[dict[str, Any]]) -> dict[str, Any] | None:
    """This project's own install, or else the user's."""
    for install in installs:
        if os.path.normpath(str(install.get("projectPath"))) == os.path.normpath(project):
            return install
    return next((install for install in installs if not install.get("projectPath")), None)


def _marketplace_entry(reader: SettingsReader, marketplace: dict[str, Any], name: str) -> dict[str, Any]:
    location = marketplace.get("installLocation")
    if not isinstance(location, str):
        return {}
    entries = map(mapping, reader.read(location, ".claude-plugin/marketplace.json").items("plugins"))
    return next((entry for entry in entries if entry.get("name") == name), {})


def _live_folder(marketplace: dict[str, Any], entry: dict[str, Any]) -> str | None:
    """A marketplace that is a folder on this machine is read where it lies, and not from the cache."""
    source = entry.get("source")
    if mapping(marketplace.get("source")).get("source") != "directory" or not isinstance(source, str):
        return None
    folder = os.path.normpath(os.path.join(marketplace["installLocation"], source))
    return folder if os.path.isdir(folder) else None


def _plugin(
    reader: SettingsReader, name: str, root: str, entry: dict[str, Any], why_off: str | None
) -> InstalledPlugin:
    manifest = reader.read(root, ".claude-plugin/plugin.json")
    if manifest.is_damaged:
        why_off = why_off or f"is in a plugin whose {manifest.path} is damaged"
    picked = strings(entry.get("skills"))
    folders = [*picked, *strings(manifest.data.get("skills"))]
    if not (picked and entry.get("source") in (".", "./")):
        folders.append("./skills")
    if folders == ["./skills"] and not os.path.isdir(os.path.join(root, "skills")):
        folders = ["./"] if os.path.isfile(os.path.join(root, "SKILL.md")) else []
    written_name = manifest.data.get("name")
    return InstalledPlugin(written_name if isinstance(written_name, str) else name, root, folders, why_off)
