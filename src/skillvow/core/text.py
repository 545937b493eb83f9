"""Bytes to text, offsets to lines, and small helpers for wording messages."""

import json
import re
from collections.abc import Iterable

from skillvow.core.errors import SkillvowError

_COMMAND_GROUPS = ("contract", "handoff")
_OPERAND_COUNTS = {"contract": 1, "drift": 1, "explain": 1, "handoff": 1, "rename": 2, "run": 1, "test": 1}


def encoding_of(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, told by a byte-order mark or by where the zero bytes are."""
    return json.detect_encoding(data)


def decode(data: bytes, path: str, *, lossy: bool = False) -> str:
    r"""Text with `\n` line ends and no byte-order mark.

    >>> decode("a\r\nb".encode("utf-16"), "x.md")
    'a\nb'
    """
    encoding = encoding_of(data)
    try:
        text = data.decode(encoding, "replace" if lossy else "strict")
    except UnicodeDecodeError as error:
        name = encoding.removesuffix("-sig").upper()
        message = f"byte 0x{error.object[error.start]:02x} is not {name}; save the file as UTF-8"
        raise SkillvowError(message, path, error.object.count(b"\n", 0, error.start) + 1) from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class Lines:
    """Line numbers for offsets into a text. It remembers the line at every 1,024th character and counts from there."""

    _STRIDE = 1024

    def __init__(self, text: str) -> None:
        self._text = text
        self._line_at_stride = [1]

    def at(self, offset: int) -> int:
        lines = self._line_at_stride
        index = offset // self._STRIDE
        while len(lines) <= index:
            start = (len(lines) - 1) * self._STRIDE
            lines.append(lines[-1] + self._text.count("\n", start, start + self._STRIDE))
        return lines[index] + self._text.count("\n", index * self._STRIDE, offset)


def printable(text: str) -> str:
    r"""One line with no character that a terminal would act on.

    >>> printable("a\x1b[2J\nb")
    'a\\x1b[2J\\nb'
    """
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def storable(text: str) -> str:
    """The text with the bytes of a file name that is not UTF-8 written as escapes."""
    return text.encode("utf-8", "backslashreplace").decode()


def one_line(text: str, limit: int | None = None) -> str:
    line = " ".join(text.split())
    if limit is None or len(line) <= limit:
        return line
    return line[: limit - 1].rstrip() + "…"


def markdown_text(text: str) -> str:
    r"""One line that Markdown shows as it is, in a paragraph or a table cell.

    >>> markdown_text("a | <b>")
    'a \\| &lt;b&gt;'
    """
    escaped = re.sub(r"[\\`*_\[\]|~$]|^[#+-]", r"\\\g<0>", printable(one_line(text)))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    from difflib import get_close_matches

    matches = get_close_matches(word[:200], sorted(choices), n=1, cutoff=cutoff)
    return matches[0] if matches else None


def did_you_mean(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str:
    """A message's tail that names the nearest choice, or nothing."""
    near = nearest(word, choices, cutoff)
    return f"; did you mean '{near}'?" if near else ""


def is_one_typo_apart(a: str, b: str) -> bool:
    """Whether one added, dropped, changed or swapped letter turns `a` into `b`.

    >>> is_one_typo_apart("triag", "triage"), is_one_typo_apart("tirage", "triage"), is_one_typo_apart("trial", "triage")
    (True, True, False)
    """
    if a == b or abs(len(a) - len(b)) > 1:
        return False
    common = 0
    while a[common : common + 1] == b[common : common + 1]:
        common += 1
    a = a[common:]
    b = b[common:]
    is_added = a == b[1:]
    is_dropped = a[1:] == b
    is_changed = a[1:] == b[1:]
    is_swapped = a[:2] == b[:2][::-1] and a[2:] == b[2:]
    return is_added or is_dropped or is_changed or is_swapped


def count(number: int, noun: str, plural: str | None = None) -> str:
    if number == 1:
        return f"{number:,} {noun}"
    return f"{number:,} {plural or noun + 's'}"


def join_some(names: Iterable[str], most: int = 3) -> str:
    """The first few names, and how many follow."""
    all_names = list(names)
    first = ", ".join(all_names[:most])
    if len(all_names) <= most:
        return first
    return f"{first} and {len(all_names) - most:,} more"


def command_line(*words: str, options: Iterable[str] | None = None) -> str:
    """A `skillvow` command line that is safe to paste into a shell, and in which no name is read as an option.

    The command's operands, such as a skill, come before its options. Where their number varies, as for `run`, pass
    the options as `options`.

    >>> command_line("check", "my skills")
    "skillvow check 'my skills'"
    >>> command_line("contract", "check", "--help", "--ready")
    'skillvow contract check --ready -- --help'
    """
    import shlex

    length = 2 if words[0] in _COMMAND_GROUPS else 1
    command = words[:length]
    operands = words[length:]
    if options is None:
        operand_count = _OPERAND_COUNTS.get(words[0], 0)
        options = operands[operand_count:]
        operands = operands[:operand_count]
    if any(operand.startswith("-") and operand != "-" for operand in operands):
        return shlex.join(("skillvow", *command, *options, "--", *operands))
    return shlex.join(("skillvow", *command, *operands, *options))
