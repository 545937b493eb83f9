"""`tools` that Claude Code cannot use: an agent's, of which it knows none, and a command's, which it ignores."""

import re
from collections.abc import Iterable

from skillvow.checks.age import note_if_old
from skillvow.core.documents import strings
from skillvow.core.findings import Cause, Finding, finding
from skillvow.hosts.agents import CLAUDE_TOOLS, FileKind
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.references.agent_files import AgentFile

_FOR_EVERY_TOOL = ("all", "all tools", "inherit")
_NO_TOOL_OF_CLAUDES = r"(?!mcp__|none\Z)[a-z][\w/*.-]*"
"""Its own tools start with a capital. One that is not listed here may be a later version's."""


def check(project: Project) -> Iterable[Finding]:
    for file in project.agent_files:
        if _is_a_command_with_an_agents_key(file):
            message = f"{CLAUDE.title} ignores `tools` in a command; write `allowed-tools`"
            line = file.frontmatter.document.line("tools")
            yield note_if_old(project, finding("agent-invalid", file.path, line, message, subject="tools"))
        if not _is_claudes_agent(file) or not (advice := _advice(file.frontmatter.data.get("tools"))):
            continue
        message = f"{CLAUDE.title} knows none of these `tools`, so it refuses to start the agent; {advice}"
        line = file.frontmatter.document.line("tools")
        yield finding("agent-invalid", file.path, line, message, subject="tools", cause=Cause("unknown-tools", advice))


def _is_a_command_with_an_agents_key(file: AgentFile) -> bool:
    """Copilot's prompts do have the key, with other names in it."""
    data = file.frontmatter.data
    if file.host is not CLAUDE or file.kind is not FileKind.COMMAND or "allowed-tools" in data:
        return False
    return any(name in CLAUDE_TOOLS for name in re.findall(r"\w+", " ".join(strings(data.get("tools")))))


def _is_claudes_agent(file: AgentFile) -> bool:
    """Copilot reads Claude Code's manifests too, and its `.agent.md` has tools such as `read` and `search`."""
    if file.host is not CLAUDE or file.kind is not FileKind.AGENT or file.path.endswith(".agent.md"):
        return False
    return bool(file.frontmatter.text("description")) and not file.frontmatter.error


def _advice(tools: object) -> str | None:
    written = " ".join(strings(tools))
    if written.lower() in _FOR_EVERY_TOOL:
        return "leave the key out to give it every tool"
    names = written.replace(",", " ").split()
    if not names or not all(re.fullmatch(_NO_TOOL_OF_CLAUDES, name) for name in names):
        return None
    if any(name.capitalize() in CLAUDE_TOOLS for name in names):
        return "letter case counts, as in `Read, Grep`"
    return "its names are such as `Read, Grep`"
