"""A skill's Markdown files with their copies, and what they hold once some instructions are removed."""

import re
from collections.abc import Collection, Iterator
from itertools import groupby
from urllib.parse import unquote

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.evals.mutation.instructions import Instruction, MarkdownFile
from skillvow.execution import hiding
from skillvow.pages.projection import page_path
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import SKILL, Skill

_SUFFIXES = (".md", ".markdown", ".mdx")


class Mutants:
    def __init__(self, catalog: Catalog, skill: Skill, answer_keys: Collection[str]) -> None:
        """No agent sees the `answer_keys`, so they hold no instructions."""
        self._catalog = catalog
        self._skill = skill
        self._answer_keys = answer_keys
        self.originals = [self._read(path) for path in self._reached_from(skill.source)]
        self._files = [(file, file) for file in self.originals] + list(self._copies())

    @property
    def paths(self) -> list[str]:
        return [file.path for file, _ in self._files]

    def sections(self) -> list[tuple[Instruction, ...]]:
        return [
            tuple(section)
            for file in self.originals
            for _, section in groupby(file.instructions, key=lambda instruction: instruction.section)
        ]

    def edits(self, removed: Collection[Instruction]) -> dict[str, bytes]:
        """The new content of each file that held one of them."""
        edits = {}
        for file, original in self._files:
            text = file.without([instruction for instruction in removed if instruction.path == original.path])
            if text != file.text:
                edits[file.path] = text.encode()
        return edits

    def _read(self, path: str) -> MarkdownFile:
        return MarkdownFile(path, self._catalog.snapshot.text(path))

    def _reached_from(self, skill_file: str) -> list[str]:
        """The file, and the Markdown that it leads to. The links of a file outside the skill are not followed."""
        folder = paths.parent(skill_file)
        reached = [skill_file]
        for path in reached:
            if not paths.within(path, folder):
                continue
            for target in self._targets(path, folder):
                real = self._catalog.snapshot.resolve(target)
                if real and real not in reached and self._may_instruct(real):
                    reached.append(real)
        return reached

    def _targets(self, path: str, folder: str) -> Iterator[str]:
        """What the file links, and the skill's own files that it names, as in "read `references/tone.md`"."""
        markdown = self._catalog.snapshot.markdown(path)
        for link, _ in markdown.links():
            yield paths.join(paths.parent(path), unquote(re.split("[#?]", link)[0]))
        for word in re.findall(r"[\w./-]+", markdown.text):
            name = word.rstrip(".").lstrip("/")
            if name.lower().endswith(_SUFFIXES):
                candidates = (paths.join(start, name) for start in (paths.parent(path), folder, ""))
                yield from (candidate for candidate in candidates if paths.within(candidate, folder))

    def _may_instruct(self, path: str) -> bool:
        if not path.lower().endswith(_SUFFIXES) or path in self._answer_keys or paths.escapes(path):
            return False
        is_of_another_skill = self._catalog.owner(path) not in (None, self._skill)
        if is_of_another_skill and paths.name(path) == SKILL:
            return False
        return self._catalog.snapshot.is_file(path)

    def _copies(self) -> Iterator[tuple[MarkdownFile, MarkdownFile]]:
        """Each file from which a host could still read a removed instruction, with the file that it repeats."""
        snapshot = self._catalog.snapshot
        skill_files = {file.path for file in self._skill.files if not file.error}
        found = {snapshot.resolve(path) or path for path in hiding.skill_files(self._catalog, self._skill)}
        found.update(path for skill_file in skill_files for path in self._reached_from(skill_file))
        found -= {file.path for file in self.originals}
        main_copies = {*skill_files, page_path(self._catalog.config.pages, self._skill)}
        for path in sorted(filter(self._may_instruct, found)):
            try:
                file = self._read(path)
            except SkillvowError:
                continue
            original = self.originals[0] if path in main_copies else self._original_of(file)
            if original:
                yield file, original

    def _original_of(self, copy: MarkdownFile) -> MarkdownFile | None:
        candidates = [
            file for file in self.originals if file.text == copy.text or paths.name(file.path) == paths.name(copy.path)
        ]
        return max(candidates, key=lambda file: _shared_ending(file.path, copy.path), default=None)


def _shared_ending(path: str, other: str) -> int:
    parts = path.split("/")
    return sum(f"/{other}".endswith("/" + "/".join(parts[start:])) for start in range(len(parts)))
