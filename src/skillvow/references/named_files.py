"""Paths that a Markdown text names outside links."""

import re
from collections.abc import Iterator

from msgspec import Struct

from skillvow.core import paths

PROJECT_PAGES = (
    "README.md",
    "CONTRIBUTING.md",
    "CHANGELOG.md",
    "SECURITY.md",
    "LICENSE.md",
    "CLAUDE.md",
    "AGENTS.md",
)
"""Any project may have these."""
_ENDING = re.compile(
    r"\.(?:md|mdx|txt|json|jsonl|ya?ml|toml|csv|tsv|xml|html|css|sql|py|sh|bash|zsh|ps1|[cm]?[jt]s|rb|pl|swift|"
    r"[jt]sx|go|rs|java|kt|php|c|h|cpp|cs|vue|svelte|astro|scss|proto|graphql|prisma|dart|exs?|lua|gd|"
    r"conf|ini|mmd|drawio|tex|tmpl|template|j2|tf|bicep|ipynb|pdf|docx|xlsx|pptx|png|svg|R)(?![\w/{\[-]|<(?!/)|\*+\.?\w|\.\w)",
    re.ASCII,
)
"""Chinese, Japanese and Korean put no space after it."""
_ANY_ENDING = tuple(re.compile(rf"`{folder}/[\w./-]+\.[a-z]\w+(?=`)") for folder in ("assets", "templates"))
"""These folders hold files of any kind."""
_BACKWARDS_WORD = re.compile(r"(?:/\"(?=[}A-Z])|[^\s`\"'(|=,;→“（「『【《：，、；。])+")
"""A path, read from its end. A quote may close a variable, as in `"$DIR"/run.sh`."""
_PATH = re.compile(r"(?:(?P<variable>\$\{\w+\}|\$\w+|\{+[\w-]+\}+|<[\w-]+>|~)/)?(?P<rest>[\w.][\w./-]*)")
_LEAD = re.compile(r"\A(?:[\u3040-\u9fff]+(?=(?:references|scripts|assets|templates)/)|<code>|\*{0,2}@?)")
_EARLIER_PATH = re.compile(r"\A.*\.[a-z]{2,4}[\u3040-\u9fff\uac00-\ud7af]+(?=[A-Za-z])")
_MAX_PATH_LENGTH = 300


class NamedFile(Struct, frozen=True, kw_only=True):
    written: str
    variable: str
    """What the path starts with, without `$` or brackets: `CLAUDE_SKILL_DIR`, `baseDir`, `~`, or nothing."""
    rest: str
    """The path after the variable."""
    start: int
    end: int

    @property
    def tail(self) -> str:
        """The path without its leading `./` and `../`."""
        return paths.without_leading_dots(self.rest)


def named_files(text: str) -> Iterator[NamedFile]:
    """Each literal path with a known ending. A link's text or target, a URL and a pattern are left out.

    >>> [named.rest for named in named_files("Run `$DIR/a.sh` on docs/b.md, not docs/<x>.md or [c](c.md).")]
    ['a.sh', 'docs/b.md']
    """
    ends = {match.end() for pattern in (_ENDING, *_ANY_ENDING) for match in pattern.finditer(text)}
    for end in sorted(ends):
        if text.startswith(("](", "`]("), end):
            continue
        word = _BACKWARDS_WORD.match(text[max(0, end - _MAX_PATH_LENGTH) : end][::-1])
        if not word:
            continue
        written = _without_its_lead(word[0][::-1], text[end : end + 1])
        start = end - len(written)
        if text.endswith(("](", "]: "), 0, start):
            continue
        written = written.replace('"', "")
        if path := _PATH.fullmatch(written):
            yield _named(path, start, end)


def _without_its_lead(word: str, next_character: str) -> str:
    """Without emphasis, a tag, the `@` of an import, or the Chinese or Japanese words and paths that run into it."""
    if word.startswith("*") and not word.startswith("**") and next_character != "*":
        return word  # a pattern, such as `*knots.md`
    return _LEAD.sub("", _EARLIER_PATH.sub("", word))


def named_folders(text: str) -> Iterator[NamedFile]:
    """Each code span that is the path of a folder inside another.

    >>> [named.rest for named in named_folders("Look in `src/boats/`, not in `src/`.")]
    ['src/boats/']
    """
    for ending in re.finditer(r"/`(?!\])", text):
        end = ending.start() + 1
        start = text.rfind("`", max(0, end - _MAX_PATH_LENGTH), end) + 1
        path = _PATH.fullmatch(text, start, end)
        if path and path[0].count("/") > 1:
            yield _named(path, start, end)


def _named(path: re.Match[str], start: int, end: int) -> NamedFile:
    variable = (path["variable"] or "").strip("${}<>")
    return NamedFile(written=path[0], variable=variable, rest=path["rest"], start=start, end=end)


def links_upwards(text: str) -> Iterator[NamedFile]:
    """The target of each inline link that starts with `../`.

    >>> [named.rest for named in links_upwards("See [a](../a.md#top) and [b](b.md).")]
    ['../a.md']
    """
    for link in re.finditer(r"\]\((\.\./[\w./-]+)[#) ]", text):
        yield NamedFile(written=link[1], variable="", rest=link[1], start=link.start(1), end=link.end(1))
