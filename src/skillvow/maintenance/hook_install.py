"""Adding `skillvow hook` to a host's settings, and keeping everything else in that file."""

import json
import os
import re

from skillvow.core import files, limits
from skillvow.core.documents import as_list, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.json_reader import read_json
from skillvow.core.text import decode

SETTINGS = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json"}
_COMMAND = "skillvow hook"
_EVENTS = {
    "claude": {
        "UserPromptSubmit": "",
        "UserPromptExpansion": "",
        "PreToolUse": "Skill|Write|Edit|MultiEdit|NotebookEdit|Bash",
        "Stop": "",
    },
    "codex": {"UserPromptSubmit": "", "PreToolUse": "Write|Edit|Bash", "Stop": ""},
}


def add_hooks(root: str, host: str) -> bool:
    """Whether the settings had to change. A file that does not parse is left as it is."""
    if host not in SETTINGS:
        raise SkillvowError(f"hooks can be installed for {' and '.join(SETTINGS)}, not '{host}'")
    path = SETTINGS[host]
    file = os.path.realpath(files.inside(root, path))
    data = files.read_bytes(file, path, limits.SOURCE_BYTES) if os.path.exists(file) else b""
    text = decode(data, path)
    document = read_json((text.strip() and text) or "{}", path)
    hooks = mapping(document.data).setdefault("hooks", {})
    if (
        not isinstance(document.data, dict)
        or not isinstance(hooks, dict)
        or not all(isinstance(hooks.get(e, []), list) for e in _EVENTS[host])
    ):
        raise SkillvowError("`hooks` must be an object that holds lists", path, document.line("hooks"))
    changed = False
    for event, matcher in _EVENTS[host].items():
        commands = (
            mapping(hook).get("command")
            for group in hooks.get(event, [])
            for hook in as_list(mapping(group).get("hooks"))
        )
        if not any(_COMMAND in str(command) for command in commands):
            group = {
                **({"matcher": matcher} if matcher else {}),
                "hooks": [{"type": "command", "command": _COMMAND, "timeout": 30}],
            }
            hooks.setdefault(event, []).append(group)
            changed = True
    if changed:
        indent = re.search(r"\n([ \t]+)", text)
        written = json.dumps(document.data, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
        files.write_file(file, written.replace("\n", "\r\n") if b"\r\n" in data else written, path)
    return changed
