"""`file-not-shipped` for a hook of Claude Code whose command counts on a variable that stays empty or unexpanded."""

import re
from collections.abc import Iterator

from skillvow.checks.hook_commands import PLUGIN_ROOT, PROJECT_FOLDER, RELATIVE, HookCommand, has_a_fallback, script_in
from skillvow.checks.named_files.shipping import INVENTED_VARIABLE
from skillvow.core import paths
from skillvow.core.documents import mapping
from skillvow.core.findings import Cause, Finding
from skillvow.core.snapshot import Snapshot

_ROOT_OF_A_PLUGIN = rf"{INVENTED_VARIABLE}|PLUGIN_(?:ROOT|DIR)"
_ROOT_OF_THE_PROJECT = r"CLAUDE_(?:PROJECT_(?:ROOT|PATH)|WORKSPACE(?:_DIR|_ROOT)?)|workspaceFolder"
_PART_OF_THE_EVENT = r"(?:CLAUDE_)?TOOL_(?:INPUT|OUTPUT|RESULT|NAME|ARG)\w*|CLAUDE_FILE(?:_PATHS?)?|CLAUDE_USER_PROMPT"
_START_OF_ANY_SCRIPT = rf"(?:\$\{{?\w+\}}?\"?/|{PROJECT_FOLDER}/|~/|{RELATIVE})"
_BLANK = r"(?P<blank>\{\{\w+\}\})/"
_READS_THE_EVENT = r"\$\(cat\b *(?:[-)|]|2>)|\bstdin\b|(?:^|\$\()jq "
_SOURCES_A_FILE = r"(?:^|[;&] )(?:source|\.) "
_TRIES_ANOTHER_WAY = r"\|\|(?! *(?:true|exit)\b)|\b(?:else|elif|for) "
_QUOTED_WITH_ITS_OPTION = r'\A(?:[\w.]+ ){0,2}"\$\{?CLAUDE_\w+\}?/[\w./-]+\.\w+ (?P<option>--?\w[\w-]*)[^"]*"\Z'
_IN_SINGLE_QUOTES = r"'(?P<variable>\$\{?CLAUDE_(?:PLUGIN_ROOT|PROJECT_DIR)\}?)/"


def of_a_plugin(commands: list[HookCommand]) -> Iterator[Finding]:
    for command in commands:
        if name := _unset_variable(command, _ROOT_OF_A_PLUGIN, followed_by="/"):
            yield _wrong_root(command, name, "CLAUDE_PLUGIN_ROOT")
        elif match := script_in(command.text, _BLANK):
            yield _wrong_root(command, match["blank"], "CLAUDE_PLUGIN_ROOT")
        yield from of_any_hook(command)


def first_without_quotes(commands: list[HookCommand]) -> Finding | None:
    """A plugin is installed below its user's home folder, and that may have a space in its name."""
    for command in commands:
        goes_through_a_shell = command.document.at(*command.where[:-1], "args") is None
        if goes_through_a_shell and (match := script_in(command.text, rf'(?<!"){PLUGIN_ROOT}')):
            problem = f"a hook does not find {match['path']} where the plugin's folder has a space in its path"
            message = f'{problem}; write "${{CLAUDE_PLUGIN_ROOT}}/{match["path"]}" in double quotes'
            return command.not_shipped(message, "quotes", Cause("no-quotes", "CLAUDE_PLUGIN_ROOT"))
    return None


def first_relative_guard(snapshot: Snapshot, commands: list[HookCommand], root: str) -> Finding | None:
    """A project's hook starts in the agent's current folder, which is the project's only until a `cd`.

    A guard then either lets every call through or blocks them all. Other hooks only complain.
    """
    for command in commands:
        match = script_in(command.text, RELATIVE)
        if match is None or command.text.startswith("cd ") or has_a_fallback(command.text):
            continue
        if command.document.at("env", "CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR"):
            return None  # the host then undoes each `cd`
        if "PreToolUse" in command.where and snapshot.is_file(paths.join(root, match["path"])):
            script = paths.join("", match["path"])
            problem = f"a hook does not find {script} once the agent has changed folder"
            message = f'{problem}; write "${{CLAUDE_PROJECT_DIR}}/{script}"'
            return command.not_shipped(message, "relative")
    return None


