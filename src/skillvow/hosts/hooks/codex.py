"""Codex's hooks. They have Claude Code's format, but a skill starts by `$name` or by a read of its SKILL.md."""

import os
import re
from collections.abc import Mapping

from skillvow.hosts.hooks.claude import ClaudeHooks
from skillvow.hosts.hooks.protocol import JsonObject, string_at

_MAX_COMMAND_CHARACTERS = 10_000
# `$name` anywhere in a prompt.
_DOLLAR_NAME = r"(?<![\w$])\$([\w:-]*\w)"
# A program that prints a file, with its arguments up to the next pipe, separator or redirection.
_READ_COMMAND = r"\b(?:cat|sed|head|tail|less|more|nl|bat|type|Get-Content)\b[^|;&>\n]*"
# The path of a SKILL.md, in quotes or bare.
_SKILL_FILE = r"""["']([^"']*SKILL\.md)["']|([^\s"']*SKILL\.md)"""


class CodexHooks(ClaudeHooks):
    name = "codex"
    title = "Codex"
    settings_path = ".codex/hooks.json"
    install_note = "Codex skips these hooks in silence until you trust the project and review them."
    matchers: Mapping[str, str | None] = {
        "UserPromptSubmit": None,
        "PreToolUse": "Write|Edit|Bash",
        "Stop": None,
    }

    def recognises(self, payload: JsonObject) -> bool:
        return "turn_id" in payload

    def skills_in_prompt(self, prompt: str) -> list[str]:
        return re.findall(_DOLLAR_NAME, prompt)

    def skills_in_tool_call(self, payload: JsonObject) -> list[str]:
        if payload.get("tool_name") != "Bash":
            return super().skills_in_tool_call(payload)
        command = string_at(payload.get("tool_input"), "command")
        cwd = string_at(payload, "cwd")
        return [os.path.join(cwd, path) for path in _skill_files_read_by(command)]


def _skill_files_read_by(command: str) -> list[str]:
    """The SKILL.md files that a shell command prints. `sed -i` edits a file, so it does not count.

    >>> _skill_files_read_by("cat 'a b/SKILL.md'; sed -i s/x/y/ c/SKILL.md")
    ['a b/SKILL.md']
    """
    if "SKILL.md" not in command:
        return []
    reads = re.findall(_READ_COMMAND, command[:_MAX_COMMAND_CHARACTERS])
    words = " ".join(read for read in reads if " -i" not in read)
    return [quoted or bare for quoted, bare in re.findall(_SKILL_FILE, words)]
