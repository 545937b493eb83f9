"""Which occurrences of a skill's name certainly mean the skill."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from skillvow.core import paths
from skillvow.core.config_reader import CONFIG
from skillvow.evidence.markers import markers
from skillvow.pages.projection import MARK
from skillvow.project import Project
from skillvow.references.surfaces import other_names
from skillvow.skills.model import Skill

_HISTORY = ("CHANGELOG", "HISTORY", "RELEASE-NOTES")


class Occurrences:
    def __init__(self, project: Project, skill: Skill, moved: Collection[str]) -> None:
        """`moved` are the paths that will change."""
        self.project, self.skill, self.moved, self.name = project, skill, moved, skill.name
        self.is_only = project.catalog.names[self.name] == [skill]
        self.is_command_too = self.name in other_names(project.catalog, project.graph.surfaces)
        self._lines = self._declaring_lines()

    def _declaring_lines(self) -> dict[str, set[int]]:
        """The lines on which a reader of some format found the name."""
        project, lines = self.project, defaultdict(set)
        for file in self.skill.files:
            lines[file.path].add(file.frontmatter.document.line("name"))
        for reference in project.graph.references:
            if reference.target is self.skill and reference.offset < 0 and self.name in reference.name:
                lines[reference.path].add(reference.line)
        for contract in project.contract_index.contracts.values():
            for name, line in (*contract.input.neighbours.items(), *contract.output.neighbours.items()):
                if project.catalog.resolve(name, contract.path) == [self.skill]:
                    lines[contract.path].add(line)
        return lines

    def find(self, path: str) -> Iterator[tuple[int, bool]]:
        """The offset of each occurrence as a whole word, and whether it is certain."""
        markdown = self.project.snapshot.markdown(path)
        referenced, lines = set(self._referenced(path)), self._lines[path] | set(self._marked(path, markdown.text))
        is_history = paths.name(path).upper().startswith(_HISTORY)
        for match in re.finditer(rf"{re.escape(self.name)}(?![\w-])", markdown.text):
            before = markdown.text[max(match.start() - 300, 0) : match.start()].rpartition("\n")[2]
            if not re.search(r"[\w-]$", before):
                after = markdown.text[match.end() : match.end() + 100].partition("\n")[0]
                certain = match.start() in referenced or self._is_path(path, before, after)
                certain = certain or markdown.line(match.start()) in lines
                yield (
                    match.start(),
                    not is_history and (certain or self._is_declared(path, markdown.text, before, after)),
                )

    def _referenced(self, path: str) -> Iterator[int]:
        found = [r for r in self.project.graph.read(path, self.project.catalog.owner(path)) if r.target]
        others = {reference.offset for reference in found if reference.target is not self.skill}
        is_prose = path.endswith((".md", ".mdx", ".mdc", ".txt")) or path in self.project.graph.surfaces
        for reference in found:
            loose = reference.form in ("slash", "dollar", "term")
            doubtful = loose and (
                self.is_command_too or not (is_prose or (reference.form == "slash" and "-" in self.name))
            )
            if reference.offset not in others and not doubtful and reference.wanted.rpartition(":")[2] == self.name:
                yield reference.offset + reference.name.removesuffix("/SKILL.md").rfind(self.name)

    def _marked(self, path: str, text: str) -> Iterator[int]:
        if "-skill:" in text and not path.endswith(".md"):
            yield from (
                line for line, name in markers(text, path) if self.project.catalog.resolve(name, path) == [self.skill]
            )

    def _is_path(self, path: str, before: str, after: str) -> bool:
        head = re.split(r"[\s`\"'(\[=,@]", before)[-1]
        tail = re.split(r"[^\w.-]", after)[0].rstrip(".")
        if not head.endswith("/") and (head or not after.startswith("/")):
            return False
        if any(place in self.moved for place in self.project.graph.places(head + self.name + tail, path)):
            return True
        return self.is_only and not tail and f"/{head}".endswith("/skills/") and "://" not in head

    def _is_declared(self, path: str, text: str, before: str, after: str) -> bool:
        if text.startswith(MARK):
            return before == "# " or before.startswith(("- Receives from:", "- Hands off to:"))
        if not re.search(r"[\"']$", before) or after[:1] != before[-1]:
            return False
        if path.endswith(".json") and "evals" in path:
            return bool(re.search(r'"skill(?:_name)?": *"$', before)) and (
                self.is_only or self.project.catalog.owner(path) is self.skill
            )
        return path == CONFIG and self.is_only and bool(re.match(r"\s*(?:skills *=|\[rules\.)", before))
