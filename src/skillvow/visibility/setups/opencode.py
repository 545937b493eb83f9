"""OpenCode's settings."""

import os
from fnmatch import fnmatchcase

from skillvow.core.documents import mapping
from skillvow.visibility.settings import SettingsFile, SettingsReader
from skillvow.visibility.setup import Override, Restriction, Setup


def read_setup(reader: SettingsReader) -> Setup:
    home = reader.personal_folder(".config/opencode")
    files = [
        reader.read(folder, name, comments=True)
        for folder in (home, reader.root, os.path.join(reader.root, ".opencode"))
        for name in ("opencode.json", "opencode.jsonc")
    ]
    rules = [(pattern, action, file.path) for file in files for pattern, action in _skill_rules(file).items()]

    def override(name: str, _file: str) -> Override | None:
        for pattern, action, path in reversed(rules):
            if fnmatchcase(name, pattern):
                why = f"is denied to the model by `permission` in {path}"
                return Override(Restriction.USER_ONLY, why) if action == "deny" else None
        return None

    return Setup(override=override)


def _skill_rules(file: SettingsFile) -> dict[str, object]:
    """The action for each pattern of names. The last that matches decides."""
    if file.table("tools").get("skill") is False:
        return {"*": "deny"}
    permission = mapping(file.data.get("permission"))
    rules = permission.get("skill", permission.get("*"))
    return {"*": rules} if isinstance(rules, str) else dict(mapping(rules))
