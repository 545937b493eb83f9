"""Of all that Claude Code expands in a SKILL.md, what the author did not mean to be expanded."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from skillvow.core.documents import strings
from skillvow.core.markdown import SHELL_LANGUAGES, Markdown
from skillvow.hosts.expansion import LoadCommand, load_commands, placeholders
from skillvow.skills.model import SkillFile

_MARKDOWN_FENCES = ("md", "markdown")
_TEXT_FENCES = ("", "text", "txt", "!", *_MARKDOWN_FENCES)
_DATA_FENCES = ("json", "yaml", "yml", "toml", "xml", "html")
"""These have no `$1` of their own."""
_AFTER_A_PRICE = (
    r"[-\u2013~\uff5e]\$?\d\d|[-\u2013]\d|\+|,\d| (?:each|per|a (?:day|month|year)|[mb]illion|USD)\b"
    r"|/(?:mo|month|yr|year|day|week|hr?|hour|min|user|seat|unit|\d*[kM]|[GT]B|[kM]Wh?)\b(?![./]\w)"
)
_BEFORE_A_PRICE = r"(?i)(?:~|\b(?:costs?|costing|pays?|charges?|spends?|worth) (?:about |only |just )?)$"
_OTHER_PRICE = r"\$\d(?:\d|[.,]\d|[kKMB]\b)"
_IN_QUOTED_PROGRAM = r"\b(?:(?P<awk>[gm]?awk)|sed|perl)\b[^'|\n]*+(?:'[^']*+'[^'|\n]*+)*+'[^'`]*+\Z"
_IN_SHELL_FUNCTION = r"\blocal \w+=|\w\(\) *\{"
_TAKES_USER_INPUT = r"(?i)\s*#.*\buser(?:'s)? (?:input|argument|request)"
_REACH = 200
_PROGRAM_REACH = 1_000


class DollarUse(Enum):
    PRICE = auto()
    SHELL = auto()
    """A parameter of a script or a function."""
    CODE = auto()
    """A parameter of SQL, a group of a regular expression, and the like."""
    AWK = auto()
    TEXT = auto()
    OWN_FOLDER = auto()
    """The `$0` from which a script learns where it lies."""


def accidental_arguments(file: SkillFile) -> Iterator[tuple[int, DollarUse]]:
    """The offset of each placeholder that stands for something else than an argument of the skill."""
    markdown = file.markdown
    offsets = [each for each in placeholders(markdown.text, file.frontmatter.body) if not _is_remark(markdown, each)]
    uses = {offset: _evident_use(markdown, offset) for offset in offsets}
    takes_arguments = _takes_arguments(file, [offset for offset, use in uses.items() if use is None])
    in_prose = (offset for offset, use in uses.items() if use is None and markdown.region(offset) != "block")
    zero_is_an_argument = takes_arguments and any(markdown.text[offset + 1] == "0" for offset in in_prose)
    for offset, use in uses.items():
        if use is DollarUse.OWN_FOLDER and zero_is_an_argument:
            continue  # `dirname "$0"` then means the argument's folder
        if use:
            yield offset, use
        elif not takes_arguments and markdown.fence(offset) in SHELL_LANGUAGES:
            yield offset, DollarUse.SHELL
        elif not takes_arguments and markdown.region(offset) == "prose":
            yield offset, DollarUse.TEXT


def _is_remark(markdown: Markdown, offset: int) -> bool:
    """In a script's comment or its usage line, another word changes nothing that the script does."""
    is_remark = re.match(r"""(?:.*\s)?(?:#|//) |.*["'?]Usage: $""", _line_before(markdown, offset))
    return bool(is_remark) and markdown.fence(offset) not in (None, *_TEXT_FENCES)


def _evident_use(markdown: Markdown, offset: int) -> DollarUse | None:
    """What the text around a placeholder shows it to be, whether or not the skill takes arguments."""
    before = _line_before(markdown, offset)
    after = markdown.text[offset + 2 : offset + _REACH].partition("\n")[0]
    fence = markdown.fence(offset)
    code_before = before if fence is None else markdown.text[max(offset - _PROGRAM_REACH, 0) : offset]
    if program := re.search(_IN_QUOTED_PROGRAM, code_before):
        return DollarUse.AWK if program["awk"] else DollarUse.CODE
    if fence in SHELL_LANGUAGES:
        return _evident_use_in_a_shell(before, digit=markdown.text[offset + 1])
    if fence is not None and fence not in _TEXT_FENCES:
        return None if fence in _DATA_FENCES else DollarUse.CODE
    if markdown.region(offset) == "span":
        return None
    if re.match(_AFTER_A_PRICE, after) or re.search(_BEFORE_A_PRICE, before):
        return DollarUse.PRICE
    return None


def _evident_use_in_a_shell(before: str, digit: str) -> DollarUse | None:
    if before.endswith("'") and before.count("'") % 2:
        return DollarUse.CODE  # the shell expands nothing in single quotes
    if digit == "0" and re.search(r'\bdirname "?$', before):
        return DollarUse.OWN_FOLDER
    return DollarUse.SHELL if re.search(_IN_SHELL_FUNCTION, before) else None


def declares_arguments(file: SkillFile) -> bool:
    return bool(file.frontmatter.data.keys() & {"argument-hint", "arguments"}) or "$ARGUMENTS" in file.markdown.text


def _takes_arguments(file: SkillFile, offsets: list[int]) -> bool:
    """Whether the skill declares arguments, or its prose uses the first one, as in "Review $1"."""
    markdown = file.markdown
    if declares_arguments(file):
        return True
    for offset in offsets:
        digit = markdown.text[offset + 1]
        if _is_taken_as_input(markdown, offset):
            return True
        if digit not in "01" or markdown.region(offset) == "block":
            continue
        if digit == "1" or not re.search(_OTHER_PRICE, markdown.line_text(markdown.line(offset))):
            return True
    return False


def _is_taken_as_input(markdown: Markdown, offset: int) -> bool:
    """Whether a comment says so, or it is given a name in a block that is no script of its own."""
    if re.match(_TAKES_USER_INPUT, markdown.line_text(markdown.line(offset) - 1)):
        return True
    block_before = markdown.text[:offset].rpartition("```")[2]
    return bool(re.fullmatch(r'\w+="?', _line_before(markdown, offset))) and "#!/" not in block_before


def accidental_commands(file: SkillFile) -> Iterator[LoadCommand]:
    """The commands that run from a place where they look inert: a comment, a code span or a sample."""
    for found in load_commands(file.markdown.text, file.frontmatter.body):
        if not _is_meant_to_run(file, found):
            yield found


def _is_meant_to_run(file: SkillFile, found: LoadCommand) -> bool:
    """A command in a plain fence is meant if it is alone on its line or permitted: the fence is for its output."""
    markdown = file.markdown
    if markdown.region(found.offset) == "prose":
        return True
    fence = markdown.fence(found.offset)
    if fence is None or fence in _MARKDOWN_FENCES:
        return False
    if markdown.text[found.offset] == "`":
        return fence.startswith("!")
    if not _line_before(markdown, found.offset).strip():
        return True
    program = found.command.partition(" ")[0]
    return any(f"Bash({program}" in rule for rule in strings(file.frontmatter.data.get("allowed-tools")))


def _line_before(markdown: Markdown, offset: int) -> str:
    return markdown.text[max(offset - _REACH, 0) : offset].rpartition("\n")[2]
