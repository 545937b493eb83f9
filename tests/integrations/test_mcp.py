import asyncio
import os

from mcp import Client, StdioServerParameters

CALLS = {
    "verify": ({}, "skillvow.verify.v1"),
    "explain": ({"subject": "split-epic"}, "skillvow.explain.v1"),
    "route": ({"request": "fix src/a.py"}, "skillvow.route.v1"),
    "check_handoff": (
        {"file": "skill-triggers.json", "schema": ".claude/skills/write-epic/epic.schema.json"},
        "skillvow.verdict.v1",
    ),
    "check_contract": ({"skill": "write-epic", "ready": True}, "skillvow.verdict.v1"),
}


def test_the_sdks_client_lists_and_calls_every_tool(studio):
    async def talk():
        async with Client(
            StdioServerParameters(command="skillvow", args=["mcp"], cwd=studio.path, env=dict(os.environ))
        ) as client:
            tools = (await client.list_tools()).tools
            assert {tool.name: tool.annotations.read_only_hint for tool in tools} == dict.fromkeys(CALLS, True)
            for name, (arguments, schema) in CALLS.items():
                assert (await client.call_tool(name, arguments)).structured_content["schema"] == schema
            for file, why in (("../outside.json", "leaves the repository"), ("-", "cannot be read")):
                refused = await client.call_tool("check_handoff", {"file": file})
                assert refused.is_error and why in refused.content[0].text

    before = studio.tree()
    asyncio.run(talk())
    assert studio.tree() == before
