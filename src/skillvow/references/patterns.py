"""Paths with wildcards, as skills name the files that they pass on: which meet, and which nearly do."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property

from msgspec import Struct

from skillvow.core import globs

_PLACEHOLDER = r"\[[^\]]*\]|<[^>]*>|\$?\{+[^}]*\}+|\$\w+|YYYY-MM-DD|N{3,}"
_ROOT_VARIABLE = r"^(?:\./|\$?\{*\w*(?i:project|repo)[_-](?i:root|dir)\}*/)"
_MAX_ALIKE = 200
_MAX_ONE_WORD_APART = 3


class _Likeness(Enum):
    SAME_FOLDERS = auto()
    FOLDER_REMOVED = auto()
    WORD_REMOVED = auto()
    NOUN = auto()


TwinKey = tuple[_Likeness, tuple[str, ...], frozenset[str], str]
"""A kind of likeness, with the folders, the words and the extension that two patterns must share for it."""


def max_paths_alike(key: TwinKey) -> int:
    """Where more paths than this share the key, as a family of `*-profile.md` does, none stands out as a twin."""
    return _MAX_ONE_WORD_APART if key[0] is _Likeness.WORD_REMOVED else _MAX_ALIKE


def with_wildcards(path: str) -> str:
    """The path from the project's root, with a star for each placeholder.

    >>> with_wildcards("./epics/[epic name]/story-NNN.md")
    'epics/*/story-*.md'
    """
    return re.sub(f"(?:{_PLACEHOLDER})+", "*", re.sub(_ROOT_VARIABLE, "", path))


class PathPattern(Struct, frozen=True, dict=True):
    text: str
    """Such as `epics/*/story-*.md`. A folder ends with a slash."""

    @cached_property
    def folders(self) -> tuple[str, ...]:
        return tuple(self.text.split("/")[:-1])

    @cached_property
    def name(self) -> str:
        """Empty for a folder."""
        return self.text.rpartition("/")[2]

    @cached_property
    def name_words(self) -> frozenset[str]:
        return _words(self.name.rpartition(".")[0])

    @property
    def extension(self) -> str:
        return self.name.rpartition(".")[2]

    def feeds(self, read: "PathPattern") -> bool:
        """Whether a file that is written at this pattern is what the reader means."""
        if not self.name:
            return False
        if not read.name:
            return "*" in self.name and self.folders == read.folders
        if not read.name_words <= self.name_words or not _words("/".join(read.folders)) <= _words(self.text):
            return False
        return globs.matches(read.text, self.text) or globs.matches(self.text, read.text)

    def may_provide(self, read: "PathPattern") -> bool:
        """Whether writing here may give the reader something. Either may leave out its first folders."""
        if not read.name:
            return globs.matches(f"**/{read.text}**", self.text) or self._holds(read)
        if not self.name:
            return not read.name_words and self._holds(read)
        if not (self.name_words <= read.name_words or read.name_words <= self.name_words):
            return False
        return self.feeds(read) or _ends_with(read, self) or _ends_with(self, read)

    def _holds(self, read: "PathPattern") -> bool:
        is_named = any(_words(folder) for folder in self.folders[-1:])
        return is_named and globs.matches("/".join(("**", *self.folders)), "/".join(read.folders))

    def keys_as_written(self) -> Iterator[TwinKey]:
        """A written pattern is a near twin of a read one if they have a key in common."""
        if not self.name:
            return
        for words, extension in ((self.name_words, self.extension), (frozenset(), self.extension), (frozenset(), "")):
            yield _Likeness.SAME_FOLDERS, self.folders, words, extension
            for folders in self._without_a_folder(may_be_last=bool(words)):
                yield _Likeness.FOLDER_REMOVED, folders, words, extension
        yield from self._without_a_word()
        if noun := re.match(r"([a-z]+)-\*", self.name):
            yield _Likeness.NOUN, self.folders[:1], frozenset([_singular(noun[1])]), ""

    def keys_as_read(self) -> Iterator[TwinKey]:
        yield _Likeness.FOLDER_REMOVED, self.folders, self.name_words, self.extension
        for folders in self._without_a_folder(may_be_last=bool(self.name_words)):
            yield _Likeness.SAME_FOLDERS, folders, self.name_words, self.extension
        yield from self._without_a_word()
        if len(self.folders) == 2 and not self.name_words:
            yield _Likeness.NOUN, self.folders[:1], frozenset([_singular(self.folders[1])]), ""

    def _without_a_folder(self, *, may_be_last: bool) -> Iterator[tuple[str, ...]]:
        end = len(self.folders) if may_be_last else len(self.folders) - 1
        for index in range(1, end):
            if "*" not in self.folders[index]:
                yield self.folders[:index] + self.folders[index + 1 :]

    def _without_a_word(self) -> Iterator[TwinKey]:
        if len(self.name_words) < 2:
            return
        for word in sorted(self.name_words):
            yield _Likeness.WORD_REMOVED, self.folders, self.name_words - {word}, self.extension


def _ends_with(whole: PathPattern, end: PathPattern) -> bool:
    """Whether `whole` is an instance of `end`, in any folder. `*/*.md` says too little to count."""
    text = re.sub(r"^\*/(?:\*+/)*", "", end.text) if end.name_words else end.text
    return bool(_words(text.rpartition(".")[0])) and globs.matches(f"**/{text}", whole.text)


def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d_]+", text.lower()))


def _singular(noun: str) -> str:
    return re.sub(r"ies$", "y", noun).removesuffix("s")
