"""How a page calls an agent, and the name by which Claude Code knows one."""

import re

from skillvow.core import paths
from skillvow.hosts.agents import FileKind
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.references import wording
from skillvow.references.agent_files import AgentFile

SUBAGENT_TYPE = (
    r"subagent_type[`\"'*]*(?:[ ]*[:=|][ ]*[`\"'*]*|[ ]+[`\"']+)"
    r"([A-Za-z][\w-]*+(?::[\w-]++)*+)(?![:<{\[$*./(])"
)


def claudes_agents(project: Project) -> list[AgentFile]:
    return [agent for agent in project.agent_files if agent.kind is FileKind.AGENT and agent.host is CLAUDE]


def file_stem(agent: AgentFile) -> str:
    return paths.name(agent.path).removesuffix(".md")


def name_for_claude(agent: AgentFile) -> str:
    return agent.frontmatter.text("name") or file_stem(agent)


def is_an_example(text: str, match: re.Match[str]) -> bool:
    above, _, before = text[max(match.start() - 200, 0) : match.start()].rpartition("\n")
    line_above = above.rpartition("\n")[2].strip()
    if line_above.startswith(("# ", "// ")) and wording.leads_a_mistake(line_above):
        return True
    after = text[match.end() : match.end() + 200].partition("\n")[0]
    is_a_remark = re.match(r"(?i)\W*(?:note|wrong|bad)\b", before) or re.search(r"(?i)\bwill fail\b|❌", before + after)
    is_from_another_plugin = re.match(r"[`*]* from (?:the )?`?\w+(?:-\w+)+", after)
    return (
        bool(is_a_remark or is_from_another_plugin)
        or wording.is_placeholder(name_in(match))
        or wording.is_disclaimed(before.lower(), after.lower())
        or wording.says_optional(before.lower(), name_in(match))
    )


def name_in(match: re.Match[str]) -> str:
    """A pattern for a call has the name in its first group, or else in its second."""
    return match[1] or match[2]
