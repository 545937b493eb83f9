"""Which occurrences of a skill's name certainly mean the skill."""

import re
from collections import defaultdict
from collections.abc import Collection

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.config_reader import CONFIG
from skillvow.evidence.markers import markers
from skillvow.pages.projection import PAGE_MARKER, lists_skill_names
from skillvow.project import Project
from skillvow.references.graph import Reference
from skillvow.references.surfaces import other_names
from skillvow.skills.model import Skill

_HISTORY_FILES = ("CHANGELOG", "HISTORY", "RELEASE-NOTES")
_PROSE_SUFFIXES = (".md", ".mdx", ".mdc", ".txt")
_AMBIGUOUS_FORMS = ("slash", "dollar", "term")
_MAX_CHARACTERS_BEFORE = 300
_MAX_CHARACTERS_AFTER = 100


class NameOccurrence(Struct, frozen=True):
    offset: int
    is_certain: bool


class OccurrenceFinder:
    def __init__(self, project: Project, skill: Skill, moving_paths: Collection[str]) -> None:
        self.name = skill.name
        self._project = project
        self._catalog = project.catalog
        self._skill = skill
        self._moving_paths = moving_paths
        self._name_is_unique = project.catalog.names[skill.name] == [skill]
        self._name_is_also_a_command = skill.name in other_names(project.catalog, project.graph.surfaces)
        self._declaring_lines = self._find_declaring_lines()

    def find(self, path: str) -> list[NameOccurrence]:
        """Each occurrence of the name as a whole word. None is certain in a changelog, which tells of the past."""
        markdown = self._project.snapshot.markdown(path)
        text = markdown.text
        reference_offsets = self._reference_offsets(path)
        naming_lines = self._declaring_lines[path] | self._test_marker_lines(path, text)
        is_history = paths.name(path).upper().startswith(_HISTORY_FILES)

        occurrences = []
        for match in re.finditer(rf"{re.escape(self.name)}(?![\w-])", text):
            before = _line_before(text, match.start())
            if re.search(r"[\w-]$", before):
                continue
            after = _line_after(text, match.end())
            means_the_skill = (
                match.start() in reference_offsets
                or self._is_in_a_moving_path(path, before, after)
                or markdown.line(match.start()) in naming_lines
                or self._is_in_a_name_field(path, text, before, after)
            )
            occurrences.append(NameOccurrence(match.start(), is_certain=means_the_skill and not is_history))
        return occurrences

    def _find_declaring_lines(self) -> defaultdict[str, set[int]]:
        """By path, the lines on which frontmatter, a manifest, a trigger table or a contract names the skill."""
        lines = defaultdict(set)
        for file in self._skill.files:
            lines[file.path].add(file.frontmatter.document.line("name"))
            if file.is_named_by_id:
                lines[file.path].add(file.frontmatter.document.line("id"))
        for reference in self._project.graph.references:
            has_only_a_line = reference.offset < 0
            if reference.target is self._skill and has_only_a_line and self.name in reference.name:
                lines[reference.path].add(reference.line)
        for contract in self._project.contract_index.contracts.values():
            for name, line in (*contract.input.neighbours.items(), *contract.output.neighbours.items()):
                if self._resolves_to_the_skill(name, contract.path):
                    lines[contract.path].add(line)
        return lines

    def _test_marker_lines(self, path: str, text: str) -> set[int]:
        """The lines such as `# tests-skill: name` that name the skill."""
        if "-skill:" not in text or path.endswith(".md"):
            return set()
        return {line for line, name in markers(text, path) if self._resolves_to_the_skill(name, path)}

    def _resolves_to_the_skill(self, name: str, path: str) -> bool:
        return self._catalog.resolve(name, path) == [self._skill]

    def _reference_offsets(self, path: str) -> set[int]:
        """Where the name stands in each reference that can mean only this skill."""
        all_references = self._project.graph.read(path, self._catalog.owner(path))
        references = [reference for reference in all_references if reference.target]
        offsets_of_other_skills = {reference.offset for reference in references if reference.target is not self._skill}
        offsets = set()
        for reference in references:
            if reference.offset in offsets_of_other_skills or self._may_mean_something_else(reference, path):
                continue
            name_without_plugin = reference.wanted.rpartition(":")[2]
            if name_without_plugin == self.name:
                position_in_reference = reference.name.removesuffix("/SKILL.md").rfind(self.name)
                offsets.add(reference.offset + position_in_reference)
        return offsets

    def _may_mean_something_else(self, reference: Reference, path: str) -> bool:
        """In code, `/stamp` may be a URL and `$stamp` a variable. `/stamp-mail`, with its hyphen, is trusted."""
        if reference.form not in _AMBIGUOUS_FORMS:
            return False
        if self._name_is_also_a_command:
            return True
        is_prose = path.endswith(_PROSE_SUFFIXES) or path in self._project.graph.surfaces
        is_hyphenated_command = reference.form == "slash" and "-" in self.name
        return not is_prose and not is_hyphenated_command

    def _is_in_a_moving_path(self, path: str, before: str, after: str) -> bool:
        """Whether the name is part of a path that the rename moves, as in `skills/stamp/x.md`."""
        prefix = re.split(r"[\s`\"'(\[=,@]", before)[-1]
        extension = re.split(r"[^\w.-]", after)[0].rstrip(".")
        follows_a_folder = prefix.endswith("/")
        begins_a_path = not prefix and after.startswith("/")
        if not follows_a_folder and not begins_a_path:
            return False
        candidates = self._project.graph.places(prefix + self.name + extension, path)
        if any(candidate in self._moving_paths for candidate in candidates):
            return True
        # The path may be that of an installed copy, as in `~/.claude/skills/stamp`.
        is_in_a_skills_folder = f"/{prefix}".endswith("/skills/") and "://" not in prefix
        return is_in_a_skills_folder and not extension and self._name_is_unique

    def _is_in_a_name_field(self, path: str, text: str, before: str, after: str) -> bool:
        """Whether the name stands where a projected page, an eval file or the config has the name of a skill."""
        if text.startswith(PAGE_MARKER):
            return lists_skill_names(before)
        is_quoted = before.endswith(('"', "'")) and after.startswith(before[-1])
        if not is_quoted:
            return False
        if path.endswith(".json") and "evals" in path:
            follows_a_skill_key = re.search(r'"skill(?:_name)?": *"$', before) is not None
            return follows_a_skill_key and (self._name_is_unique or self._catalog.owner(path) is self._skill)
        if path == CONFIG:
            is_a_skill_setting = re.match(r"\s*(?:skills *=|\[rules\.)", before) is not None
            return is_a_skill_setting and self._name_is_unique
        return False


def _line_before(text: str, offset: int) -> str:
    start = max(offset - _MAX_CHARACTERS_BEFORE, 0)
    return text[start:offset].rpartition("\n")[2]


def _line_after(text: str, offset: int) -> str:
    return text[offset : offset + _MAX_CHARACTERS_AFTER].partition("\n")[0]
