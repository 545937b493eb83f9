"""Bytes to text, offsets to lines, and small helpers for wording messages."""

import codecs
import re
from collections.abc import Iterable

from skillvow.core.errors import SkillvowError

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def encoding_of(data: bytes) -> str:
    """The encoding that a byte-order mark names, or that the zero bytes of unmarked UTF-16 give away."""
    for mark, name in _BOMS:
        if data.startswith(mark):
            return name
    if len(data) >= 4 and 0 in data[:4]:
        if data[0] and data[2] and not data[1] and not data[3]:
            return "utf-16-le"
        if data[1] and data[3] and not data[0] and not data[2]:
            return "utf-16-be"
    return "utf-8"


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
        raise SkillvowError(message, path, data.count(b"\n", 0, error.start) + 1) from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class Lines:
    """Line numbers for offsets into a text. It counts from the nearest of the marks that it keeps every KiB."""

    _STRIDE = 1024

    def __init__(self, text: str) -> None:
        self._text = text
        self._marks = [1]

    def at(self, offset: int) -> int:
        stride, marks, mark = self._STRIDE, self._marks, offset // self._STRIDE
        while len(marks) <= mark:
            marks.append(marks[-1] + self._text.count("\n", (len(marks) - 1) * stride, len(marks) * stride))
        return marks[mark] + self._text.count("\n", mark * stride, offset)


def printable(text: str) -> str:
    r"""One line with no character that a terminal would act on.

    >>> printable("a\x1b[2J\nb")
    'a\\x1b[2J\\nb'
    """
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def storable(text: str) -> str:
    """The text with the bytes of a file name that is not UTF-8 written as escapes."""
    return text.encode("utf-8", "backslashreplace").decode()


def one_line(text: str, limit: int | None = None) -> str:
    line = " ".join(text.split())
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def markdown_text(text: str) -> str:
    r"""One line that Markdown shows as it is, in a paragraph or a table cell.

    >>> markdown_text("a | <b>")
    'a \\| &lt;b&gt;'
    """
    escaped = re.sub(r"[\\`*_\[\]|~$]|^[#+-]", r"\\\g<0>", printable(one_line(text)))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(word[:200], sorted(choices), 1, cutoff)), None)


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
    at = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    a, b = a[at:], b[at:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def join_some(names: Iterable[str], most: int = 3) -> str:
    """The first few names, and how many follow."""
    listed = list(names)
    return ", ".join(listed[:most]) + (f" and {len(listed) - most:,} more" if len(listed) > most else "")


def command_line(*words: str) -> str:
    """A `skillvow` command line that is safe to paste into a shell."""
    quoted = (w if re.fullmatch(r"[\w@%+=:,./-]+", w) else "'" + w.replace("'", "'\"'\"'") + "'" for w in words)
    return " ".join(("skillvow", *quoted))
