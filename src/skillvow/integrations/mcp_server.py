"""`skillvow mcp`: skillvow's read-only commands as MCP tools, over standard input and output."""

import json
import os
from collections.abc import Callable
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

import skillvow
from skillvow.core import files, state
from skillvow.core.errors import SkillvowError
from skillvow.core.roots import locate

Json = dict[str, Any]


def _run(command: Callable[[], object]) -> Json:
    """The command's result as JSON. Bad input becomes a tool error, whose message the agent sees."""
    try:
        return dict(json.loads(state.encode(command())))
    except SkillvowError as error:
        raise ToolError(str(error)) from None


def _safe_path(root: str, path: str) -> str:
    """Refuse a path outside the repository. The result starts with `./`, so that `-` never means standard input."""
    relative = os.path.relpath(files.inside(root, path), root)
    return os.path.join(os.curdir, relative)


def _safe_paths(root: str, **arguments: str | None) -> dict[str, Any]:
    """The optional path arguments that have a value, each made safe."""
    return {name: _safe_path(root, path) for name, path in arguments.items() if path}


def serve(folder: str) -> None:
    root, _ = locate(folder)
    os.chdir(root)
    server = MCPServer(
        "skillvow", instructions="Checks this repository's agent skills. Paths are relative to its root."
    )
    read_only_tool = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))

    @read_only_tool
    def verify(path: str = ".") -> Json:
        """Find faults and dangling references in the skills at or below a path, and give each skill's standing."""
        return _run(lambda: skillvow.verify(_safe_path(root, path)))

    @read_only_tool
    def explain(subject: str) -> Json:
        """Give a skill's four facts, its callers and what it calls, or the meaning of a finding code or term."""
        return _run(lambda: skillvow.explain(subject))

    @read_only_tool
    def route(request: str = "", facts: Json | None = None, files: list[str] | None = None) -> Json:
        """Say which skills apply to a request that touches these files, and why."""
        return _run(lambda: skillvow.route(request, facts=facts, files=files or ()))

    @read_only_tool
    def check_handoff(file: str, schema: str | None = None, site: str | None = None, answer: str | None = None) -> Json:
        """Check a handoff file against a JSON Schema file. An authoring handoff needs no schema."""

        def command() -> object:
            handoff_file = _safe_path(root, file)
            other_files = _safe_paths(root, schema=schema, site=site, answer=answer)
            return skillvow.handoff_check(handoff_file, **other_files)

        return _run(command)

    @read_only_tool
    def check_contract(
        skill: str, input: str | None = None, output: str | None = None, ready: bool = False, since: str | None = None
    ) -> Json:
        """Hold a skill's contract against input and output files, the files it needs, or the changes since a commit."""

        def command() -> object:
            payload_files = _safe_paths(root, input=input, output=output)
            return skillvow.contract_check(skill, ready=ready, since=since, **payload_files)

        return _run(command)

    server.run("stdio")
