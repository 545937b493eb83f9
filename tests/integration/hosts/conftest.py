"""The real agent CLIs, and a scripted model for them on loopback."""

import fcntl
import json
import os
import socket
import struct
from http.server import BaseHTTPRequestHandler

import pytest

from support import serving

if os.environ.get("SKILLVOW_ISOLATED") != "1":
    pytest.exit("run these through scripts/test-integration", 2)
with socket.socket() as any_socket:  # a new network namespace starts with loopback down
    fcntl.ioctl(any_socket, 0x8914, struct.pack("16sH22x", b"lo", 0x41))


def claude_events(step, number):
    kind, *given = step
    tools = {
        "skill": lambda name: ("Skill", {"skill": name}),
        "write": lambda path, content: ("Write", {"file_path": path, "content": content}),
        "shell": lambda command: ("Bash", {"command": command}),
        "tool": lambda name, arguments: (name, arguments),
    }
    if kind == "say":
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": given[0]}
    else:
        name, arguments = tools[kind](*given)
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    usage = {"input_tokens": 100, "output_tokens": 10}
    message = {
        "id": f"msg_{number}",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [],
        "usage": usage,
    }
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": "end_turn" if kind == "say" else "tool_use"},
        "usage": usage,
    }
    yield {"type": "message_stop"}


def codex_events(step, number):
    kind, *given = step
    if kind == "say":
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": given[0]}]}
    elif kind == "write":
        lines = "".join(f"+{line}\n" for line in given[1].splitlines())
        item = {
            "type": "custom_tool_call",
            "name": "apply_patch",
            "input": f"*** Begin Patch\n*** Add File: {given[0]}\n{lines}*** End Patch\n",
        }
    else:
        command = f"cat .agents/skills/{given[0]}/SKILL.md" if kind == "skill" else given[0]
        item = {"type": "function_call", "name": "exec_command", "arguments": json.dumps({"cmd": command})}
    usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
    yield {"type": "response.created", "response": {"id": f"resp_{number}"}}
    yield {"type": "response.output_item.done", "item": item | {"id": f"item_{number}", "call_id": f"call_{number}"}}
    yield {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}}


class Model:
    """Each request that offers tools gets the script's next step. The last step repeats."""

    def __init__(self, host):
        self.host, self.script, self.requests = host, [], []

    def handler(model):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"])).decode()
                step = ("say", "ok")
                if json.loads(body).get("tools"):
                    step = model.script[min(len(model.requests), len(model.script) - 1)]
                    model.requests.append(body)
                self.send_response(400 if step == ("fail",) else 200)
                self.send_header("Content-Type", "application/json" if step == ("fail",) else "text/event-stream")
                self.end_headers()
                if step == ("fail",):
                    self.wfile.write(
                        b'{"type": "error", "error": {"type": "invalid_request_error", "message": "scripted"}}'
                    )
                    return
                for event in (claude_events if model.host == "claude" else codex_events)(step, len(model.requests)):
                    self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

        return Handler


@pytest.fixture(params=["claude", "codex"])
def model(request, tmp_path, monkeypatch):
    scripted = Model(request.param)
    home = tmp_path / "home"
    (home / ".codex").mkdir(parents=True)
    with serving(scripted.handler()) as address:
        (home / ".codex/config.toml").write_text(
            'model = "gpt-5.5"\nmodel_provider = "scripted"\ncheck_for_update_on_startup = false\n[analytics]\nenabled = false\n'
            f'[model_providers.scripted]\nname = "scripted"\nbase_url = "http://{address}/v1"\nenv_key = "DUMMY_KEY"\nwire_api = "responses"\n'
        )
        quiet = dict.fromkeys(("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER"), "1")
        keys = dict.fromkeys(("ANTHROPIC_API_KEY", "DUMMY_KEY"), "a-dummy-key")
        for name, value in (quiet | keys | {"HOME": str(home), "ANTHROPIC_BASE_URL": f"http://{address}"}).items():
            monkeypatch.setenv(name, value)
        yield scripted
