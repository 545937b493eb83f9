"""Commands that run as a skill loads, and that nothing permits or that cannot run. Claude Code then refuses the skill."""

import re
import shlex
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import groupby

from msgspec.structs import replace

from skillvow.core import paths
from skillvow.core.documents import mapping, strings
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import one_line
from skillvow.hosts.expansion import LoadCommand, load_commands, may_have_load_commands
from skillvow.hosts.table import CLAUDE
from skillvow.hosts.usage import is_claudes_home_folder
from skillvow.project import Project
from skillvow.references.links import parsable_markdown
from skillvow.references.loaded_files import LoadedFile

_MAY_RUN_UNASKED = """
    : [ [[ { } ! alias arch awk base64 basename cal case cat cd cksum cmp column comm command cut date df diff dirname
    do docker done du echo egrep elif else env esac exit expand export expr false fd fdfind fgrep fi file find fmt fold
    for free getconf grep groups head help hexdump history hostname id if ifconfig info ip jq locale ls lsof man md5sum
    netstat nl nproc numfmt od paste pgrep pr printenv printf ps pwd read readlink realpath rev rg sed seq set sha1sum
    sha256sum shasum sleep sort ss stat strings tac tail test then time timeout tput tr tree true tsort type uname
    unexpand uniq until uptime wc which while whoami xargs
"""
"""The host runs read-only commands unasked. This list is generous: it has every program that may be one of them."""
_PROGRAM = r"[a-z][\w.+/-]*|(?:\.|\$\{?CLAUDE_\w+\}?)/.+"
_GIT_WRITES = ("add", "commit", "push", "pull", "fetch", "checkout", "switch", "merge", "rebase", "reset", "clone")
_HARMLESS_OPTIONS = ("--version", "-v", "--help", "-h")
_SEPARATORS = "();|&\n"
_QUOTED_SEPARATOR = r"""(?<!\S)(["'])[();|&]+\1"""
_QUOTED_MARK = "\0"
"""The lexer drops quotes, so this goes before the `"|"` of `grep "|" a.md` to keep it apart from a pipe."""
_QUOTATION_OR_COMMENT = r"""(?m)"[^"]*"|'[^']*'|(?<!\S)#.*"""
_MAX_QUOTED = 60
_MAX_COMMAND = 10_000


def check(project: Project) -> Iterable[Finding]:
    for file in project.loaded_files:
        text = file.markdown.text
        if file.is_agent or CLAUDE not in file.hosts or not may_have_load_commands(text):
            continue
        scripts = load_commands(text, file.frontmatter.body)
        yield from _first_with_a_blank(file, scripts)
        yield from _first_without_permission(project, file, scripts)


def _first_without_permission(project: Project, file: LoadedFile, scripts: list[LoadCommand]) -> Iterator[Finding]:
    allowed = _allowed_patterns(project.snapshot, file)
    for offset, script in scripts:
        refused = [words for words in _commands(script) if _needs_approval(words) and not _permits(allowed, words)]
        if not refused:
            continue
        command = one_line(_as_written(script, refused[0][0]), _MAX_QUOTED)
        message = (
            f"runs `{command}` as it loads, which no `allowed-tools` entry permits; "
            f"{CLAUDE.title} then stops, unless the user's own settings allow it"
        )
        if "*" in strings(file.frontmatter.data.get("allowed-tools")):
            message += ". A lone `*` permits no command"
        line = file.markdown.line(offset)
        found = finding("host-quirk", file.path, line, message, skill=file.skill, subject="allowed-tools")
        advised = _patterns_in_the_readme(project)
        is_left_to_the_user = all(_permits(advised, words) for words in refused)
        yield replace(found, level="note") if is_left_to_the_user or _hides_its_settings(project.snapshot) else found
        return


def _hides_its_settings(snapshot: Snapshot) -> bool:
    """Whether it is a personal setup whose permissions are not in git."""
    return is_claudes_home_folder(snapshot) and not snapshot.is_file("settings.json")


