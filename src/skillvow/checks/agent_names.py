"""Names of agents that the repository does not have: in `agent:`, a Copilot handoff, `subagent_type` or a sentence."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from skillvow.checks.agent_calls import (
    SUBAGENT_TYPE,
    claudes_agents,
    is_an_example,
    name_for_claude,
    name_in,
)
from skillvow.core import paths
from skillvow.core.documents import KeyPath, as_list, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.markdown import Markdown
from skillvow.core.text import did_you_mean, nearest
from skillvow.hosts.agents import BUILT_IN_AGENTS, OPENCODE_CONFIGS, FileKind
from skillvow.hosts.table import CLAUDE, HOSTS
from skillvow.project import Project
from skillvow.references import wording
from skillvow.references.links import parsable_markdown
from skillvow.references.loaded_files import LoadedFile
from skillvow.references.lost_parts import LostParts
from skillvow.references.paths import is_template
from skillvow.references.surfaces import describes
from skillvow.skills.frontmatter import read_frontmatter

_CALL_IN_PROSE = r"\b(?i:invoke|spawn|launch|dispatch|delegate to|use) (?:the |an? )?[`*@]*((?<=[`*@])[a-z\d]+|[a-z\d]+(?:-[a-z\d]+)+)[`*]* (?:sub-?)?agent\Z"
_MARKED_NAME = r"(?:[`*@]|subagent_type\W{1,4})([a-z\d]++(?:-[a-z\d]++)++)(?![\w/:]|\.\w)| ([a-z\d]++(?:-[a-z\d]++)++) (?:sub-?)?agent\b"
_AGENT_FILE = r"(?:^|/)(?:(?:sub-?)?agents?|chatmodes)/.*\.(?:md|toml|json|ya?ml)$|\.(?:agent|chatmode)\.md$"
_IN_THE_HOME = r"`~/\.claude/agents/([\w-]+)(?:\.md)?`"
_LISTING_OF_THE_HOME = r"(?m)^~/\.claude/agents/\n([^`]*)"
_LITERAL_NAME = r"\w[\w .:-]{0,100}"
_MIN_SIMILARITY = 0.85
_MAX_CALL_LENGTH = 90


class _AgentNames:
    """Every name under which the repository may define an agent. It errs towards too many."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def own(self) -> dict[str, str]:
        """Each name as it is written, by its lower case."""
        snapshot = self._project.snapshot
        parsed = {file.path: file.frontmatter for file in self._project.agent_files if file.kind is FileKind.AGENT}
        look_like_agents = {path for path in snapshot.files if re.search(_AGENT_FILE, path)}
        names = []
        for path in sorted(parsed.keys() | look_like_agents):
            names.append(re.sub(r"(?:\.agent|\.chatmode)?\.\w+$", "", paths.name(path)))
            with suppress(SkillvowError):
                frontmatter = parsed.get(path) or read_frontmatter(snapshot.markdown(path).text, path)
                names.append(frontmatter.text("name"))
        return {name.lower(): name for name in names if name and name not in self.unloaded}

    @cached_property
    def unloaded(self) -> set[str]:
        """The names by which Claude Code knew an agent before the change, and knows none now."""
        earlier = self._project.earlier
        if earlier is None:
            return set()
        agents = (each for each in self._project.agent_files if each.kind is FileKind.AGENT)
        return set(map(name_for_claude, claudes_agents(earlier))).difference(map(name_for_claude, agents))

    @cached_property
    def _configured(self) -> set[str]:
        """The keys of OpenCode's config, where agents can be defined too."""
        snapshot = self._project.snapshot
        keys = set()
        for path in snapshot.named(*OPENCODE_CONFIGS):
            with suppress(SkillvowError):
                keys.update(re.findall(r'"([\w:-]+)"\s*:\s*\{', snapshot.markdown(path).text.lower()))
        return keys

    @cached_property
    def _personal(self) -> set[str]:
        """Those that a page places in its user's home folder, and that the repository never had."""
        project = self._project
        pages = (parsable_markdown(project.catalog, path) for path in ("README.md", *_pages(project)))
        names = {name for page in pages if page for name in _placed_in_the_home(page.text)}
        return names.difference(project.past.lost_names)

    def has(self, name: str) -> bool:
        return name.lower() in self.own or name.rpartition(":")[2].lower() in self.own

    def lacks(self, name: str) -> bool:
        """Whether no host ships the agent, no other plugin is named, and the repository does not have it."""
        plugin, colon, _ = name.partition(":")
        if name.lower() in BUILT_IN_AGENTS or (colon and plugin not in self._project.catalog.plugin_names):
            return False
        if self.has(name) or name.lower() in self._configured:
            return False
        return not self._project.catalog.is_external(name) and name not in self._personal


def _placed_in_the_home(text: str) -> Iterator[str]:
    """Each agent whose path there is given, or that is listed below a line that is only that folder."""
    yield from re.findall(_IN_THE_HOME, text)
    for listing in re.findall(_LISTING_OF_THE_HOME, text):
        yield from re.findall(r"(?m)^[^\w\n]+(\w[\w-]*)", listing)


