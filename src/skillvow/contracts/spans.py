"""The paths, fields and skills that a line of a contract names."""

import re
from collections.abc import Iterator, Mapping

SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)(.+?)(?<!`)\1(?!`)", re.DOTALL)
_ENDINGS = (
    "md mdx txt json jsonl yaml yml toml ini cfg csv tsv xml html css js mjs ts tsx jsx py rb go rs java kt cs c h "
    "cpp gd sh sql lock pdf png svg log env ipynb mod godot"
)
_FILE = rf"(?:Makefile|Dockerfile|LICENSE|justfile|\.[\w.-]+|.*\.(?:{_ENDINGS.replace(' ', '|')}))"
_NOBODY = r"none|n/?a|tbd|todo|user|human|manual|any|nobody|nothing|varies|various|unknown|terminal|end|no"


def without_remarks(text: str) -> str:
    """The text without what stands in parentheses outside code."""
    kept, depth = [], 0
    for piece in re.findall(r"`[^`]*`|[()]|[^`()]+|`", text):
        depth += piece == "("
        if not depth:
            kept.append(piece)
        depth -= piece == ")" and depth > 0
    return "".join(kept)


def as_glob(written: str, placeholders: Mapping[str, str]) -> str | None:
    """The glob for a word that is a path, or None for a key, a field or a `/skill`.

    >>> as_glob("epics/[slug]/story-NNN.md", {}), as_glob("<code root>/", {"code root": "src"}), as_glob("a.b", {})
    ('epics/*/story-*.md', 'src/**', None)
    """

    def filled(match: re.Match[str]) -> str:
        return placeholders.get(match[0][1:-1].strip(), placeholders.get(match[0], "\0")).rstrip("/")

    written = written.strip()
    if re.match(r"[A-Za-z]+://|[~#@$]|\.\./", written) or len(written) > 500:
        return None
    glob = re.sub(r"\[[^\]]*\]|<[^>]*>|\{[^{},]*\}|N{3,}|YYYY-MM-DD", filled, written.replace("\\", "/"))
    glob = re.sub(r"\*?\0[\0*]*", "*", glob).removeprefix("./")
    is_file = bool(re.fullmatch(_FILE, glob.rpartition("/")[2]))
    if glob.startswith("/"):
        if " " in glob or not (is_file or glob.endswith("/")):
            return None
        glob = glob[1:]
    if re.search(r"[:=|\"'();]|^\S+ (?:-|\S*/)", glob) and not re.fullmatch(r"[\w .-]+/[\w ./*-]*", glob):
        return None
    if (
        not glob
        or not (is_file or "/" in glob or glob == "**")
        or (" " in glob and not (is_file or glob.endswith(("/", "*"))))
    ):
        return None
    return glob + "**" if glob.endswith("/") else glob


def globs_in(text: str, placeholders: Mapping[str, str]) -> Iterator[str]:
    """The paths that a line lists. One in a remark, or that is only cited as a source, is not listed."""
    text = without_remarks(text)
    found = list(SPAN.finditer(text))
    for span in found:
        cited = re.search(r"\b(?:from|per|see|except|excluding)\s+$", text[max(span.start() - 12, 0) : span.start()])
        if not cited and (glob := as_glob(span[2], placeholders)):
            yield glob
    if not found:
        for part in text.split(","):
            word = "".join(part.split()[:1]).replace("\\", "").rstrip(".;:")
            if re.search(r"/$|\.\w+$|/\*", word) and (glob := as_glob(word, placeholders)):
                yield glob


def fields_in(text: str) -> tuple[str, ...]:
    """The fields that a table's cell lists: its code spans, or with none, what is plainly a heading or a label."""
    text = without_remarks(text)
    found = [span[2].strip() for span in SPAN.finditer(text) if not re.fullmatch(rf"\[\w+\]|{_FILE}", span[2])]
    bare = (part.strip() for part in text.split(","))
    return tuple(dict.fromkeys(found or [part for part in bare if re.fullmatch(r"#+ .+|[\w ]+:(?: \w+)?", part)]))


def skills_in(text: str) -> list[str]:
    """The skills that a neighbour's line names.

    >>> skills_in("`/a` or /b (then /c)"), skills_in("a-b"), skills_in("None"), skills_in("[NEXT] (e.g., `/x`)")
    (['a', 'b'], ['a-b'], [], [])
    """
    text = re.split(r"\s[—–-]+\s|\bthen\b|e\.g\.", without_remarks(text))[0].replace("**", "").strip(" .")
    marked = re.findall(r"(?:(?<![\w/.\]>])[/$]|skill://|`|\[)([a-z0-9][a-z0-9:-]*)(?![\w/.-]\w|/)(?<!-)", text)
    if re.match(rf"(?i)[`_]*(?:{_NOBODY})(?![\w-])", text):
        return []
    bare = re.split(r"\s*,\s*|\s+(?:or|and)\s+", text)
    return marked or (bare if all(re.fullmatch(r"[a-z0-9][a-z0-9:-]*", name) for name in bare) else [])
