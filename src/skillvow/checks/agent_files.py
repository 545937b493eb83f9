"""Agents, commands and prompts that their host cannot read as their author meant."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.checks.agent_calls import claudes_agents, file_stem
from skillvow.core import paths
from skillvow.core.documents import as_list, mapping
from skillvow.core.errors import TooLargeError
from skillvow.core.findings import Cause, Finding, finding, unreadable
from skillvow.core.text import one_line
from skillvow.hosts.agents import FRONTMATTER_RULES, OPENCODE_CONFIGS, FileKind, FrontmatterRules, claude_model_fault
from skillvow.hosts.behaviour import Oddity
from skillvow.hosts.table import CLAUDE, HOSTS
from skillvow.project import Project
from skillvow.references.agent_files import AgentFile
from skillvow.references.links import parsable_markdown
from skillvow.skills.frontmatter import is_only_a_path, why_missing

_MAX_QUOTED = 60
_USUAL_KEYS = {"name", "model", "tools", "color", "skills", "version", "author", "summary", "tags", "license"}
_MIN_OWN_KEYS = 3
_MIN_IN_A_SCHEMA = 5
_KEYS_OF_A_CODEX_AGENT = ("name", "description", "developer_instructions")
_ONLY_IN_TOML_1_1 = r"= *\{ *\n|, *\}"
"""Codex reads an inline table that has several lines or a last comma, and Python does not."""
_READS_ANY_AGENT = r"(?i)\b(?:read|load)\b.*\bagents/(?:\[[\w -]+\]|<[\w -]+>|\{[\w -]+\})\.md"
_IN_PLACE_OF_A_DESCRIPTION = ("whenToUse", "when_to_use", "when-to-use", "Description")


def check(project: Project) -> Iterable[Finding]:
    recovered = {file.path: file.frontmatter.error for file in project.agent_files if _is_recovered_by_claude(file)}
    is_a_habit = any(error and project.has_stood(path, error.line or 1) for path, error in recovered.items())
    in_its_own_schema = _in_a_schema_of_their_own(project)
    for file in project.agent_files:
        if file.path.endswith(".toml"):
            yield from _toml_faults(project, file)
        elif (faults := list(_frontmatter_faults(file))) and not _is_a_plain_prompt(project, file):
            is_settled = (is_a_habit and file.path in recovered) or _is_an_old_guide(project, file)
            is_settled = is_settled or file.path in in_its_own_schema
            yield from (replace(each, level="note") if is_settled else each for each in faults)
    yield from _namesakes(project)


def _in_a_schema_of_their_own(project: Project) -> set[str]:
    """Agents for Claude Code with no description and several keys of their author's, if many are so and few are not."""
    agents = claudes_agents(project)
    own = set()
    for file in agents:
        keys = file.frontmatter.data.keys()
        own_keys = keys - _USUAL_KEYS
        if keys.isdisjoint(("description", *_IN_PLACE_OF_A_DESCRIPTION)) and len(own_keys) >= _MIN_OWN_KEYS:
            own.add(file.path)
    return own if len(own) >= _MIN_IN_A_SCHEMA and 2 * len(own) > len(agents) else set()


def _namesakes(project: Project) -> Iterator[Finding]:
    """Of two agents of one name, Claude Code keeps one."""
    first_by_name: dict[tuple[str, str, str], AgentFile] = {}
    for file in sorted(project.agent_files, key=lambda file: _seniority(project, file)):
        name = file.frontmatter.text("name")
        is_an_agent = file.kind is FileKind.AGENT and name and file.frontmatter.text("description")
        if file.host is not CLAUDE or not is_an_agent:
            continue
        scope = _scope_of_its_name(file)
        first = first_by_name.setdefault((file.plugin.name if file.plugin else "", scope, name), file)
        if first.markdown.text != file.markdown.text:
            message = f"has the name '{name}', as {first.path} does, so {CLAUDE.title} loads only one of them"
            found = _fault(file, file.frontmatter.document.line("name"), "namesake", message)
            yield replace(found, cause=Cause("namesakes", scope))


def _seniority(project: Project, file: AgentFile) -> tuple[bool, str]:
    """Under `--since`, the agent that had the name keeps it, even if the change moved its file."""
    former_path = project.former_path(file.path)
    return not project.was_a_file_before_the_change(former_path), former_path


def _scope_of_its_name(file: AgentFile) -> str:
    """The subfolder of a plugin's agent is part of its name. That of a project's agent is not."""
    above, folder, _ = file.path.rpartition(".claude/agents/")
    if file.plugin is None and folder:
        return f"{above}{folder}".rstrip("/")
    return paths.parent(file.path)


def _is_recovered_by_claude(file: AgentFile) -> bool:
    """Claude Code reads a value on one line that lacks its quotes, as `argument-hint: [file] [mode]` does."""
    frontmatter = file.frontmatter
    entry = frontmatter.entry_at_error()
    if file.host is not CLAUDE or frontmatter.missing or entry is None or not entry.lacks_quotes:
        return False
    return all(each.parses or (each.plain and "\n" not in each.raw.strip()) for each in frontmatter.entries())


