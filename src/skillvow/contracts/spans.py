"""The paths and skills that a line of a contract names."""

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
_NOTHING = r"""(?ix)
    (?:[\W_]*(?:(?:this|the)[ ]skill[ ]|it[ ])?(?:writes|modifies|creates|produces|is)[ ])?
    [\W_]*(?:none|nothing|n/a|no[ ](?:files?|writes?)|(?:strictly[ ])?read-only)
    (?:[ ](?:is|are|ever|at[ ]all|on[ ]disk|written|modified|created|changed))*
    [*_`)]*\s*(?:$|[,;:(—–!]|[.-](?!\w))
    (?!.*\b(?:except|unless|other[ ]than|apart[ ]from|besides)\b)
"""

_SKILL_NAME = r"[a-z0-9][a-z0-9:-]*"
# `/name`, `$name`, `skill://name`, or a name at the start of a code span or a link.
_MARKED_SKILL = rf"(?:(?<![\w/.\]>])[/$]|skill://|`|\[)({_SKILL_NAME})(?![\w/.-]\w|/)(?<!-)"
_NO_SKILL = r"none|n/?a|tbd|todo|user|human|manual|any|nobody|nothing|varies|various|unknown|terminal|end|no"


def split_remarks(text: str) -> list[str]:
    """The text in pieces. Each remark, which is what stands in parentheses outside code, is one.

    >>> split_remarks("a (b (c)) `d()`")
    ['a ', '(b (c))', ' `d()`']
    """
    pieces = [""]
    depth = 0
    for token in re.findall(r"`[^`]*`|[()]|[^`()]+|`", text):
        if token == "(":
            if depth == 0:
                pieces.append("")
            depth += 1
        pieces[-1] += token
        if token == ")" and depth > 0:
            depth -= 1
            if depth == 0:
                pieces.append("")
    return [piece for piece in pieces if piece]


def _without_remarks(text: str) -> str:
    return "".join(piece for piece in split_remarks(text) if not piece.startswith("("))


def is_file_name(text: str) -> bool:
    return bool(re.fullmatch(_FILE_NAME, text))


def is_extension(text: str) -> bool:
    """`.md` names a kind of file. `.env` is a file."""
    return text.startswith(".") and text != ".env" and text[1:] in _EXTENSIONS.split()


def says_nothing(text: str) -> bool:
    """Whether a list of files says that it is empty.

    >>> says_nothing("**None.** It only reports."), says_nothing("nothing outside `docs/`")
    (True, False)
    """
    if re.search(r"\b(?:creates|writes|appends to|adds)\s+`", text):
        return False
    return text.strip() in ("-", "–", "—") or bool(re.match(_NOTHING, text.strip()))


def as_glob(text: str, placeholders: Mapping[str, str]) -> str | None:
    """The glob for a word that is a path, or None for a key, a field or a `/skill`.

    >>> as_glob("epics/[slug]/story-NNN.md", {}), as_glob("<code root>/", {"code root": "src"}), as_glob("a.b", {})
    ('epics/*/story-*.md', 'src/**', None)
    """
    text = text.strip()
    if re.match(_NOT_IN_REPOSITORY, text) or len(text) > _MAX_PATH_LENGTH or is_extension(text):
        return None
    glob = _fill_placeholders(text.replace("\\", "/"), placeholders).removeprefix("./")
    is_file = is_file_name(glob.rpartition("/")[2])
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


def unbound_roots(text: str, placeholders: Mapping[str, str]) -> Iterator[str]:
    """Each placeholder that starts one of the line's paths and has no value, such as `<code root>`."""
    for candidate in _path_candidates(_without_remarks(text)):
        root = re.match(rf"(?:\./|/)?(?=[\[<{{])({_PLACEHOLDER})", candidate.strip())
        if root and as_glob(candidate, placeholders) and _fill_placeholders(root[1], placeholders) == "*":
            yield root[1]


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


def later_skills_in(text: str) -> list[str]:
    """The skills that follow "then", in a remark or not.

    >>> later_skills_in("/a (then /b), and then `/c` or `/d`"), later_skills_in("/a, then stop")
    (['b', 'c', 'd'], [])
    """
    names = []
    # In "serve, then wash" the names have no mark. In "/serve, then stop" they have, so "stop" is a word.
    name_start = r"[`/$\[]" if re.search(_MARKED_SKILL, text) else r"(?!stop|done|exit|finish)[a-z]"
    for piece in split_remarks(text.partition("e.g.")[0]):
        for clause in re.split(r"\b(?:[Tt]hen|followed by)\b", piece)[1:]:
            if re.match(rf"[\s*:,]*(?:(?:run|optionally|either|to)\s+)?{name_start}", clause):
                names += skills_in(clause.removesuffix(")"))
    return names


def skills_in_cell(text: str) -> list[str]:
    """Every `/skill` in a table's cell outside remarks, or else its plain list of names."""
    commands = re.findall(rf"(?<![\w/.\]>*])/({_SKILL_NAME})(?![\w/.-]\w|/)(?<!-)", _without_remarks(text))
    return (commands or skills_in(text)) + later_skills_in(text)


def skills_in(text: str) -> list[str]:
    """The skills that a neighbour's line names.

    >>> skills_in("`/a` or /b (then /c)"), skills_in("a-b"), skills_in("None"), skills_in("[NEXT] (e.g., `/x`)")
    (['a', 'b'], ['a-b'], [], [])
    """
    first_clause = re.split(r"\s[—–-]+\s|\bthen\b|\bfollowed by\b|e\.g\.", _without_remarks(text))[0]
    text = first_clause.replace("**", "").strip(" .,;")
    if re.match(rf"(?i)[`_]*(?:{_NO_SKILL})(?![\w-])", text):
        return []
    if marked := re.findall(_MARKED_SKILL, text):
        return marked
    names = re.split(r"\s*,\s*|\s+(?:or|and)\s+", text)
    if all(re.fullmatch(_SKILL_NAME, name) for name in names):
        return names
    return []
