"""A handoff's text, written into a new skill so that it stays text: never YAML, a link, a reference or a check."""

import re

from skillvow.core.text import one_line, printable

# Each pattern matches the one character to escape.
_SKILL_REFERENCE = r"(?<=skill:)/|(?<=majordomus:)/|\.(?<=SKILL\.)(?=md)"
_REPEATED_DASH = r"-(?=-)"
_LINK_OR_TAG = r"[\\\[\]<]"
_ARGUMENT_PLACEHOLDER = r"\$(?=\d)"
_BLOCK_MARKER = r"^[#>~+*-]"


def yaml_string(text: str) -> str:
    r"""A double-quoted scalar on one line.

    Several parsers end the frontmatter at the first `---` wherever it stands, so that is escaped too.

    >>> print(yaml_string('a: "b" --- c\n'))
    "a: \"b\" \x2d\x2d- c\u000a"
    """
    escaped = "".join(map(_yaml_character, text))
    escaped = re.sub(f"{_REPEATED_DASH}|{_SKILL_REFERENCE}", lambda match: f"\\x{ord(match[0]):02x}", escaped)
    return f'"{escaped}"'


def _yaml_character(character: str) -> str:
    if character in '\\"':
        return f"\\{character}"
    if character.isprintable():
        return character
    if ord(character) < 0x10000:
        return f"\\u{ord(character):04x}"
    return f"\\U{ord(character):08x}"


def prose(text: str) -> str:
    r"""One line of Markdown. An agent reads the source, so only characters that would have an effect are escaped.

    >>> print(prose("# see [a](b.md) for $5"))
    \# see \[a\](b.md) for \$5
    """
    line = printable(one_line(text)).replace("`", "'")
    special = f"{_LINK_OR_TAG}|{_ARGUMENT_PLACEHOLDER}|{_BLOCK_MARKER}|{_SKILL_REFERENCE}"
    return re.sub(special, r"\\\g<0>", line)
