"""Which of a contract's files a noun names: "every PLAN.md", "each story file", "the report", or a path."""

import re
from collections.abc import Iterable, Sequence

from skillvow.contracts.boundary import names
from skillvow.contracts.fields import TableField, parse_field
from skillvow.contracts.model import FileRow
from skillvow.contracts.prose.file_sentence import MaskedSentence, match
from skillvow.contracts.spans import as_glob
from skillvow.core import paths
from skillvow.core.outline import words

_DETERMINER = r"^(?:(?:every|each|all|any|the|an?|of|its) )*"
_ROLE = r"^(?:(?:written|generated|produced|resulting|emitted|target|final) )?"
_WRITTEN = r" (?:written|produced|generated|(?:that )?(?:it|th(?:is|e) skill) (?:writes|produces|creates|generates))$"
_FILE_WORD = r" (?:files?|documents?|docs?|folder|directory)$"


def bare_noun(text: str) -> str:
    """The noun without the words that narrow nothing.

    >>> bare_noun("Each generated story file")
    'story'
    """
    for pattern in (_DETERMINER, _ROLE, _WRITTEN, _FILE_WORD):
        text = re.sub(pattern, "", text, flags=re.IGNORECASE)
    return text


def path_glob(sentence: MaskedSentence, noun: str) -> str | None:
    """The glob of a noun that is a path or a file's name."""
    quoted = sentence.quoted(noun)
    if quoted is None and not re.fullmatch(r"[\w./*\[\]-]+(?:\.\w+|/|/\*+)", noun):
        return None
    return as_glob(quoted or noun, {})


def one_glob(sentence: MaskedSentence, text: str, rows: Sequence[FileRow]) -> str | None:
    """The files of a table that the noun names. None if it names no row, or could mean either of two."""
    globs = list(dict.fromkeys(row.glob for row in rows))
    noun = bare_noun(text)
    if glob := path_glob(sentence, noun):
        if "/" in glob and any(names(known, glob) for known in globs):
            return glob
        return _only(ending_with(glob, globs))
    if match(r"(?:output|input|file|document|artifact)s?", noun):
        return _only(globs)
    return _only(called(noun, globs))


def ending_with(name: str, globs: Iterable[str]) -> list[str]:
    return [glob for glob in globs if f"/{glob}".endswith(f"/{name}")]


def called(noun: str, globs: Sequence[str]) -> list[str]:
    """The globs whose file name has the noun's words. Failing that, those whose innermost named folder has them."""
    wanted = stems(noun)
    if not wanted or not re.fullmatch(r"[A-Za-z -]+", noun):
        return []
    by_name = [glob for glob in globs if _ends_with_words(_name_stems(glob), wanted)]
    return by_name or [glob for glob in globs if _is_of_folder(glob, wanted)]


def _name_stems(glob: str) -> list[str]:
    return stems(paths.name(glob).partition(".")[0])


def _ends_with_words(name: list[str], wanted: list[str]) -> bool:
    """`control-manifest.md` is "the manifest", and is not "the control"."""
    return name[-len(wanted) :] == wanted


def _is_of_folder(glob: str, wanted: list[str]) -> bool:
    """`design/gdd/*.md` is "a GDD". `design/gdd/index.md` has a name of its own, so it is not."""
    return not _name_stems(glob) and _ends_with_words(stems(paths.parent(glob)), wanted)


def stems(text: str) -> list[str]:
    """The words, each in the singular."""
    return [re.sub(r"(?<!s)s$", "", re.sub(r"ies$", "y", word)) for word in words(text).split()]


def is_unlisted(field: TableField, rows: Sequence[FileRow]) -> bool:
    return not any(listed.name == field.name for row in rows for listed in row_fields(row))


def owner(field: TableField, rows: Sequence[FileRow]) -> str | None:
    """The file that a sentence means when it names a field and no file."""
    listing = [row for row in rows if any(listed.name == field.name for listed in row_fields(row))]
    # A row of bare names alone may list a table's columns, so a row with labels or headings comes first.
    marked = [row for row in listing if any(listed.kind != "bare" for listed in row_fields(row))]
    return _only([row.glob for row in marked or listing or rows])


def row_fields(row: FileRow) -> list[TableField]:
    return [field for name in row.fields if (field := parse_field(name))]


def _only(globs: list[str]) -> str | None:
    return globs[0] if len(set(globs)) == 1 else None
