"""A handoff's text, written into a new skill so that it stays text: never YAML, a link, a reference or a check."""

import re

from skillvow.core.text import one_line, printable


def yaml_string(text: str) -> str:
    r"""A double-quoted scalar on one line.

    Several parsers end the frontmatter at the first `---` wherever it stands, so that is escaped too.

    >>> print(yaml_string('a: "b" --- c\n'))
    "a: \"b\" \x2d\x2d- c\u000a"
    """
    text = text.replace("\\", "\\\\").replace('"', '\\"')
    text = "".join(
        c if c.isprintable() else f"\\u{ord(c):04x}" if ord(c) < 0x10000 else f"\\U{ord(c):08x}" for c in text
    )
    inert = r"-(?=-)|(?<=skill:)/|(?<=majordomus:)/|\.(?<=SKILL\.)(?=md)"
    return '"' + re.sub(inert, lambda found: f"\\x{ord(found[0]):02x}", text) + '"'


def prose(text: str) -> str:
    r"""One line of Markdown. Only what would act is escaped, since an agent reads the source.

    >>> print(prose("# see [a](b.md) for $5"))
    \# see \[a\](b.md) for \$5
    """
    inert = r"[\\\[\]<]|\$(?=\d)|^[#>~+*-]|(?<=skill:)/|(?<=majordomus:)/|\.(?<=SKILL\.)(?=md)"
    return re.sub(inert, r"\\\g<0>", printable(one_line(text)).replace("`", "'"))
