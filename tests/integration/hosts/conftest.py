"""The real agent CLIs, and a scripted model for them on loopback.

`model` is for Claude Code and Codex. Ask for others with `parametrize("model", ["gemini", "copilot"], indirect=True)`.
A step is ("say", text), ("skill", name), ("write", path, content), ("shell", command), ("tool", name, arguments) or
("fail",). Copilot wants an absolute path, so write `{cwd}/a.txt`, which the model fills in from the request.
"""

import fcntl
import json
import os
import re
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


TOOLS = {
    "gemini": {
        "skill": ("activate_skill", "name"),
        "write": ("write_file", "file_path", "content"),
        "shell": ("run_shell_command", "command"),
    },
    "copilot": {
        "skill": ("skill", "skill"),
        "write": ("create", "path", "file_text"),
        "shell": ("bash", "command", "description"),
    },
    "opencode": {
        "skill": ("skill", "name"),
        "write": ("write", "filePath", "content"),
        "shell": ("bash", "command", "description"),
    },
}


def tool_of(host, step):
    kind, *given = step
    if kind == "tool":
        return given
    name, *keys = TOOLS[host][kind]
    return name, dict(zip(keys, [*given, "scripted"], strict=False))


def gemini_events(step):
    if step[0] == "say":
        part = {"text": step[1]}
    else:
        name, arguments = tool_of("gemini", step)
        part = {"functionCall": {"name": name, "args": arguments}}
    yield {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110},
    }


def chat_events(host, step, number):
    if step[0] == "say":
        delta, reason = {"content": step[1]}, "stop"
    else:
        name, arguments = tool_of(host, step)
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = {"index": 0, "id": f"call_{number}", "type": "function", "function": function}
        delta, reason = {"tool_calls": [call]}, "tool_calls"
    chunk = {"id": f"chat_{number}", "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    yield chunk | {"choices": [{"index": 0, "delta": {"role": "assistant"} | delta, "finish_reason": None}]}
    yield chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage}


def stream(host, step, number):
    if host == "gemini":
        return "".join(f"data: {json.dumps(event)}\n\n" for event in gemini_events(step))
    if host in ("copilot", "opencode"):
        return (
            "".join(f"data: {json.dumps(event)}\n\n" for event in chat_events(host, step, number)) + "data: [DONE]\n\n"
        )
    events = (claude_events if host == "claude" else codex_events)(step, number)
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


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
                text = stream(model.host, step, len(model.requests))
                if folder := re.search(r"(?i)working directory: (/[^\s\\]+)", body):
                    text = text.replace("{cwd}", folder[1])
                self.wfile.write(text.encode())

        return Handler


def gemini_environment(home, address):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "model": {"name": "gemini-2.5-pro"},
    }
    (home / ".gemini").mkdir()
    (home / ".gemini/settings.json").write_text(json.dumps(settings))
    return {"GEMINI_API_KEY": "a-dummy-key", "GOOGLE_GEMINI_BASE_URL": f"http://{address}"}


def copilot_environment(cache, address):
    return {
        "COPILOT_PROVIDER_BASE_URL": f"http://{address}/v1",
        "COPILOT_PROVIDER_API_KEY": "a-dummy-key",
        "COPILOT_MODEL": "scripted",
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_CACHE_HOME": str(cache),  # it unpacks itself there once
    }


def opencode_environment(address):
    options = {"baseURL": f"http://{address}/v1", "apiKey": "a-dummy-key"}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"scripted": {}}}
    return {
        "OPENCODE_CONFIG_CONTENT": json.dumps({"model": "local/scripted", "provider": {"local": provider}}),
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "OPENCODE_DISABLE_AUTOUPDATE": "1",
        "npm_config_offline": "true",
        "npm_config_fetch_retries": "0",
    }


@pytest.fixture(params=["claude", "codex"])
def model(request, tmp_path, tmp_path_factory, monkeypatch):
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
        environment = quiet | keys | {"HOME": str(home), "ANTHROPIC_BASE_URL": f"http://{address}"}
        if scripted.host == "gemini":
            environment |= gemini_environment(home, address)
        elif scripted.host == "copilot":
            environment |= copilot_environment(tmp_path_factory.getbasetemp() / "copilot", address)
        elif scripted.host == "opencode":
            environment |= opencode_environment(address)
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        yield scripted
