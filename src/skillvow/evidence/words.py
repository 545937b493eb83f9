"""The words of a text that may be paths. Which of them are is for `names` to say."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from msgspec import Struct

from skillvow.core.markdown import Markdown

_WORD = re.compile(r"[\w@+~$./*\\{}-]+")
_QUOTED = re.compile(r"`([^`\n]{1,300})`|\"([^\"\n]{1,300})\"|'([^'\n]{1,300})'")
_VARIABLE = r"\$\w+|\$?\{[^{}/,]*\}"
_SHELL_WORD = re.compile(r"(?:\\ |[\w@+~$./*{},:=-])+")
_DEFAULT = re.compile(r"\$\{\w+:?[-=]([^{}]*)\}")
_ALTERNATIVES = re.compile(r"\{([^{},]*,[^{}]*)\}")
_BARE_GLOB = re.compile(r"(?m)(?<= )(?:\./)?([\w-]*\*[\w-]*\.\w+)(?=[ ;]|$)")
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*(?:#(?!!|include\b)|//).*")
_PATH_CALL = re.compile(r"\b(?:join|joinpath|resolve|Path|Join)\((?:[^()\n]|\([^()\n]*\)|\n){1,300}+\)")
_WRITE_BEFORE = re.compile(
    r"(?:(?<![=>-])>>?|\b(?:tee|touch|mkdir|rm)(?: +-\w+)* |\b(?:write|append)File(?:Sync)?\("
    r"|--(?:junitxml|junit-xml|output|out)[= ]) *[\"'`]?$"
)
_WRITE_AFTER = re.compile(r"[\"'](?:\)?\.(?:write_text|write_bytes|touch|mkdir)\(|, *(?:mode=)?[\"'][wax])")
_LISTS_A_FOLDER = re.compile(r"(?:\b(?:find|ls|tar|rsync)| -[a-z]*[rR][a-z]*) [^;|&\n]*$")
MAX_PATH_LENGTH = 1024
_CONTEXT = 80
"""How many characters before a word are looked at, to see what is done with it."""


class Word(Struct, frozen=True):
    text: str
    is_link: bool = False
    """Whether it is the target of a Markdown link."""
    may_be_folder: bool = False
    """Whether a folder of this name would be meant. `docs/` is one, and the `docs` of "read the docs" is not."""
    is_output: bool = False
    """Whether the code writes to it before it does anything else with it."""


def markdown_words(markdown: Markdown, is_wanted: Callable[[str], bool] = bool) -> Iterator[Word]:
    text = markdown.text
    if "](" in text or "]:" in text:
        for target, _ in markdown.as_commonmark.links():
            path = unquote(re.split(r"[#?]", target)[0])
            if 0 < len(path) <= MAX_PATH_LENGTH:
                yield Word(path, is_link=True, may_be_folder=True)
    for word in {*_WORD.findall(text), *_quoted_names(text)}:
        bare = word.removeprefix("**").removesuffix("**") if word.startswith("**") else word
        bare = bare.rstrip(".").removeprefix("@")
        if is_wanted(bare):
            yield Word(bare, may_be_folder="/" in word)


def code_words(source: str, is_wanted: Callable[[str], bool] = bool) -> Iterator[Word]:
    """The wanted words outside comment lines, each once.

    >>> [(word.text, word.is_output) for word in code_words("cat a.txt > b.txt; cat b.txt")]
    [('cat', False), ('a.txt', False), ('b.txt', True)]
    """
    text = _with_joined_paths(_COMMENT_LINE.sub("", source))
    seen = set()
    for match in _WORD.finditer(text):
        word = match[0]
        if word in seen:
            continue
        seen.add(word)
        if not is_wanted(word.removeprefix("@")):
            continue
        before = text[max(match.start() - _CONTEXT, 0) : match.start()]
        is_slash_command = word.rfind("/") == 0 and before.endswith((" ", "`"))
        yield Word(
            word.removeprefix("@"),
            may_be_folder=("/" in word and not is_slash_command) or bool(_LISTS_A_FOLDER.search(before)),
            is_output=bool(_WRITE_BEFORE.search(before) or _WRITE_AFTER.match(text, match.end())),
        )
    for word in filter(is_wanted, _quoted_names(text)):
        yield Word(word, may_be_folder="/" in word)
    for shell_word in set(_SHELL_WORD.findall(text)):
        yield from map(Word, filter(is_wanted, _other_spellings(shell_word)))


def _other_spellings(word: str) -> list[str]:
    """The paths in a word that only a shell, or the program that it starts, takes apart.

    >>> _other_spellings("a/{b,c}.txt"), _other_spellings("F=${F:-a/b.txt}"), _other_spellings("-fa/b.txt")
    (['a/b.txt', 'a/c.txt'], ['a/b.txt'], ['a/b.txt'])
    """
    if len(word) > MAX_PATH_LENGTH:
        return []
    if "{" in word:
        plain = _DEFAULT.sub(r"\1", word).rpartition("=")[2]
        if group := _ALTERNATIVES.search(plain):
            rest = _ALTERNATIVES.sub("*", plain[group.end() :])
            return [plain[: group.start()] + choice + rest for choice in group[1].split(",")]
        return [plain] if _DEFAULT.search(word) else []
    if "\\ " in word:
        return [word.rpartition("=")[2].replace("\\ ", " ")]
    return [word[2:]] if re.match(r"-[A-Za-z].*/", word) else []


def bare_globs(script: str) -> set[str]:
    """The globs that a shell expands in its current folder.

    >>> bare_globs("cat *.txt; find . -name '*.md'")
    {'*.txt'}
    """
    return set(_BARE_GLOB.findall(_COMMENT_LINE.sub("", script)))


def _quoted_names(text: str) -> set[str]:
    """Quoted text that would otherwise be split into words, such as `my notes.md` or `app/[id].md`."""
    quoted = ("".join(groups) for groups in _QUOTED.findall(text))
    return {words for words in quoted if re.search(r"[ ()\[\]&,=]", words)}


def _with_joined_paths(source: str) -> str:
    """The source, with each path that it builds from pieces written as one.

    >>> _with_joined_paths('ROOT / "data" / "a.txt"'), _with_joined_paths('join(here, "data", "a.txt")')
    ('ROOT "/data/a.txt"', 'join(here, "/data/a.txt")')
    """

    def join_arguments(call: re.Match[str]) -> str:
        joined = re.sub(r"[\"'],\s*[\"']", "/", call[0])
        return re.sub(r"([(,]\s*[\"'])(?=[\w.])", r"\1/", joined)

    source = _PATH_CALL.sub(join_arguments, source)
    source = re.sub(r"[\"']\)? / f?[\"']", "/", source)
    return re.sub(r" / f?([\"'])", r" \1/", source)


def relative_path(word: str) -> str:
    """The word without the variable or the `/` that it starts with. A later variable stands for any name.

    >>> relative_path("${ROOT}/tools/a.sh"), relative_path("/a.sh"), relative_path("cases/$name.txt")
    ('tools/a.sh', 'a.sh', 'cases/*.txt')
    """
    path = word.replace("\\ ", " ").replace("\\", "/")
    if "$" in path or "}" in path:
        path = re.sub(_VARIABLE, "*", re.sub(rf"^(?:{_VARIABLE}|\}})/", "", path))
    return path.strip("/")
