"""The `tests-skill:` markers in a test file."""

import re
from collections.abc import Iterator

_MARKER = r"[ \t]*(?:#+|//[/!]?|--)[ \t]*(?:tests|majordomus)-skill:(?P<names>.*)"
_QUOTED = r'"(?:[^"\\\n]|\\.)*+"|' + r"'(?:[^'\\\n]|\\.)*+'"
_LONG_DOUBLE = r'"(?:[^"\\]|\\[\s\S])*+"'
_TRIPLE = r'"""[\s\S]*?(?:"""|\Z)|' + r"'''[\s\S]*?(?:'''|\Z)"
_HEREDOC = r"(?<!<)<<[-~]?[ ]?[\"'\\]?(?P<end>[A-Za-z_]\w*)[\s\S]*?(?:^[ \t]*(?P=end)\b|\Z)"
_SLASHES = r"//.*|/\*[\s\S]*?(?:\*/|\Z)"
_SKIPPED = {
    (".py",): rf"#.*|{_TRIPLE}|{_QUOTED}",
    (".sh", ".bash", ".bats", ".zsh", ".rb", ".pl"): rf"\\.|(?<!\S)#.*|{_HEREDOC}|{_LONG_DOUBLE}|'[^']*+'",
    (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".tsx", ".go"): rf"{_SLASHES}|`(?:[^`\\]|\\[\s\S])*+`|{_QUOTED}",
    (".rs",): rf'{_SLASHES}|r(?P<hashes>#+)"[\s\S]*?(?:"(?P=hashes)|\Z)|' + rf"'\\?.'|{_LONG_DOUBLE}",
    (".java", ".kt", ".swift", ".cs", ".toml"): rf"{_SLASHES}|{_TRIPLE}|{_QUOTED}",
}
"""Per language, the comments and strings to step over, so that a marker inside a long string binds nothing."""


def markers(text: str, path: str) -> Iterator[tuple[int, str]]:
    r"""Each skill that a marker names, after its line.

    >>> list(markers("x = 1\n# tests-skill: a, b\ny = '# tests-skill: c'", "t.py"))
    [(2, 'a'), (2, 'b')]
    """
    skipped = next((pattern for endings, pattern in _SKIPPED.items() if path.endswith(endings)), "(?!)")
    line, counted = 1, 0
    for match in re.finditer(rf"(?m)^{_MARKER}|{skipped}", text):
        if match["names"] is not None:
            line += text.count("\n", counted, match.start())
            counted = match.start()
            listed = re.split(r"\s(?:#|--|//|\()", match["names"])[0]
            yield from ((line, name) for name in listed.replace(",", " ").split() if re.fullmatch(r"\w[\w.:-]*", name))