def _first_with_a_blank(file: LoadedFile, scripts: list[LoadCommand]) -> Iterator[Finding]:
    """A command with a blank such as `<TARGET>` runs before the model can fill that in."""
    for offset, script in scripts:
        unquoted = re.sub(_QUOTATION_OR_COMMENT, "", script[:_MAX_COMMAND])
        blank = re.search(r"(?<=\S )<[A-Za-z][\w-]+>", unquoted)
        if blank and "<<" not in script and "||" not in script:
            message = f"runs a command with `{blank[0]}` as it loads, before anything can fill that in; {CLAUDE.title} then stops"
            line = file.markdown.line(offset)
            yield finding("host-quirk", file.path, line, message, skill=file.skill, subject="blank")
            return


def _as_written(script: str, program: str) -> str:
    """The rest of the line on which a command starts with the program."""
    match = re.search(rf"""(?m)(?:^|[;&|(])[ \t]*(["']?{re.escape(program)}(?![\w-]).*)""", script)
    return match[1] if match else script


def _allowed_patterns(snapshot: Snapshot, file: LoadedFile) -> list[str]:
    """What stands inside each `Bash(...)`, with `*` for a bare `Bash`."""
    rules = strings(file.frontmatter.data.get("allowed-tools"))
    if not file.plugins:  # A plugin runs in other people's projects.
        rules += _project_rules(snapshot, file.path)
    found = re.finditer(r"\bBash\b(?:\(((?:[^()]|\([^()]*\))*+)\))?", ",".join(rules))
    return [re.sub("[\"']", "", match[1] or "*") for match in found]


def _patterns_in_the_readme(project: Project) -> list[str]:
    """The rules that it has users add to their own settings, in a list of JSON strings."""
    readme = parsable_markdown(project.catalog, "README.md")
    return re.findall(r'"Bash\((\w[^"\n]*)\)"', readme.text) if readme else []


def _project_rules(snapshot: Snapshot, path: str) -> list[str]:
    places = [paths.join(folder, ".claude/settings.json") for folder in paths.ancestors(path)]
    if is_claudes_home_folder(snapshot):
        places.append("settings.json")
    rules = []
    for place in places:
        try:
            settings = snapshot.document(place, repeats=True).data
        except SkillvowError:
            continue
        permissions = mapping(mapping(settings).get("permissions"))
        rules += strings(permissions.get("allow"))
        if permissions.get("defaultMode") in ("bypassPermissions", "auto"):
            rules.append("Bash")
    return rules


def _commands(script: str) -> list[list[str]]:
    """The words of each command in the script, or none if they cannot be told apart."""
    if "<<" in script or "`" in script or len(script) > _MAX_COMMAND:
        return []
    script = script.replace("\\\n", " ")
    script = script.replace("\n", "\n\n")  # the lexer drops one line end with each comment
    script = re.sub(_QUOTED_SEPARATOR, lambda match: _QUOTED_MARK + match[0], script)
    lexer = shlex.shlex(script, posix=True, punctuation_chars=_SEPARATORS)
    lexer.whitespace = " \t\r"
    lexer.whitespace_split = True
    try:
        tokens = list(lexer)
    except ValueError:
        return []
    groups = groupby(tokens, key=lambda token: bool(token) and not token.strip(_SEPARATORS))
    return [[word.replace(_QUOTED_MARK, "") for word in words] for is_separator, words in groups if not is_separator]


def _needs_approval(words: list[str]) -> bool:
    program, *arguments = words
    first_argument = arguments[0] if arguments else ""
    if program == "git":
        return first_argument in _GIT_WRITES
    if first_argument in _HARMLESS_OPTIONS or not re.fullmatch(_PROGRAM, program):
        return False
    return program not in _MAY_RUN_UNASKED.split()


def _permits(patterns: list[str], words: list[str]) -> bool:
    """Whether the command is allowed. To avoid false alarms, a pattern may match its start or contain all of it."""
    command = re.sub("[\"']", "", " ".join(words))
    for pattern in patterns:
        start = re.sub(r"[: ]\*$", "", pattern).replace("[", "[[]")
        if command in pattern or fnmatchcase(command, f"{start}*"):
            return True
    return False
