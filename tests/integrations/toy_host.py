"""An invented hook host that shares no key with Claude Code. Run as a script, this is `skillvow` with the host added."""

import os

from skillvow.cli import main
from skillvow.hosts.hooks.protocol import EventKind, HookEvent, HookHost, string_at
from skillvow.hosts.hooks.table import HOOK_HOSTS


class ToyHooks(HookHost):
    name = "toy"
    title = "Toy"
    settings_path = ".toy/hooks.json"
    install_note = "Restart Toy."

    def recognises(self, payload):
        return "chat" in payload

    def parse(self, payload):
        common = {"host": self.name, "session_id": payload["chat"], "cwd": payload["folder"]}
        if "use" in payload:
            return HookEvent(EventKind.SKILL_START, skills=[payload["use"]], **common)
        if "save" in payload:
            path = os.path.join(payload["folder"], payload["save"])
            return HookEvent(EventKind.TOOL_CALL, tool="save", written_paths=[path], **common)
        return HookEvent(EventKind.STOP, **common)

    def render(self, reply, payload):
        return {reply.kind.name.lower(): reply.text}

    def settings(self, command):
        return {"version": 1, "hooks": {"always": [{"run": command}]}}

    def commands_in(self, entry):
        return [string_at(entry, "run")]


if __name__ == "__main__":
    HOOK_HOSTS.append(ToyHooks())
    main()
