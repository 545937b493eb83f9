"""`file-not-shipped` for a hook of Claude Code whose command counts on a variable that stays empty or unexpanded."""

import re
from collections.abc import Iterator

from skillvow.checks.hook_commands import PLUGIN_ROOT, PROJECT_FOLDER, RELATIVE, HookCommand, script_in
from skillvow.checks.named_files.shipping import INVENTED_VARIABLE
from skillvow.core.documents import mapping
from skillvow.core.findings import Cause, Finding

_ROOT_OF_A_PLUGIN = rf"{INVENTED_VARIABLE}|PLUGIN_(?:ROOT|DIR)"
_ROOT_OF_THE_PROJECT = r"CLAUDE_(?:PROJECT_(?:ROOT|PATH)|WORKSPACE(?:_DIR|_ROOT)?)|workspaceFolder"
_PART_OF_THE_EVENT = r"(?:CLAUDE_)?TOOL_(?:INPUT|OUTPUT|RESULT|NAME|ARG)\w*|CLAUDE_FILE(?:_PATHS?)?|CLAUDE_USER_PROMPT"
_START_OF_ANY_SCRIPT = rf"(?:\$\{{?\w+\}}?\"?/|{PROJECT_FOLDER}/|~/|{RELATIVE})"
_READS_THE_EVENT = r"\$\(cat\b *(?:[-)|]|2>)|\bstdin\b|(?:^|\$\()jq "
_SOURCES_A_FILE = r"(?:^|[;&] )(?:source|\.) "
_IN_SINGLE_QUOTES = r"'(?P<variable>\$\{?CLAUDE_(?:PLUGIN_ROOT|PROJECT_DIR)\}?)/"


def of_a_plugin(commands: list[HookCommand]) -> Iterator[Finding]:
    for command in commands:
        if name := _unset_variable(command, _ROOT_OF_A_PLUGIN, before="/"):
            yield _wrong_root(command, name, "CLAUDE_PLUGIN_ROOT")
        yield from of_any_hook(command)


def of_a_project(commands: list[HookCommand]) -> Iterator[Finding]:
    for command in commands:
        if match := script_in(command.text, PLUGIN_ROOT):
            problem = (
                f"only a plugin has ${{CLAUDE_PLUGIN_ROOT}}, so {command.runner} here does not find {match['path']}"
            )
            message = f"{problem}; start from ${{CLAUDE_PROJECT_DIR}}"
            yield command.not_shipped(message, match["path"], Cause("no-plugin", command.document.path))
        yield from of_any_hook(command)


def of_any_hook(command: HookCommand) -> Iterator[Finding]:
    if name := _unset_variable(command, _ROOT_OF_THE_PROJECT):
        yield _wrong_root(command, name, "CLAUDE_PROJECT_DIR")
    if (name := _unset_variable(command, _PART_OF_THE_EVENT)) and not _may_read_the_event(command):
        message = f"Claude Code sets no {name} for a hook, so it is empty; read the event as JSON from standard input"
        yield command.not_shipped(message, name, Cause("unset-variable", name))
    quoted = script_in(command.text.removesuffix("'").replace("' ", " "), _IN_SINGLE_QUOTES)
    if quoted and not re.search(r" -\w*c ", quoted["interpreter"] or ""):
        problem = f"the shell leaves {quoted['variable']} as it is in single quotes"
        message = f"{problem}, so {command.runner} does not find {quoted['path']}; use double quotes"
        yield command.not_shipped(message, quoted["path"])


def _wrong_root(command: HookCommand, name: str, right_name: str) -> Finding:
    message = f"Claude Code sets no {name} for {command.runner}; did you mean ${{{right_name}}}?"
    return command.not_shipped(message, name, Cause("unset-variable", name))


def _unset_variable(command: HookCommand, names: str, before: str = "") -> str | None:
    """The first of the names that the command reads with no default, and that neither it nor the settings set."""
    code = re.sub(r"(?m)^\s*#.*", "", command.text)
    if re.search(_SOURCES_A_FILE, code):
        return None
    settings = mapping(command.document.at("env"))
    for match in re.finditer(rf"\$(?:({names})\b|\{{({names})\}})\"?{before}", code):
        name = match[1] or match[2]
        is_set = name in settings or re.search(rf"\b{name}(?:=|:?-)|\b(?:read|for)(?: [\w-]+)* {name}\b", code)
        is_a_default_or_text = re.search(r"(?::-|\becho '[^']*)\Z", code[: match.start()])
        if not is_set and not is_a_default_or_text:
            return name
    return None


def _may_read_the_event(command: HookCommand) -> bool:
    """A script that is handed the empty variable may well read its standard input too."""
    return bool(script_in(command.text, _START_OF_ANY_SCRIPT) or re.search(_READS_THE_EVENT, command.text))
