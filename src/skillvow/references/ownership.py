"""Whether a missing skill should be in this repository, or may as well be installed from another."""

from collections import Counter
from functools import cached_property

from skillvow.core.text import is_one_typo_apart
from skillvow.references.graph import Reference, ReferenceGraph
from skillvow.references.link_wording import is_scraped
from skillvow.skills.external import enabled_plugins, locked_names

_NEAR_LINES = 2
_MIN_FAMILY = 2


class Ownership:
    def __init__(self, graph: ReferenceGraph) -> None:
        self.graph = graph
        self.catalog = graph.catalog
        self._plugins = {plugin.name for plugin in self.catalog.plugins}

    def belongs_here(self, name: str, references: list[Reference]) -> bool:
        """Where a repository uses others' skills too, being called a skill does not show that."""
        authored = [reference for reference in references if not self._is_in_a_copied_page(reference)]
        if not authored:
            return False
        if name.rpartition(":")[0] in self._plugins or self._is_akin(name):
            return True
        return any(self._is_in_company(reference) for reference in authored) or not self._uses_outside_skills

    def _is_akin(self, name: str) -> bool:
        """Whether it is a real name misspelt, reordered, lengthened or shortened, or one of a family by prefix."""
        words = name.split("-")
        if self._families[words[0]] >= _MIN_FAMILY or words[0] in self._plugins:
            return True
        for known in self.catalog.names:
            known_words = set(known.split("-"))
            if known_words <= set(words) or len(known_words.intersection(words)) > 1 or is_one_typo_apart(name, known):
                return True
        return False

    def _is_in_company(self, reference: Reference) -> bool:
        """Whether a real skill is written in the same form: in the same file for a command, or else nearby."""
        lines = self._lines_of_skills.get((reference.path, reference.form), set())
        if reference.form in ("slash", "dollar"):
            return bool(lines)
        line = self.catalog.snapshot.markdown(reference.path).line(reference.offset)
        return any(abs(line - other) <= _NEAR_LINES for other in lines)

    def _is_in_a_copied_page(self, reference: Reference) -> bool:
        if reference.caller is None or reference.path in self.catalog.by_path:
            return False
        return is_scraped(self.catalog.snapshot.markdown(reference.path))

    @cached_property
    def _families(self) -> Counter[str]:
        return Counter(skill.id.partition("-")[0] for skill in self.catalog.skills)

    @cached_property
    def _lines_of_skills(self) -> dict[tuple[str, str], set[int]]:
        lines: dict[tuple[str, str], set[int]] = {}
        for reference in self.graph.references:
            lines.setdefault((reference.path, reference.form), set()).add(reference.line)
        return lines

    @cached_property
    def _uses_outside_skills(self) -> bool:
        snapshot = self.catalog.snapshot
        return bool(enabled_plugins(snapshot) - self._plugins or locked_names(snapshot, self.catalog.skills))
