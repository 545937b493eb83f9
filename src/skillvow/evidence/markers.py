"""The `tests-skill:` markers in a test file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_MARKER = r"[ \t]*(?:#+|//[/!]?|--)[ \t]*(?:tests|majordomus)-skill:(?P<names>.*)"
_QUOTED = r'"(?:[^"\\\n]|\\.)*+"|' + r"'(?:[^'\\\n]|\\.)*+'"
_MULTILINE_QUOTED = r'"(?:[^"\\]|\\[\s\S])*+"'
_TRIPLE_QUOTED = r'"""[\s\S]*?(?:"""|\Z)|' + r"'''[\s\S]*?(?:'''|\Z)"
_HEREDOC = r"(?<!<)<<[-~]?[ ]?[\"'\\]?(?P<end>[A-Za-z_]\w*)[\s\S]*?(?:^[ \t]*(?P=end)\b|\Z)"
_C_COMMENT = r"//.*|/\*[\s\S]*?(?:\*/|\Z)"
_SKIPPED = {
    (".py",): rf"#.*|{_TRIPLE_QUOTED}|{_QUOTED}",
    (".sh", ".bash", ".bats", ".zsh", ".rb", ".pl"): rf"\\.|(?<!\S)#.*|{_HEREDOC}|{_MULTILINE_QUOTED}|'[^']*+'",
    (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".tsx", ".go"): rf"{_C_COMMENT}|`(?:[^`\\]|\\[\s\S])*+`|{_QUOTED}",
    (".rs",): rf'{_C_COMMENT}|r(?P<hashes>#+)"[\s\S]*?(?:"(?P=hashes)|\Z)|' + rf"'\\?.'|{_MULTILINE_QUOTED}",
    (".java", ".kt", ".swift", ".cs", ".toml"): rf"{_C_COMMENT}|{_TRIPLE_QUOTED}|{_QUOTED}",
}
"""Per language, the comments and strings to step over, so that a marker inside a long string binds nothing."""


class Marker(NamedTuple):
    line: int
    name: str


def markers(text: str, path: str) -> Iterator[Marker]:
    r"""Each skill that a marker names.

    >>> list(markers("x = 1\n# tests-skill: a, b\ny = '# tests-skill: c'", "t.py"))
    [Marker(line=2, name='a'), Marker(line=2, name='b')]
    """
    line = 1
    counted_to = 0
    for match in re.finditer(rf"(?m)^{_MARKER}|{_skipped_in(path)}", text):
        if match["names"] is None:
            continue
        line += text.count("\n", counted_to, match.start())
        counted_to = match.start()
        without_remark = re.split(r"\s(?:#|--|//|\()", match["names"])[0]
        for name in without_remark.replace(",", " ").split():
            if re.fullmatch(r"\w[\w.:-]*", name):
                yield Marker(line, name)


def without_comments_and_strings(text: str, path: str) -> str:
    return re.sub(f"(?m){_skipped_in(path)}", "", text)


def _skipped_in(path: str) -> str:
    for extensions, pattern in _SKIPPED.items():
        if path.endswith(extensions):
            return pattern
    return "(?!)"  # matches nothing
