"""How Claude Code wants an MCP server of a plugin to be written. From runs of version 2.1."""

from collections.abc import Iterator
from typing import Any

from skillvow.core.documents import KeyPath
from skillvow.hosts.manifest_shapes import Flag, ListOf, Number, Record, Shape, Text, misfits

_COMMON_KEYS: dict[str, Shape] = {"timeout": Number(), "alwaysLoad": Flag()}
_LOCAL_KEYS: dict[str, Shape] = {
    "command": Text(),
    "args": ListOf(Text(), "a list of strings"),
    "env": Record(values=Text()),
}
_REMOTE_KEYS: dict[str, Shape] = {"url": Text(), "headers": Record(values=Text())}
_HTTP_KEYS: dict[str, Shape] = {
    "oauth": Record(),
    "tools": ListOf(Record(wanted="an object (only Copilot takes names here)")),
}
_HTTP = Record(_COMMON_KEYS | _REMOTE_KEYS | _HTTP_KEYS, ("url",))
_SHAPES = {
    "stdio": Record(_COMMON_KEYS | _LOCAL_KEYS, ("command",)),
    "http": _HTTP,
    "streamable-http": _HTTP,
    "sse": _HTTP,
    "ws": Record(_COMMON_KEYS | _REMOTE_KEYS, ("url",)),
}
_UNJUDGED_TYPES = ("sdk", "sse-ide", "ws-ide", "claudeai-proxy")
"""They are not meant for plugins, and their shapes are not known."""


def server_misfits(server: Any, where: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    """Each reason for which the host does not start the server."""
    if not isinstance(server, dict):
        yield where, "must be an object"
        return
    kind = str(server.get("type", "stdio"))
    if "url" in server and server.keys().isdisjoint(("type", "command")):
        yield (*where, "url"), 'needs a `type` beside it, such as "http"'
    elif kind in _SHAPES:
        yield from misfits(server, _SHAPES[kind], where)
    elif kind not in _UNJUDGED_TYPES:
        yield (*where, "type"), "must be one of stdio, http, sse, ws"
