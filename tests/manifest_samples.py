"""Manifests, sound and broken. The unit tests and the tests with the real hosts share them."""

import json

from support import skill

ABSENT = object()
MARKETPLACES = {"claude": ".claude-plugin/marketplace.json", "codex": ".agents/plugins/marketplace.json"}

# Keys of plugin.json, or under "entry", of the plugin's entry in the marketplace.
SOUND = {
    "claude": [
        {},
        {"category": "tools", "invented": 1},
        {"name": "Other.name", "version": "v one"},
        {"author": {"name": "Ada"}, "homepage": "https://example.com", "keywords": ["a"]},
        {"skills": ["./more/x", "./more/"], "agents": ["./agents/w.md"], "commands": "./commands"},
        {"skills": "."},
        {"commands": {"c": {"source": "./commands/c.md"}}},
        {"hooks": "./hooks/hooks.json"},
        {"hooks": ["./hooks/b.json"], "mcpServers": "./.mcp.json"},
        {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}]}},
        {"hooks": {"Stop": [{"type": "command", "command": "true"}]}},
        {"entry": {"skills": ["./more/x"], "invented": 1}},
        {"entry": {"strict": False}, "skills": "./more"},
        {"entry": {"source": "NAME"}},
        {"hooks": {"PreTooluse": [{"type": "command"}]}},
        {"mcpServers": {"a": {"command": "true", "args": ["b"]}, "b": {"type": "http", "url": "http://127.0.0.1:9"}}},
        {"userConfig": {"a_b": {"type": "string", "title": "A", "description": "B", "options": ["c"], "default": "c"}}},
        {"dependencies": ["sound0"]},
        {"entry": {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}},
    ],
    "codex": [
        {},
        {"name": ABSENT, "description": None},
        {"author": "Ada", "invented": 1},
        {"skills": "more/x", "mcpServers": "./gone.json"},
        {"entry": {"source": {"source": "local", "path": "./plugins/NAME"}, "policy": {"authentication": "ON_USE"}}},
    ],
}
BROKEN = {
    "claude": [
        {"name": ABSENT},
        {"name": "two words"},
        {"version": 1},
        {"author": "Ada"},
        {"homepage": "nowhere"},
        {"repository": {"url": "https://example.com"}},
        {"keywords": "a"},
        {"dependencies": {"a": "1"}},
        {"skills": "more/x"},
        {"skills": ["${CLAUDE_PLUGIN_ROOT}/more/x"]},
        {"skills": ["./more/x/SKILL.md"]},
        {"skills": ["./a"]},
        {"skills": ["./plugins/NAME/more/x"]},
        {"skills": [{"name": "a"}]},
        {"agents": "./agents/"},
        {"agents": ["./agents/gone.md"]},
        {"commands": "./gone"},
        {"commands": "./../NAME/commands"},
        {"commands": {"c": {"source": "./commands/gone.md"}}},
        {"hooks": "./hooks/gone.json"},
        {"hooks": ["./hooks/b.json", "./hooks/b.json"]},
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "shell", "command": "true"}]}]}},
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "agent"}]}]}},
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "http"}]}]}},
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "mcp_tool", "server": "post"}]}]}},
        {"mcpServers": ".mcp.json"},
        {"mcpServers": "./gone.json"},
        {"mcpServers": {"a": {"url": "http://127.0.0.1:9"}}},
        {"mcpServers": {"a": {"command": "true", "args": "b"}}},
        {"userConfig": {"a-b": {"type": "string", "title": "A", "description": "B"}}},
        {"userConfig": {"a": {"type": "string", "title": "A", "description": "B", "enum": ["c"]}}},
        {"dependencies": ["gone"]},
        {"dependencies": [{"name": "gone"}]},
        {"dependencies": ["gone@local"]},
        {"outputStyles": "./gone"},
        {"entry": {"source": "./NAME"}},
        {"entry": {"source": ABSENT}},
        {"entry": {"source": {"source": "local", "path": "./plugins/NAME"}}},
        {"entry": {"source": {"source": "github"}}},
        {"entry": {"tags": "a"}},
        {"entry": {"hooks": "./hooks/b.json"}},
        {"entry": {"hooks": {"Stop": [{"type": "command", "command": "true"}]}}},
        {"entry": {"hooks": {"Stop": [{"hooks": [{"type": "command"}]}]}}},
        {"entry": {"hooks": {"hooks": {"Stop": []}}}},
        {"entry": {"hooks": {"PreTooluse": []}}},
        {"entry": {"hooks": {"description": "Guards."}}},
        {"entry": {"commands": ["./gone"]}},
        {"entry": {"strict": False, "skills": ["./more/x"]}},
    ],
    "codex": [
        {"name": "other"},
        {"version": 1},
        {"keywords": "a"},
        {"interface": {"capabilities": "Read"}},
        {"apps": ["./.app.json"]},
        {"entry": {"source": "./gone"}},
        {"entry": {"source": "NAME"}},
        {"entry": {"source": "./plugins/NAME/more", "policy": {"installation": "AVAILABLE"}}},
        {"entry": {"policy": {"authentication": "NONE"}}},
    ],
}