def check(project: Project) -> Iterable[Finding]:
    names = _AgentNames(project)
    former = _AgentNames(project.earlier) if project.earlier else None
    for file in project.loaded_files:
        for where, name in _in_frontmatter(file):
            if isinstance(name, str) and re.fullmatch(_LITERAL_NAME, name) and names.lacks(name):
                yield _unknown(names, name, file.path, file.frontmatter.document.line(*where), file.skill)
    lost = LostParts(project.catalog, project.past, "agents")
    for path, skill in _pages(project).items():
        try:
            markdown = project.snapshot.markdown(path)
        except SkillvowError:
            continue
        offsets = {}
        if skill is None or path in project.catalog.by_path:
            offsets = _left_behind(lost, path, markdown, names) | _called_in_prose(project, markdown, names)
        owner = project.catalog.owner(path)
        is_a_tutorial = wording.teaches_authoring(skill or "") or bool(owner and is_template(path, owner.folder))
        for name, offset in _unknown_subagents(markdown, names, former).items():
            if not is_a_tutorial or ":" in name or (former and former.has(name)):
                offsets[name] = offset
        for name, offset in offsets.items():
            yield _unknown(names, name, path, markdown.line(offset), skill)


def _unknown(names: _AgentNames, name: str, path: str, line: int, skill: str | None) -> Finding:
    hint = did_you_mean(name.rpartition(":")[2].partition(".")[0], names.own.values(), cutoff=0.8)
    message = f"names agent '{name}', which does not exist{hint}"
    return finding("unknown-agent", path, line, message, skill=skill, subject=name)


def _in_frontmatter(file: LoadedFile) -> Iterator[tuple[KeyPath, object]]:
    data = file.frontmatter.data
    if file.skill or CLAUDE in file.hosts:
        # Without `context: fork` the key does nothing, and teams use it for their own notes.
        if data.get("context") == "fork":
            yield ("agent",), data.get("agent")
    elif not file.is_agent:
        yield ("agent",), data.get("agent")
    elif HOSTS["copilot"] in file.hosts:
        for index, handoff in enumerate(as_list(data.get("handoffs"))):
            yield ("handoffs", index, "agent"), mapping(handoff).get("agent")
        if isinstance(data.get("agents"), list):
            for index, name in enumerate(data["agents"]):
                yield ("agents", index), name


def _pages(project: Project) -> dict[str, str | None]:
    """The files whose words an agent follows, each with its skill."""
    pages: dict[str, str | None] = {file.path: None for file in project.agent_files}
    pages.update({path: None for path, kind in project.page_index.surfaces.items() if kind == "instructions"})
    for skill, file, path in project.page_index.pages:
        if not file.advisory and not describes(path):
            pages[path] = skill.id
    return pages


def _unknown_subagents(markdown: Markdown, names: _AgentNames, former: _AgentNames | None) -> dict[str, int]:
    """The first offset of each. A user may have agents of their own, so a bare name needs a sign that it is ours."""
    if "subagent_type" not in markdown.text:
        return {}
    matches = list(re.finditer(SUBAGENT_TYPE, markdown.text))
    calls_own_agents = any(match[1].lower() not in BUILT_IN_AGENTS and names.has(match[1]) for match in matches)
    unknown: dict[str, int] = {}
    for match in matches:
        name = match[1]
        if name in unknown or not names.lacks(name) or is_an_example(markdown.text, match):
            continue
        is_among_own = calls_own_agents and "-" in name
        was_ours = former is not None and former.has(name)
        if ":" in name or is_among_own or was_ours or nearest(name, names.own, _MIN_SIMILARITY):
            unknown[name] = match.start(1)
    return unknown


def _left_behind(lost: LostParts, path: str, markdown: Markdown, names: _AgentNames) -> dict[str, int]:
    """The first offset of each deleted agent that the page still marks as a name."""
    if not any(name in markdown.text for name in lost.files if "-" in name):
        return {}
    offsets: dict[str, int] = {}
    for match in re.finditer(_MARKED_NAME, markdown.text):
        name = name_in(match)
        if name in offsets or name not in lost.files or not names.lacks(name):
            continue
        if not is_an_example(markdown.text, match) and lost.is_left_behind(name, path, match.start()):
            offsets[name] = match.start()
    return offsets


def _called_in_prose(project: Project, markdown: Markdown, names: _AgentNames) -> dict[str, int]:
    """The first offset of each name that a sentence calls as an agent, and that was ours or holds one of ours."""
    if "subagent_type" in markdown.text:
        return {}
    lost: dict[str, int] = {}
    for match in _calls_in_prose(markdown.text):
        name = match[1]
        if markdown.text.endswith("@", 0, match.start(1)) and not names.has(name):
            name = name.removeprefix("agent-")  # Claude Code mentions an agent as `@agent-NAME`
        if (
            name in lost
            or not names.lacks(name)
            or name in project.catalog.names
            or name in project.catalog.plugin_names
        ):
            continue
        if is_an_example(markdown.text, match) or markdown.region(match.start()) != "prose":
            continue
        holds_one_of_ours = any("-" in own and f"-{own}-" in f"-{name}-" for own in names.own)
        was_ours = name in names.unloaded or any(path.endswith(f"agents/{name}.md") for path in project.past.deleted)
        if holds_one_of_ours or was_ours:
            lost[name] = match.start(1)
    return lost


def _calls_in_prose(text: str) -> Iterator[re.Match[str]]:
    """The pattern is slow, so it is tried only before the word "agent"."""
    call = re.compile(_CALL_IN_PROSE)
    for word in re.finditer(r"agent\b", text):
        if match := call.search(text, max(word.start() - _MAX_CALL_LENGTH, 0), word.end()):
            yield match