def _is_an_old_guide(project: Project, file: AgentFile) -> bool:
    """Whether a file among the agents has long had no frontmatter, and others give its name as a file's."""
    if not file.frontmatter.is_absent:
        return False
    others = (each.markdown.text for each in project.loaded_files if each.path != file.path)
    if not any(paths.name(file.path) in text for text in others):
        return False
    old_text = project.old_text(file.path)
    return bool(old_text) and not old_text.startswith("---")


def _is_a_plain_prompt(project: Project, file: AgentFile) -> bool:
    """Whether an agent's file has no description, and is read by its path: a page or OpenCode's config says so."""
    frontmatter = file.frontmatter
    if file.kind is not FileKind.AGENT or "description" in frontmatter.raw or frontmatter.error:
        return False
    if project.earlier and any(
        each.path == file.path and not each.frontmatter.missing for each in project.earlier.agent_files
    ):
        return False
    name = file_stem(file)
    texts = [each.markdown.text for each in project.loaded_files if not each.is_agent and name in each.markdown.text]
    places = project.snapshot.named(*OPENCODE_CONFIGS)
    places += [path for path, kind in project.page_index.surfaces.items() if kind in ("command", "recipe")]
    texts += [page.text for path in places if (page := parsable_markdown(project.catalog, path))]
    written = "/".join(file.path.split("/")[-2:])
    is_read = any(written in text for text in texts) or _is_read_by_a_pattern(project, file)
    if not is_read and not _readme_says_to_read(project, paths.parent(file.path)):
        return False
    call = rf"(?:subagent_type|\bagent:)\W+(?:[\w-]+:)?{re.escape(name)}(?![\w.-])"
    return not any(re.search(call, text) for text in texts)


def _is_read_by_a_pattern(project: Project, file: AgentFile) -> bool:
    """Whether a skill or command beside it says to read `agents/[name].md`, and has its name."""
    top = paths.parent(paths.parent(file.path))
    name = file_stem(file)
    pages = (each.markdown.text for each in project.loaded_files if not each.is_agent and paths.within(each.path, top))
    return any(name in text and re.search(_READS_ANY_AGENT, text) for text in pages)


def _readme_says_to_read(project: Project, folder: str) -> bool:
    readme = parsable_markdown(project.catalog, paths.join(folder, "README.md"))
    lines = (line for line in readme.text.split("\n") if f"{folder}/" in line) if readme else ()
    return any(re.search(r"(?i)\b(?:read|use|follow|load|prompt)\b", line.partition(folder)[0]) for line in lines)


def _fault(file: AgentFile, line: int | None, subject: str, message: str) -> Finding:
    return finding("agent-invalid", file.path, line, message, subject=subject)


def _toml_faults(project: Project, file: AgentFile) -> Iterator[Finding]:
    import tomllib

    try:
        data = tomllib.loads(file.markdown.text)
    except (ValueError, RecursionError) as error:
        if file.kind is FileKind.COMMAND or not re.search(_ONLY_IN_TOML_1_1, file.markdown.text):
            yield _fault(file, 1, "syntax", f"the {file.kind.value} is not TOML: {error}")
        return
    if file.kind is FileKind.COMMAND and not isinstance(data.get("prompt"), str):
        yield _fault(file, 1, "prompt", "the command has no `prompt`, which Gemini CLI requires")
    if file.kind is FileKind.AGENT and not _is_declared_in_codexs_config(project, file):
        key = next((key for key in _KEYS_OF_A_CODEX_AGENT if not _is_text(data.get(key))), None)
        if key:
            found = _fault(file, 1, key, f"the agent has no `{key}` as text at its top level, so Codex ignores it")
            yield replace(found, cause=Cause("missing-key", key))


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value)


def _is_declared_in_codexs_config(project: Project, file: AgentFile) -> bool:
    """The entry there gives the name and the description, and the file then holds only settings."""
    above = file.path.rpartition("agents/")[0]
    config = parsable_markdown(project.catalog, f"{above}config.toml")
    return config is not None and paths.name(file.path) in config.text


def _frontmatter_faults(file: AgentFile) -> Iterator[Finding]:
    frontmatter = file.frontmatter
    rules = FRONTMATTER_RULES.get((file.host, file.kind), FrontmatterRules())
    if frontmatter.missing:
        if _needs_frontmatter(file, rules):
            yield _fault(file, 1, "frontmatter", f"the {file.kind.value} {why_missing(frontmatter, file.markdown)}")
    elif frontmatter.error:
        if isinstance(frontmatter.error, TooLargeError):
            yield unreadable(frontmatter.error)
        else:
            yield _syntax_fault(file, frontmatter.error.line, frontmatter.error.message)
    elif file.host is CLAUDE and frontmatter.unindented_line:
        message = f"the {file.kind.value} {Oddity.UNINDENTED_LINE.value}, so {CLAUDE.title} cannot read its frontmatter"
        yield _fault(file, frontmatter.unindented_line, "syntax", f"{message}; indent them with spaces")
    elif file.host:
        yield from _missing_keys(file, rules, file.host.title)
        yield from _wrong_values(file, rules, file.host.title)
        if file.host is HOSTS["copilot"]:
            yield from _incomplete_handoffs(file)