# A server in a plugin's .mcp.json, and whether Claude Code starts it.
SERVERS = [
    ({"command": "post", "args": ["--all"], "env": {"A": "1"}}, True),
    ({"command": "post", "url": "http://127.0.0.1:9"}, True),
    *(({"type": kind, "url": "http://127.0.0.1:9"}, True) for kind in ("http", "streamable-http", "sse")),
    ({"type": "ws", "url": "ws://127.0.0.1:9"}, True),
    ({"url": "http://127.0.0.1:9"}, False),
    ({"type": "url", "url": "http://127.0.0.1:9"}, False),
    ({"type": "http"}, False),
    ({"type": "http", "url": "http://127.0.0.1:9", "headers": {"A": 1}}, False),
    ({"comand": "post"}, False),
    ({"command": ["post"]}, False),
    ({"command": "post", "env": {"A": 1}}, False),
    ({"command": "post", "tools": ["*"], "timeout": 30, "oauth": True}, True),
    ({"command": "post", "timeout": "30"}, False),
    ({"command": "post", "alwaysLoad": "yes"}, False),
    ({"type": "http", "url": "http://127.0.0.1:9", "tools": [{"name": "send"}], "oauth": {}}, True),
    ({"type": "http", "url": "http://127.0.0.1:9", "tools": ["*"]}, False),
    ({"type": "sse", "url": "http://127.0.0.1:9", "oauth": True}, False),
    ("post", False),
]


def _json(data, name):
    return json.dumps({key: value for key, value in data.items() if value is not ABSENT}).replace("NAME", name)


def files(host, samples):
    """A marketplace with one plugin for each sample, by name. Each entry has a line, from line 2."""
    tree = {}
    entries = []
    for name, sample in samples.items():
        entries.append(_json({"name": name, "source": "./plugins/NAME"} | sample.get("entry", {}), name))
        plugin = {
            f".{host}-plugin/plugin.json": _json({"name": name} | sample | {"entry": ABSENT}, name),
            "skills/a/SKILL.md": skill("a"),
            "more/x/SKILL.md": skill("x"),
            "agents/w.md": skill("w"),
            "commands/c.md": "Do it.\n",
            "hooks/hooks.json": '{"hooks": {}}',
            "hooks/b.json": '{"hooks": {}}',
            ".mcp.json": '{"mcpServers": {}}',
        }
        tree |= {f"plugins/{name}/{path}": text for path, text in plugin.items()}
    head = '{"name": "local", "owner": {"name": "Ada"}, "metadata": {"pluginRoot": "./plugins"}, "plugins": [\n'
    return tree | {MARKETPLACES[host]: head + ",\n".join(entries) + "\n]}\n"}


def named(host):
    sound = {f"sound{index}": sample for index, sample in enumerate(SOUND[host])}
    return sound | {f"broken{index}": sample for index, sample in enumerate(BROKEN[host])}


def refused(result, names):
    """The name of the plugin at fault, for each failure of `manifest-invalid`."""
    failures = [found for found in result.findings if (found.code, found.level) == ("manifest-invalid", "fail")]
    return sorted(
        found.path.split("/")[1] if found.path.startswith("plugins/") else list(names)[found.line - 2]
        for found in failures
    )
