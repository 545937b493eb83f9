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


def _answer(command: Callable[[], object]) -> Json:
    try:
        return dict(json.loads(state.encode(command())))
    except SkillvowError as error:
        raise ToolError(str(error)) from None


def serve(folder: str) -> None:
    root, _ = locate(folder)
    os.chdir(root)
    server = MCPServer(
        "skillvow", instructions="Checks this repository's agent skills. Paths are relative to its root."
    )
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))

    def own(path: str) -> str:
        return os.path.join(os.curdir, os.path.relpath(files.inside(root, path), root))

    @tool
    def verify(path: str = ".") -> Json:
        """Find faults and dangling references in the skills at or below a path, and give each skill's standing."""
        return _answer(lambda: skillvow.verify(own(path)))

    @tool
    def explain(subject: str) -> Json:
        """Give a skill's four facts, its callers and what it calls, or the rule behind a finding code."""
        return _answer(lambda: skillvow.explain(subject))

    @tool
    def route(request: str = "", facts: Json | None = None, files: list[str] | None = None) -> Json:
        """Say which skills apply to a request that touches these files, and why."""
        return _answer(lambda: skillvow.route(request, facts=facts, files=files or ()))

    @tool
    def check_handoff(file: str, schema: str | None = None, site: str | None = None, answer: str | None = None) -> Json:
        """Check a handoff file against a JSON Schema file. An authoring handoff needs no schema."""
        given = {"schema": schema, "site": site, "answer": answer}
        return _answer(lambda: skillvow.handoff_check(own(file), **_owned(given)))

    @tool
    def check_contract(
        skill: str, input: str | None = None, output: str | None = None, ready: bool = False, since: str | None = None
    ) -> Json:
        """Hold a skill's contract against input and output files, the files it needs, or the changes since a commit."""
        given = {"input": input, "output": output}
        return _answer(lambda: skillvow.contract_check(skill, ready=ready, since=since, **_owned(given)))

    def _owned(given: dict[str, str | None]) -> Json:
        return {name: own(path) for name, path in given.items() if path}

    server.run("stdio")
