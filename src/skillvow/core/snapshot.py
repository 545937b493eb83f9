"""One version of a project: its files, listed once and read once."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Protocol

from skillvow.core import globs, limits, majordomus, paths
from skillvow.core.config import Config
from skillvow.core.config_reader import CONFIG, read_config
from skillvow.core.documents import Document
from skillvow.core.errors import SkillvowError
from skillvow.core.git import git, records
from skillvow.core.markdown import Markdown
from skillvow.core.roots import locate
from skillvow.core.text import decode
from skillvow.core.worktree import Listing, WorkTree

_MAX_LINK_HOPS = 40


class FileSource(Protocol):
    """Where a snapshot's files come from."""

    def listing(self) -> Listing: ...

    def read(self, path: str, limit: int) -> bytes: ...

    def chunks(self, path: str) -> Iterator[bytes]: ...


class Snapshot:
    def __init__(
        self, root: str, source: FileSource | None = None, focus: str = "", fallback: Config | None = None
    ) -> None:
        """`fallback` stands in for a config that cannot be read, as in a commit from before it was mended."""
        self.root = root
        self.focus = focus
        """The file or folder that findings narrow to."""
        self.source = source or WorkTree(root)
        self.listing = self.source.listing()
        self._present = frozenset(self.listing.files)
        self._bytes: dict[str, bytes] = {}
        self._markdown: dict[str, Markdown] = {}
        self.majordomus = self._read_majordomus_layout()
        """None unless the repository is in Majordomus's layout."""
        self.default_config = Config(pages=majordomus.PAGES) if self.majordomus else Config()
        try:
            self.config = read_config(lambda path: self.text(path) if self.is_file(path) else None, self.default_config)
        except SkillvowError:
            if fallback is None:
                raise
            self.config = fallback

    def _read_majordomus_layout(self) -> majordomus.MajordomusLayout | None:
        if not self.is_file(majordomus.MANIFEST):
            return None
        try:
            return majordomus.read_layout(self.markdown(majordomus.MANIFEST).text)
        except SkillvowError:
            return None  # Nothing shows whose manifest it is.

    @classmethod
    def open(cls, path: str) -> "Snapshot":
        """The work tree of the project that holds `path`."""
        root, focus = locate(path)
        snapshot = cls(root, focus=focus)
        if focus and not snapshot.exists(focus) and snapshot.is_foreign(focus):
            return cls(f"{root}/{focus}")
        return snapshot

    def is_foreign(self, folder: str) -> bool:
        """Whether a folder on disk is no part of this project, because git ignores it."""
        return os.path.isdir(f"{self.root}/{folder}") and bool(self.ignored([folder + "/"]))

    @cached_property
    def files(self) -> list[str]:
        """The project's own files: not those that `exclude` drops, of a nested project, or in `node_modules`."""
        nested = tuple(path.removesuffix(CONFIG) for path in self.listing.files if path.endswith("/" + CONFIG))
        own = [path for path in self.listing.files if "node_modules/" not in path and not path.startswith(nested)]
        if not self.config.exclude:
            return own
        return [path for path in own if not globs.covers(self.config.exclude, path)]

    def under(self, folder: str, *, every: bool = False) -> list[str]:
        """The project's own files below a folder, or with `every`, excluded ones too."""
        files = self.listing.files if every else self.files
        if not folder:
            return files
        start = bisect_left(files, folder + "/")
        end = bisect_left(files, folder + "0")  # "0" is the character after "/"
        return files[start:end]

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """The paths of every file, by its name."""
        by_name: dict[str, list[str]] = {}
        for path in self.listing.files:
            by_name.setdefault(paths.name(path), []).append(path)
        return by_name

    @cached_property
    def stems(self) -> set[str]:
        """The names of the project's own files and folders, each up to its first dot."""
        return {name.partition(".")[0] for path in self.files for name in path.split("/")}

    def named(self, *names: str) -> list[str]:
        """The project's own files with one of these names, in any folder."""
        return [path for path in self.files if path.endswith(names) and paths.name(path) in names]

    def matching(self, glob: str) -> list[str]:
        stem = globs.stem(glob)
        candidates = [stem] if stem in self._present else self.under(stem, every=True)
        return [path for path in candidates if globs.matches(glob, path)]

    def resolve(self, path: str) -> str | None:
        """The path with its symlinks followed, which may leave the repository. None for a loop."""
        links = self.listing.links
        if not links:
            return path
        resolved = ""
        pending = path.split("/")[::-1]  # a stack, with the next name on top
        hops = 0
        while pending:
            step = paths.join(resolved, pending.pop())
            if step not in links:
                resolved = step
                continue
            hops += 1
            if hops > _MAX_LINK_HOPS:
                return None
            target = links[step]
            is_absolute = paths.escapes(target) and not target.startswith("..")
            if is_absolute:
                return target
            pending += reversed(target.split("/"))
        return resolved

    def is_file(self, path: str) -> bool:
        if path in self._present and path not in self.listing.links:
            return True
        return self.resolve(path) in self._present

    def is_folder(self, path: str) -> bool:
        real = self.resolve(path)
        if real is None:
            return False
        if real == "":
            return True
        files = self.listing.files
        index = bisect_left(files, real + "/")
        return index < len(files) and files[index].startswith(real + "/")

    def exists(self, path: str) -> bool:
        """Whether there is such a file or folder. A path into a submodule gets the benefit of the doubt."""
        if self.is_file(path) or self.is_folder(path):
            return True
        if not self.listing.submodules:
            return False
        real = self.resolve(path) or path
        return any(paths.within(real, submodule) for submodule in self.listing.submodules)

    def is_tracked(self, path: str) -> bool:
        return self.listing.tracked is not None and path in self.listing.tracked and path in self._present

    def ignored(self, candidates: Iterable[str]) -> set[str]:
        """Those of the paths that git ignores."""
        askable = sorted({path for path in candidates if self._can_ask_git_about(path)})
        if not askable or self.listing.tracked is None:
            return set()
        stdin = "".join(f"./{path}\0" for path in askable).encode("utf-8", "surrogateescape")
        fields = records(git(self.root, "check-ignore", "--no-index", "--verbose", "-z", "--stdin", stdin=stdin))
        # Git takes the blank line of a CRLF file for an empty pattern, which any path with a final slash matches.
        matches = zip(fields[2::4], fields[3::4], strict=True)
        return {path.removeprefix("./") for pattern, path in matches if pattern and not pattern.startswith("!")}

    def _can_ask_git_about(self, path: str) -> bool:
        """`git check-ignore` gives up on all paths if one is outside the repository or behind a symlink."""
        if not path or paths.escapes(path) or "\0" in path:
            return False
        return not any(folder in self.listing.links for folder in paths.ancestors(path))

    def read(self, path: str, limit: int = limits.SOURCE_BYTES, *, keep: bool = True) -> bytes:
        if (data := self._bytes.get(path)) is not None:
            return data
        data = self.source.read(self._real_file(path), limit)
        if keep:
            self._bytes[path] = data
        return data

    def chunks(self, path: str) -> Iterator[bytes]:
        """A file of any size, in pieces of at most 1 MiB. Where one piece ends and the next begins is arbitrary."""
        return self.source.chunks(self._real_file(path))

    def _real_file(self, path: str) -> str:
        if path in self._present and path not in self.listing.links:
            return path
        real = self.resolve(path)
        if real is None or real not in self._present:
            raise SkillvowError("no such file in the repository", path)
        return real

    def text(self, path: str, limit: int = limits.SOURCE_BYTES) -> str:
        markdown = self._markdown.get(path)
        if markdown is not None and "\ufffd" not in markdown.text:  # no byte was replaced
            return markdown.text
        return decode(self.read(path, limit), path)

    def markdown(self, path: str, limit: int = limits.PAYLOAD_BYTES) -> Markdown:
        """The file as prose. Bytes that do not decode are replaced."""
        if path not in self._markdown:
            self._markdown[path] = Markdown(decode(self.read(path, limit), path, lossy=True))
        return self._markdown[path]

    def document(self, path: str, *, repeats: bool = False) -> Document:
        """A JSON or YAML file."""
        if path.endswith(".json"):
            from skillvow.core.json_reader import read_json

            return read_json(self.text(path), path, repeats=repeats)
        from skillvow.core.yaml_reader import read_yaml

        return read_yaml(self.text(path), path, repeats=repeats)