def of_a_project(commands: list[HookCommand]) -> Iterator[Finding]:
    for command in commands:
        if match := script_in(command.text, PLUGIN_ROOT):
            problem = (
                f"only a plugin has ${{CLAUDE_PLUGIN_ROOT}}, so {command.runner} here does not find {match['path']}"
            )
            message = f"{problem}; start from ${{CLAUDE_PROJECT_DIR}}"
            yield command.not_shipped(message, match["path"], Cause("no-plugin", command.document.path))
        yield from of_any_hook(command)


def of_frontmatter(command: HookCommand, own_folder: str) -> Iterator[Finding]:
    """Claude Code fills in CLAUDE_SKILL_DIR only below the frontmatter. `own_folder` is what to advise instead."""
    name = _unset_variable(command, "CLAUDE_SKILL_DIR", followed_by="/")
    if name and not re.search(_TRIES_ANOTHER_WAY, command.text):
        message = f"Claude Code sets no {name} for a hook, so it is empty; start from {own_folder}"
        yield command.not_shipped(message, name, Cause("unset-variable", name))
    yield from of_any_hook(command)


def of_any_hook(command: HookCommand) -> Iterator[Finding]:
    if name := _unset_variable(command, _ROOT_OF_THE_PROJECT):
        yield _wrong_root(command, name, "CLAUDE_PROJECT_DIR")
    if (name := _unset_variable(command, _PART_OF_THE_EVENT)) and not _may_read_the_event(command):
        message = f"Claude Code sets no {name} for a hook, so it is empty; read the event as JSON from standard input"
        yield command.not_shipped(message, name, Cause("unset-variable", name))
    if (joined := re.search(_QUOTED_WITH_ITS_OPTION, command.text)) and not re.search(r" -\w*c ", command.text):
        message = (
            f"the quotes make `{joined['option']}` a part of the script's name, so {command.runner} does not find it"
        )
        yield command.not_shipped(message, joined["option"])
    if quoted := _script_in_single_quotes(command):
        problem = f"the shell leaves {quoted['variable']} as it is in single quotes"
        message = f"{problem}, so {command.runner} does not find {quoted['path']}; use double quotes"
        yield command.not_shipped(message, quoted["path"])


def _script_in_single_quotes(command: HookCommand) -> re.Match[str] | None:
    """After `sh -c`, the quotes hold a command for a second shell, which does expand the variable."""
    without_closing_quotes = command.text.removesuffix("'").replace("' ", " ")
    match = script_in(without_closing_quotes, _IN_SINGLE_QUOTES)
    if match is None or re.search(r" -\w*c ", match["interpreter"] or ""):
        return None
    return match


def _wrong_root(command: HookCommand, name: str, right_name: str) -> Finding:
    message = f"Claude Code sets no {name} for {command.runner}; did you mean ${{{right_name}}}?"
    return command.not_shipped(message, name, Cause("unset-variable", name))


def _unset_variable(command: HookCommand, names: str, followed_by: str = "") -> str | None:
    """The first of the names that the command reads with no default, and that neither it nor the settings set."""
    code = re.sub(r"(?m)^\s*#.*", "", command.text)
    if re.search(_SOURCES_A_FILE, code):
        return None
    settings = mapping(command.document.at("env"))
    for match in re.finditer(rf"\$(?:({names})\b|\{{({names})\}})\"?{followed_by}", code):
        name = match[1] or match[2]
        if name in settings or _gives_it_a_value(code, name):
            continue
        before = code[: match.start()]
        is_the_default_of_another = before.endswith(":-")
        is_only_printed = re.search(r"\becho '[^']*\Z", before)
        if not is_the_default_of_another and not is_only_printed:
            return name
    return None


def _gives_it_a_value(code: str, name: str) -> bool:
    """As `NAME=1`, `${NAME:-1}`, `read NAME` and `for NAME` do."""
    return bool(re.search(rf"\b{name}(?:=|:?-)|\b(?:read|for)(?: [\w-]+)* {name}\b", code))


def _may_read_the_event(command: HookCommand) -> bool:
    """A script that is handed the empty variable may well read its standard input too."""
    return bool(script_in(command.text, _START_OF_ANY_SCRIPT) or re.search(_READS_THE_EVENT, command.text))
