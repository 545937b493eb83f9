"""The paths, fields and skills that a line of a contract names."""

import re
from collections.abc import Iterator, Mapping

CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)(?P<code>.+?)(?<!`)\1(?!`)", re.DOTALL)

_MAX_PATH_LENGTH = 500
_EXTENSIONS = (
    "md mdx txt json jsonl yaml yml toml ini cfg csv tsv xml html css js mjs ts tsx jsx py rb go rs java kt cs c h "
    "cpp gd sh sql lock pdf png svg log env ipynb mod godot"
)
_FILE_NAME = rf"(?:Makefile|Dockerfile|LICENSE|justfile|\.[\w.-]+|.*\.(?:{_EXTENSIONS.replace(' ', '|')}))"
_NOT_IN_REPOSITORY = r"[A-Za-z]+://|[~#@$]|\.\./"
_PLACEHOLDER = r"\[[^\]]*\]|<[^>]*>|\{[^{},]*\}|N{3,}|YYYY-MM-DD"

_SKILL_NAME = r"[a-z0-9][a-z0-9:-]*"
# `/name`, `$name`, `skill://name`, or a name at the start of a code span or a link.
_MARKED_SKILL = rf"(?:(?<![\w/.\]>])[/$]|skill://|`|\[)({_SKILL_NAME})(?![\w/.-]\w|/)(?<!-)"
_NO_SKILL = r"none|n/?a|tbd|todo|user|human|manual|any|nobody|nothing|varies|various|unknown|terminal|end|no"


def _without_remarks(text: str) -> str:
    """The text without what stands in parentheses outside code."""
    pieces = []
    depth = 0
    for piece in re.findall(r"`[^`]*`|[()]|[^`()]+|`", text):
        if piece == "(":
            depth += 1
        elif depth == 0:
            pieces.append(piece)
        elif piece == ")":
            depth -= 1
    return "".join(pieces)


def as_glob(text: str, placeholders: Mapping[str, str]) -> str | None:
    """The glob for a word that is a path, or None for a key, a field or a `/skill`.

    >>> as_glob("epics/[slug]/story-NNN.md", {}), as_glob("<code root>/", {"code root": "src"}), as_glob("a.b", {})
    ('epics/*/story-*.md', 'src/**', None)
    """
    text = text.strip()
    if re.match(_NOT_IN_REPOSITORY, text) or len(text) > _MAX_PATH_LENGTH:
        return None
    glob = _fill_placeholders(text.replace("\\", "/"), placeholders).removeprefix("./")
    is_file = bool(re.fullmatch(_FILE_NAME, glob.rpartition("/")[2]))
    if glob.startswith("/"):
        is_skill_command = " " in glob or not (is_file or glob.endswith("/"))
        if is_skill_command:
            return None
        glob = glob[1:]
    if _looks_like_code(glob):
        return None
    if not is_file and not _looks_like_folder_or_pattern(glob):
        return None
    return glob + "**" if glob.endswith("/") else glob


def _fill_placeholders(path: str, placeholders: Mapping[str, str]) -> str:
    """Replace each placeholder, such as `[slug]`, with its configured value, or else with `*`."""

    def value_of(match: re.Match[str]) -> str:
        name = match[0][1:-1].strip()
        if name in placeholders:
            return placeholders[name].rstrip("/")
        return placeholders.get(match[0], "\0").rstrip("/")

    # A NUL marks each unknown one first, so that `[a][b]` and `[a]*` become `*` and not `**`.
    marked = re.sub(_PLACEHOLDER, value_of, path)
    return re.sub(r"\*?\0[\0*]*", "*", marked)


def _looks_like_code(text: str) -> bool:
    """Whether it has the punctuation of code or the arguments of a command, as `a = b/c` and `ls -l src/*` do."""
    is_plain_path = re.fullmatch(r"[\w .-]+/[\w ./*-]*", text)
    return not is_plain_path and bool(re.search(r"[:=|\"'();]|^\S+ (?:-|\S*/)", text))


def _looks_like_folder_or_pattern(text: str) -> bool:
    if " " in text and not text.endswith(("/", "*")):
        return False
    return "/" in text or text == "**"


def globs_in(text: str, placeholders: Mapping[str, str]) -> Iterator[str]:
    """The paths that a line lists. One in a remark, or that is only cited as a source, is not listed."""
    for candidate in _path_candidates(_without_remarks(text)):
        if glob := as_glob(candidate, placeholders):
            yield glob


def _path_candidates(text: str) -> list[str]:
    """The line's code spans. In a line that has none, the first word after each comma, if it could be a path."""
    if spans := list(CODE_SPAN.finditer(text)):
        return [span["code"] for span in spans if not _is_cited(text, span.start())]
    candidates = []
    for part in text.split(","):
        if part_words := part.split():
            word = part_words[0].replace("\\", "").rstrip(".;:")
            if re.search(r"/$|\.\w+$|/\*", word):
                candidates.append(word)
    return candidates


def _is_cited(text: str, offset: int) -> bool:
    text_before = text[max(offset - 12, 0) : offset]
    return bool(re.search(r"\b(?:from|per|see|except|excluding)\s+$", text_before))


def fields_in(text: str) -> tuple[str, ...]:
    """The fields that a table's cell lists: its code spans, or with none, what is plainly a heading or a label."""
    text = _without_remarks(text)
    codes = [span["code"] for span in CODE_SPAN.finditer(text)]
    fields = [code.strip() for code in codes if not re.fullmatch(rf"\[\w+\]|{_FILE_NAME}", code)]
    if not fields:
        parts = [part.strip() for part in text.split(",")]
        fields = [part for part in parts if re.fullmatch(r"#+ .+|[\w ]+:(?: \w+)?", part)]
    return tuple(dict.fromkeys(fields))


def skills_in(text: str) -> list[str]:
    """The skills that a neighbour's line names.

    >>> skills_in("`/a` or /b (then /c)"), skills_in("a-b"), skills_in("None"), skills_in("[NEXT] (e.g., `/x`)")
    (['a', 'b'], ['a-b'], [], [])
    """
    first_clause = re.split(r"\s[—–-]+\s|\bthen\b|e\.g\.", _without_remarks(text))[0]
    text = first_clause.replace("**", "").strip(" .")
    if re.match(rf"(?i)[`_]*(?:{_NO_SKILL})(?![\w-])", text):
        return []
    if marked := re.findall(_MARKED_SKILL, text):
        return marked
    names = re.split(r"\s*,\s*|\s+(?:or|and)\s+", text)
    if all(re.fullmatch(_SKILL_NAME, name) for name in names):
        return names
    return []
