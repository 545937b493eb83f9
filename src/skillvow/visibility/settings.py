"""Reading the hosts' own files from disk. One that is damaged is noted, and counts as empty."""

import os
import tomllib
from typing import Any

from skillvow.core import limits
from skillvow.core.errors import SkillvowError
from skillvow.core.files import read_bytes
from skillvow.core.json_reader import plain_json, read_json
from skillvow.core.text import decode, storable
from skillvow.hosts.table import Host
from skillvow.visibility.model import UnreadFile

_MOVED_BY = {
    ".claude": "CLAUDE_CONFIG_DIR",
    ".codex": "CODEX_HOME",
    ".copilot": "COPILOT_HOME",
    ".config": "XDG_CONFIG_HOME",
}


class SettingsFile:
    def __init__(self, reader: "SettingsReader", file: str, data: dict[str, Any], *, is_damaged: bool = False) -> None:
        self._reader = reader
        self._file = file
        self.data = data
        self.is_damaged = is_damaged
        self.path = reader.shown(file)

    def table(self, *keys: str) -> dict[str, Any]:
        return dict(self._typed(keys, dict, "an object") or {})

    def items(self, *keys: str) -> list[Any]:
        return list(self._typed(keys, list, "a list") or [])

    def _typed(self, keys: tuple[str, ...], kind: type, described: str) -> Any:
        parent = self.table(*keys[:-1]) if len(keys) > 1 else self.data
        value = parent.get(keys[-1])
        if value is None or isinstance(value, kind):
            return value
        self._reader.note(self._file, f"`{'.'.join(keys)}` is not {described}")
        return None


class SettingsReader:
    def __init__(self, root: str, home: str | None) -> None:
        """With no `home`, nothing outside the project is read."""
        self.root = root
        self.home = home
        self.unread: list[UnreadFile] = []

    def personal_folder(self, usual: str) -> str | None:
        """A folder in the user's home, or where an environment variable moves it."""
        if self.home is None:
            return None
        top, *below = usual.split("/")
        moved = os.environ.get(_MOVED_BY[top]) if top in _MOVED_BY else None
        return os.path.abspath(os.path.join(moved or os.path.join(self.home, top), *below))

    def personal_skill_folders(self, host: Host) -> list[str]:
        return [folder for folder in map(self.personal_folder, host.home_dirs) if folder]

    def shown(self, file: str) -> str:
        return storable(file.replace(os.sep, "/").removeprefix(self.root.replace(os.sep, "/") + "/"))

    def note(self, file: str, message: str, line: int | None = None) -> None:
        unread = UnreadFile(self.shown(file), line, storable(message))
        if unread not in self.unread:
            self.unread.append(unread)

    def read(self, folder: str | None, name: str, *, comments: bool = False) -> SettingsFile:
        """A JSON or TOML file, which need not exist. With `comments`, JSON may have comments and trailing commas."""
        if folder is None:
            return SettingsFile(self, name, {})
        file = os.path.join(folder, name)
        if not os.path.lexists(file):
            return SettingsFile(self, file, {})
        try:
            return SettingsFile(self, file, _parse(file, comments=comments))
        except SkillvowError as error:
            self.note(file, error.message, error.line)
            return SettingsFile(self, file, {}, is_damaged=True)


def _parse(file: str, *, comments: bool) -> dict[str, Any]:
    text = decode(read_bytes(file, file, limits.PAYLOAD_BYTES), file)
    if not text.strip():
        return {}
    if file.endswith(".toml"):
        try:
            return tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise SkillvowError(f"is not TOML: {error}", file) from None
    data = read_json(plain_json(text) if comments else text, file, repeats=True).data
    if not isinstance(data, dict):
        raise SkillvowError("is not a JSON object", file)
    return data