def _needs_frontmatter(file: AgentFile, rules: FrontmatterRules) -> bool:
    if _may_be_a_guide(file):
        return False
    if file.frontmatter.is_absent:
        return bool(rules.required) or is_only_a_path(file.markdown)
    # Further down in a command, it is a sample of what the command writes.
    return bool(rules.required) or file.markdown.text.lstrip().startswith("---")


def _may_be_a_guide(file: AgentFile) -> bool:
    """Whether it lies among agents without claiming to be one, as `_shared.md` or `AGENTS.md` does."""
    if file.path.endswith(".agent.md"):
        return False
    stem = file_stem(file)
    return file.is_nested or stem.isupper() or stem.startswith("_") or stem in ("index", "template")


def _syntax_fault(file: AgentFile, line: int | None, problem: str) -> Finding:
    if joined_line := file.frontmatter.line_of_joined_closing():
        return _fault(file, joined_line, "syntax", f"the {file.kind.value} has text after the closing `---`")
    message = f"the {file.kind.value}'s frontmatter does not parse ({problem})"
    if _is_recovered_by_claude(file):
        message += f"; {CLAUDE.title} reads it, but strict parsers do not"
    entry = file.frontmatter.entry_at_error()
    if description := file.frontmatter.runaway_description():
        line = description.line
        message += "; write `description: |` and indent the text below it"
    elif entry and entry.is_list_with_stray_comma:
        message += f"; remove the comma after the list of `{entry.key}`"
    elif entry and entry.is_meant_as_data and entry.has_a_stray_line:
        message += "; each line needs a `key: value`, or an indent"
    elif entry and entry.is_meant_as_data:
        message += f"; mend the items of `{entry.key}`"
    elif entry and entry.lacks_quotes and re.search(r'[\n"]', entry.raw.strip()):
        message += f"; write `{entry.key}: |` and indent the text below it"
    elif entry and entry.lacks_quotes:
        message += f"; put the value of `{entry.key}` in quotes"
    elif entry and entry.raw.strip().startswith(("'", '"')):
        message += f"; put the whole value of `{entry.key}` in one pair of quotes"
    return _fault(file, line, "syntax", message)


def _missing_keys(file: AgentFile, rules: FrontmatterRules, host: str) -> Iterator[Finding]:
    data = file.frontmatter.data
    if _may_be_a_guide(file) and "name" not in data:
        return
    for key in rules.required:
        is_named_by_file = key == "name" and file.host is CLAUDE and file.plugin is not None
        if data.get(key) in (None, "") and not is_named_by_file:
            message = f"the {file.kind.value} has no `{key}`, which {host} needs to choose it"
            misnamed = next((each for each in _IN_PLACE_OF_A_DESCRIPTION if each in data), None)
            if key == "description" and misnamed:
                message += f"; rename `{misnamed}`"
            yield _fault(file, 1, key, message)


def _wrong_values(file: AgentFile, rules: FrontmatterRules, host: str) -> Iterator[Finding]:
    data = file.frontmatter.data
    for key, value in data.items():
        if value is None or value == rules.harmless.get(key):
            continue
        if key in rules.shapes and not rules.shapes[key].fits(value):
            message = f"`{key}` must be {rules.shapes[key].value} for {host}"
        elif key == "argument-hint" and _holds_a_mapping(value):
            message = "`argument-hint` reads as a YAML mapping, not text; put it in quotes"
        elif key in rules.choices and value not in rules.choices[key]:
            written = one_line(str(value), _MAX_QUOTED)
            message = f"`{key}` is '{written}'; {host} knows {', '.join(rules.choices[key])}"
        elif key == "name" and ":" in str(value) and _is_a_projects_agent_for_claude(file):
            message = f"{host} does not load an agent with a colon in its `name`, since that marks a plugin's"
        elif key == "model" and file.host is CLAUDE and (fault := claude_model_fault(value)):
            message = fault
        elif key in rules.mistaken_keys and rules.mistaken_keys[key] not in data:
            message = f"{host} ignores `{key}` in this {file.kind.value}; write `{rules.mistaken_keys[key]}`"
        else:
            continue
        yield _fault(file, file.frontmatter.document.line(key), key, message)


def _is_a_projects_agent_for_claude(file: AgentFile) -> bool:
    return file.host is CLAUDE and file.kind is FileKind.AGENT and file.plugin is None


def _holds_a_mapping(value: object) -> bool:
    """`[optional: file]` does. A plain `[file]` is a list of words, which is still shown."""
    return any(isinstance(each, dict) for each in (value, *as_list(value)))


def _incomplete_handoffs(file: AgentFile) -> Iterator[Finding]:
    handoffs = file.frontmatter.data.get("handoffs")
    if not isinstance(handoffs, list):
        return
    for index, handoff in enumerate(handoffs):
        if not (mapping(handoff).get("label") and mapping(handoff).get("agent")):
            line = file.frontmatter.document.line("handoffs", index)
            yield _fault(file, line, "handoffs", "a handoff needs a `label` and an `agent`")
