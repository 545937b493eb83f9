"""The hook events of Claude Code and Codex, and the replies that both understand.

A reply has exactly the documented keys, because Codex lets a write through when a denial has one more.
"""

import os
import re

HookReply = dict[str, object]
_MOST_TEXT = 9_000
_PATCHED = r"(?m)^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$"
_READ = r"\b(?:cat|sed|head|tail|less|more|nl|bat|type|Get-Content)\b[^|;&>\n]*"


class HookEvent:
    def __init__(self, data: object) -> None:
        if not isinstance(data, dict) or not all(
            isinstance(data.get(key), str) for key in ("hook_event_name", "session_id", "cwd")
        ):
            raise ValueError("an event needs hook_event_name, session_id and cwd")
        self._data = data
        self.name, self.session_id, self.cwd, self.tool = map(
            self.text, ("hook_event_name", "session_id", "cwd", "tool_name")
        )
        self.from_codex = "turn_id" in data

    def text(self, key: str) -> str:
        value = self._data.get(key)
        return value if isinstance(value, str) else ""

    def argument(self, key: str) -> str:
        given = self._data.get("tool_input")
        value = given.get(key) if isinstance(given, dict) else None
        return value if isinstance(value, str) else ""

    def written(self) -> list[str]:
        """The paths that the tool call would write."""
        found = []
        if self.tool in ("Write", "Edit", "MultiEdit", "NotebookEdit"):
            found = [self.argument("file_path") or self.argument("notebook_path")]
        elif self.tool == "apply_patch":
            found = re.findall(_PATCHED, self.argument("command") or self.argument("input"))
        return [os.path.join(self.cwd, path) for path in found if path]

    def started(self) -> list[str]:
        """The names, or the paths of a SKILL.md, by which the event may start a skill."""
        prompt = self.text("prompt")
        if self.name == "UserPromptExpansion":
            return [self.text("command_name")]
        if self.name == "UserPromptSubmit":
            return re.findall(r"(?<![\w$])\$([\w:-]*\w)" if self.from_codex else r"\A\s*/([\w:-]+)(?!\S)", prompt)
        if self.tool == "Skill":
            return [self.argument("skill").lstrip("/")]
        if self.tool == "Bash" and self.from_codex and "SKILL.md" in (command := self.argument("command")):
            reads = " ".join(found for found in re.findall(_READ, command[:10_000]) if " -i" not in found)
            return [
                os.path.join(self.cwd, "".join(path))
                for path in re.findall(r"""["']([^"']*SKILL\.md)["']|([^\s"']*SKILL\.md)""", reads)
            ]
        return []


def context(event: HookEvent, text: str) -> HookReply:
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text[:_MOST_TEXT]}}


def denial(reason: str) -> HookReply:
    decision = {"permissionDecision": "deny", "permissionDecisionReason": reason[:_MOST_TEXT]}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def block(reason: str) -> HookReply:
    return {"decision": "block", "reason": reason[:_MOST_TEXT]}


def to_user(text: str) -> HookReply:
    return {"systemMessage": text[:_MOST_TEXT]}
