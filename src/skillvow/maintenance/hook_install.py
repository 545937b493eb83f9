"""Adding `skillvow hook` to a host's settings, and keeping everything else in that file."""

import json
import os
import re
from typing import Any

from skillvow.core import files, limits
from skillvow.core.documents import mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.json_reader import plain_json, read_json
from skillvow.core.text import decode
from skillvow.hosts.hooks.protocol import HookHost
from skillvow.hosts.hooks.table import HOOK_HOSTS
from skillvow.maintenance.init import InitResult

_BARE_COMMAND = "skillvow hook"
_COMMAND = f"{_BARE_COMMAND} ; exit 0"
"""Copilot refuses a tool call whose hook fails, as when skillvow is missing. Windows PowerShell has `;` but no `||`."""


def install_hook(root: str, host_name: str) -> InitResult:
    """Add the hook for each event that lacks it, and upgrade old entries. A file that does not parse is left as it is."""
    host = _host_named(host_name)
    path = host.settings_path
    file = os.path.realpath(files.inside(root, path))
    data = files.read_bytes(file, path, limits.SOURCE_BYTES) if os.path.exists(file) else b""
    text = decode(data, path)
    plain = plain_json(text) if host.allows_comments else text
    document = read_json(plain if plain.strip() else "{}", path)

    wanted = host.settings(_COMMAND)
    wanted_hooks = mapping(wanted["hooks"])
    if not _has_room_for(document.data, wanted_hooks):
        raise SkillvowError("`hooks` must be an object that holds lists", path, document.line("hooks"))

    settings = document.data
    missing = [event_name for event_name in wanted_hooks if not _is_installed(host, settings, event_name)]
    upgraded = _upgrade(host, settings.get("hooks", {}))
    if not missing and not upgraded:
        return InitResult(written=[], kept=[path], baselined=0, source=None)
    if plain != text:
        raise SkillvowError(
            "has comments or trailing commas, which writing it would lose, so it was left as it is. "
            f"Take them out and run `skillvow init --hooks {host.name}` again, or add these keys by hand: "
            + json.dumps(wanted),
            path,
        )

    for key, value in wanted.items():
        if key != "hooks":
            settings.setdefault(key, value)
    hooks = settings.setdefault("hooks", {})
    for event_name in missing:
        entries = hooks.setdefault(event_name, [])
        entries.extend(wanted_hooks[event_name])
    new_text = json.dumps(settings, indent=_indent_of(text), ensure_ascii=False) + "\n"
    if b"\r\n" in data:
        new_text = new_text.replace("\n", "\r\n")
    files.write_file(file, new_text, path)
    return InitResult(written=[path], kept=[], baselined=0, source=None)


def _upgrade(host: HookHost, hooks: dict[str, Any]) -> bool:
    """Bring the entries of an earlier release up to date. Return whether there were any."""
    before = dict(hooks)
    for event_name, entries in before.items():
        if isinstance(entries, list):
            hooks[event_name] = [new for entry in entries for new in host.upgraded(entry, _BARE_COMMAND, _COMMAND)]
    return hooks != before


def _host_named(name: str) -> HookHost:
    for host in HOOK_HOSTS:
        if host.name == name:
            return host
    names = ", ".join(host.name for host in HOOK_HOSTS)
    raise SkillvowError(f"hooks can be installed for {names}, not '{name}'")


def _has_room_for(settings: object, wanted_hooks: dict[str, Any]) -> bool:
    """Whether the entries can be added without replacing a value that the user wrote."""
    if not isinstance(settings, dict):
        return False
    hooks = settings.get("hooks", {})
    if not isinstance(hooks, dict):
        return False
    return all(isinstance(hooks.get(event_name, []), list) for event_name in wanted_hooks)


def _is_installed(host: HookHost, settings: dict[str, Any], event_name: str) -> bool:
    """The user may have wrapped the command, as in `uv run skillvow hook`."""
    entries = settings.get("hooks", {}).get(event_name, [])
    return any(_BARE_COMMAND in command for entry in entries for command in host.commands_in(entry))


def _indent_of(text: str) -> str:
    indented_line = re.search(r"\n([ \t]+)", text)
    return indented_line[1] if indented_line else "  "
