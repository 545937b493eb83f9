"""Gemini CLI's settings and extensions."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from glob import escape, glob

from skillvow.core.documents import mapping, strings
from skillvow.visibility.settings import SettingsReader
from skillvow.visibility.setup import InstalledPlugin, Override, Setup, turned_off


def read_setup(reader: SettingsReader) -> Setup:
    home = reader.personal_folder(".gemini")
    all_off = None
    disabled = {}
    for folder in (home, os.path.join(reader.root, ".gemini")):
        file = reader.read(folder, "settings.json", comments=True)
        if (enabled := file.table("skills").get("enabled")) is not None:
            all_off = None if enabled else turned_off("skills.enabled", file.path)
        for name in strings(file.items("skills", "disabled")):
            disabled[name.lower()] = turned_off("skills.disabled", file.path)

    def override(name: str, _file: str) -> Override | None:
        return all_off or disabled.get(name.lower())

    if home is None:
        return Setup(override=override)
    return Setup(
        override=override,
        plugins=list(_extensions(reader, os.path.join(home, "extensions"))),
    )


def _extensions(reader: SettingsReader, folder: str) -> Iterator[InstalledPlugin]:
    enablement = reader.read(folder, "extension-enablement.json")
    for root in sorted(filter(os.path.isdir, glob(os.path.join(escape(folder), "*")))):
        install = reader.read(root, ".gemini-extension-install.json").data
        source = str(install.get("source")) if install.get("type") == "link" else root
        name = reader.read(source, "gemini-extension.json").data.get("name")
        why_off = None
        if not isinstance(name, str):
            name = os.path.basename(root)
            why_off = f"is in the extension {name}, which has no manifest that can be read"
        elif not _is_enabled(strings(mapping(enablement.data.get(name)).get("overrides")), reader.root):
            why_off = f"is in the extension {name}, which is disabled in {enablement.path}"
        yield InstalledPlugin(name, source, ["./skills"], why_off)


def _is_enabled(rules: list[str], project: str) -> bool:
    """The last rule that matches the project's folder decides. One that starts with `!` disables."""
    for rule in reversed(rules):
        if fnmatchcase(project.replace(os.sep, "/") + "/", rule.removeprefix("!")):
            return not rule.startswith("!")
    return True
