"""Which of the repository's files one text links, names or imports."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import product

from msgspec import Struct, field

from skillvow.core import globs, limits, paths
from skillvow.core.errors import SkillvowError
from skillvow.core.text import decode
from skillvow.evidence.imports import Module, imported_modules, is_shell
from skillvow.evidence.words import MAX_PATH_LENGTH, Word, bare_globs, code_words, markdown_words, relative_path
from skillvow.references.paths import expand
from skillvow.skills.catalog import Catalog

_SOURCE_FOLDERS = ("", "src", "lib")
"""Where a project keeps the modules that are imported by their full names."""


class Named(Struct):
    inputs: set[str] = field(default_factory=set)
    """Files, submodules and folders, as `Digests` names them."""
    loose_folders: set[str] = field(default_factory=set)
    """Folders that prose mentions without a link. Most are where the output goes, so they are not inputs."""
    outputs: set[str] = field(default_factory=set)
    """The paths from the root that code writes to. Unknown, and so empty, for code that changes its folder."""
    unresolved: list[Word] = field(default_factory=list)


class NamedFiles:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._snapshot = catalog.snapshot
        self._in_markdown: dict[str, Named] = {}
        self._in_code: dict[str, Named] = {}
        self._matches: dict[str, list[str]] = {}

    def content(self, path: str) -> bytes:
        """Nothing for a file that is too large or cannot be read."""
        try:
            return self._snapshot.read(path, limits.SOURCE_BYTES, keep=False)
        except SkillvowError:
            return b""

    def in_markdown(self, path: str) -> Named:
        """A link is relative to its file. Any other path means the nearest file, from that folder up to the root."""
        if path in self._in_markdown:
            return self._in_markdown[path]
        named = self._in_markdown[path] = Named()
        try:
            markdown = self._snapshot.markdown(path, limits.SOURCE_BYTES)
        except SkillvowError:
            return named
        folders = self._folders_above(path)
        for word in markdown_words(markdown, self._may_be_a_path):
            expanded = expand(self._catalog, word.text, path) if word.text.startswith(("$", "{")) else None
            found = self._nearest(word, folders) if expanded is None else self._nearest(Word(expanded), [""])
            if not found:
                named.unresolved.append(word)
            for key in found:
                if not key.endswith("/") or (word.is_link and not self._is_a_base(key, path)):
                    named.inputs.add(key)
                elif not self._is_a_base(key, path):
                    named.loose_folders.add(key)
        return named

    def in_code(self, path: str) -> Named:
        if path not in self._in_code:
            data = self.content(path)
            source = decode(data, path, lossy=True)
            self._in_code[path] = Named() if "\0" in source else self.in_source(source, path)
        return self._in_code[path]

    def in_source(self, source: str, path: str = "") -> Named:
        """A path in code may be relative to the file, to a folder above it, or to a folder that the code names.

        With no `path`, the source is a command that runs in the root.
        """
        named = Named()
        all_words = list(code_words(source, self._may_be_a_path))
        words = [word for word in all_words if not word.is_output]
        changes_folder = re.search(r"\b(?:cd|pushd|chdir|cwd)\b", source)
        if not changes_folder:
            named.outputs = {paths.join("", word.text) for word in all_words if word.is_output}
        above = self._folders_above(path)
        named_folders = self._named_folders(words, above)
        used_as_base = set()
        if not path or is_shell(path, source):
            folders = [*named_folders, *above[:1]] if changes_folder else [""]
            for glob, folder in product(bare_globs(source), folders):
                named.inputs.update(self._matching(paths.join(globs.escape(folder), glob)))
        for word in words:
            found = {*self._nearest(word, above), *self._nearest(word, [""])}
            for folder in named_folders:
                if inside := self._inside(word, folder):
                    found.update(inside)
                    used_as_base.add(folder + "/")
            if not found:
                named.unresolved.append(word)
            named.inputs |= found
        for module in set(imported_modules(path, source)):
            found = set(self._module_files(module, above, named_folders))
            named.inputs |= found
            used_as_base.update(f"{folder}/" for file in found for folder in paths.ancestors(file))
        named.inputs -= {key for key in named.inputs if key in used_as_base or self._is_a_base(key, path)}
        return named

    def at_the_end_of(self, absolute: str) -> list[str]:
        """The file that an absolute path means in a copy of the repository, wherever that copy was."""
        if len(absolute) > MAX_PATH_LENGTH:
            return []
        names = absolute.split("/")
        for start in range(1, len(names)):
            if found := self._nearest(Word("/".join(names[start:])), [""]):
                return found
        return []

    def _may_be_a_path(self, text: str) -> bool:
        """A quick test that spares most words any further look."""
        if len(text) > MAX_PATH_LENGTH:
            return False
        if "/" in text or "\\" in text or text in self._known_names:
            return True
        return "." in text and " " not in text

    def _folders_above(self, path: str) -> list[str]:
        """Nearest first. A symlink's text may be meant from the link or from its target."""
        real = self._snapshot.resolve(path) or path
        return list(dict.fromkeys([paths.parent(real), *paths.ancestors(path), *paths.ancestors(real)]))

    def _named_folders(self, words: list[Word], above: list[str]) -> list[str]:
        found = {key for word in words for key in self._nearest(Word(word.text, may_be_folder=True), above)}
        return sorted(key.removesuffix("/") for key in found if key.endswith("/"))

    def _inside(self, word: Word, folder: str) -> list[str]:
        """What the word means after `cd folder`, or as `$folder/word`."""
        if word.text.endswith("/*") and relative_path(word.text) == "*":
            return [] if folder in self._folders_of_skills else self._matching(f"{globs.escape(folder)}/*")
        return [key for key in self._nearest(word, [folder]) if key.startswith(folder + "/")]

    def _nearest(self, word: Word, folders: list[str]) -> list[str]:
        path = word.text.lstrip("/") if word.is_link else relative_path(word.text)
        if word.is_link and word.text.startswith("/"):
            folders = [""]
        if "*" in path and not word.is_link:
            return self._nearest_matches(word, path, folders)
        if paths.name(path.rstrip("/")) not in self._known_names and not self._may_enter_submodule(path):
            return []
        for folder in folders:
            place = paths.join(folder, path)
            if not self._may_exist(place):
                continue
            if self._snapshot.is_file(place):
                return [place]
            if self._snapshot.is_folder(place):
                if word.may_be_folder:
                    return [place + "/"]
            elif submodule := self._submodule_at(place, word):
                return [submodule]
        return []

    def _nearest_matches(self, word: Word, glob: str, folders: list[str]) -> list[str]:
        """A glob counts if it says where to look: `rules/*.md` and `$HERE/*.md` do, and a bare `*.md` does not."""
        if not globs.stem(glob):
            is_beside_the_file = word.text.startswith(("$", "/")) and re.fullmatch(r"[\w-]*\*\.\w+", glob)
            if not is_beside_the_file or "/" not in word.text:
                return []
            folders = folders[:1]
        for folder in folders:
            if matches := self._matching(paths.join(globs.escape(folder), glob)):
                return matches
        return []

    def _matching(self, glob: str) -> list[str]:
        if glob not in self._matches:
            self._matches[glob] = self._snapshot.matching(glob)
        return self._matches[glob]

    def _may_enter_submodule(self, path: str) -> bool:
        return "/" in path and bool(self._snapshot.listing.submodule_commits)

    def _submodule_at(self, place: str, word: Word) -> str | None:
        if not word.may_be_folder and "/" not in word.text:
            return None
        for submodule in self._snapshot.listing.submodule_commits:
            if paths.within(self._snapshot.resolve(place) or "", submodule):
                return submodule
        return None

    def _module_files(self, module: Module, above: list[str], named_folders: list[str]) -> Iterable[str]:
        """The nearest files of the module. Failing that, any whose path ends so: a search path may lead there."""
        if len(module[0]) > MAX_PATH_LENGTH:
            return []
        if module[0].startswith("."):
            return self._existing(module, above[:1])
        if not any("*" in tail or paths.name(tail) in self._known_names for tail in module):
            return []
        roots = [paths.join(folder, source) for folder in above for source in _SOURCE_FOLDERS]
        found = self._existing(module, named_folders) + self._existing(module, roots)
        if found:
            return found
        namesakes = [
            path for tail in module for path in self._by_name.get(paths.name(tail), ()) if path.endswith("/" + tail)
        ]
        return namesakes if len(namesakes) == 1 else [path for path in namesakes if not self._catalog.owner(path)]

    def _existing(self, module: Module, folders: list[str]) -> list[str]:
        for folder in folders:
            found = []
            for candidate in module:
                if "*" in candidate:
                    found += self._matching(paths.join(globs.escape(folder), candidate))
                elif self._may_exist(place := paths.join(folder, candidate)) and self._snapshot.is_file(place):
                    found.append(place)
            if found:
                return found
        return []

    def _may_exist(self, place: str) -> bool:
        """A quick test that spares most paths the search for symlinks."""
        return place in self._known_paths or place.startswith(self._unlisted_folders)

    @cached_property
    def _known_paths(self) -> set[str]:
        listing = self._snapshot.listing
        leaves = {*listing.files, *listing.links, *listing.submodule_commits}
        return leaves.union(*map(paths.ancestors, leaves), [""])

    @cached_property
    def _unlisted_folders(self) -> tuple[str, ...]:
        """Symlinks and submodules. The listing has no path below one."""
        listing = self._snapshot.listing
        return tuple(f"{path}/" for path in (*listing.links, *listing.submodule_commits))

    def _is_a_base(self, key: str, path: str) -> bool:
        """Whether it is a folder that paths start from: one above the file itself, or one that holds skills."""
        if not key.endswith("/"):
            return False
        folder = self._snapshot.resolve(key.removesuffix("/")) or ""
        return paths.within(path, folder) or folder in self._folders_of_skills

    @cached_property
    def _folders_of_skills(self) -> set[str]:
        copies = [copy.path for skill in self._catalog.skills for copy in skill.copies]
        return {folder for path in copies for folder in paths.ancestors(paths.parent(path))}

    @cached_property
    def _known_names(self) -> set[str]:
        """The name of every file and folder."""
        listing = self._snapshot.listing
        return {name for path in (*listing.files, *listing.submodules) for name in path.split("/")}

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self._snapshot.files:
            by_name[paths.name(path)].append(path)
        return by_name
