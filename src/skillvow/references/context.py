"""Where a reference stands, and whether the text there says that what it names exists."""

import re

from skillvow.core.markdown import Markdown
from skillvow.core.text import nearest
from skillvow.references import wording
from skillvow.references.graph import Reference, ReferenceGraph
from skillvow.references.layout import Column, Tables
from skillvow.references.paths import is_template, skill_folder

_MIN_SIMILARITY = 0.8


class ReferenceContext:
    def __init__(self, graph: ReferenceGraph) -> None:
        self.graph = graph
        self.catalog = graph.catalog
        self._tables: dict[str, Tables] = {}

    def markdown(self, reference: Reference) -> Markdown:
        return self.catalog.snapshot.markdown(reference.path)

    def around(self, reference: Reference) -> tuple[str, str]:
        return reference.around(self.markdown(reference))

    def line(self, reference: Reference) -> int:
        return self.markdown(reference).line(reference.offset)

    def column(self, reference: Reference) -> Column | None:
        if reference.path not in self._tables:
            self._tables[reference.path] = Tables(self.markdown(reference))
        return self._tables[reference.path].column_at(reference.offset)

    def is_in_running_text(self, reference: Reference) -> bool:
        return self.markdown(reference).region(reference.offset) in ("prose", "span")

    def is_in_a_recipe(self, reference: Reference) -> bool:
        return self.graph.surfaces.get(reference.path) == "recipe"

    def is_in_a_template(self, reference: Reference) -> bool:
        folder = skill_folder(reference.caller, reference.path)
        return folder is not None and is_template(reference.path, folder)

    def claims_it_exists(self, reference: Reference) -> bool:
        """Whether the text says that the thing exists, unlike a template, an example or a denial."""
        if self.is_in_a_template(reference) or self.is_in_a_recipe(reference):
            return False
        if wording.is_disclaimed(*self.around(reference)) or self._is_in_a_denied_series(reference):
            return False
        is_meant = self.is_in_running_text(reference) or self._is_a_call_of_a_plugins_skill(reference)
        return is_meant and not self.is_called_a_predecessor(reference)

    def _is_a_call_of_a_plugins_skill(self, reference: Reference) -> bool:
        """As in `Skill(mail:sort)`, `skill: "mail:sort"` or a misspelt `/mail:sort`, which are mostly written in a block of code."""
        if reference.name.rpartition(":")[0] not in self.catalog.plugin_names:
            return False
        markdown = self.markdown(reference)
        if markdown.region(reference.offset) != "block":
            return False
        before, _ = self.around(reference)
        if self._is_shown_as_old_or_wrong(reference):
            return False
        if reference.form == "slash":
            return self.is_nearly_a_skill_of_its_plugin(reference)
        return reference.form == "tool" or bool(re.search(r"\bskill ?[:=] ?[\"']\Z", before))

    def _is_shown_as_old_or_wrong(self, reference: Reference) -> bool:
        """In a block: as a line of a diff, after a word such as "Before", or below one such as "Wrong"."""
        markdown = self.markdown(reference)
        before, _ = self.around(reference)
        if before.startswith("- skill(") or markdown.fence(reference.offset) == "diff":
            return True
        if re.match(r"\W*(?:before|old|was)\W*/$", before):
            return True
        line = self.line(reference)
        lines_above = map(markdown.line_text, range(max(line - 3, 1), line))
        return any(map(wording.leads_a_mistake, lines_above))

    def is_nearly_a_skill_of_its_plugin(self, reference: Reference) -> bool:
        """As `mail:sorting-letters` is, where the plugin `mail` has `sort-letters`."""
        plugin, _, name = reference.name.rpartition(":")
        own = (known.partition(":")[2] for known in self.catalog.names if known.startswith(f"{plugin}:"))
        return nearest(name, own, _MIN_SIMILARITY) is not None

    def is_called_a_predecessor(self, reference: Reference) -> bool:
        """By the words before it, or by the title of its column."""
        markdown = self.markdown(reference)
        before, _ = self.around(reference)
        if wording.is_called_a_predecessor(before):
            return True
        if wording.ends_a_series_of_predecessors(markdown.text, reference.offset):
            return True
        column = self.column(reference) if before.startswith("|") else None
        return column is not None and wording.titles_predecessors(column.title)

    def _is_in_a_denied_series(self, reference: Reference) -> bool:
        return wording.denies_a_series(self.markdown(reference).text, reference.offset)
