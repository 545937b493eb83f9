"""Names that are skills by the company they keep: in a table's Skill column, a list or a series of real skills."""

from collections import defaultdict
from functools import cached_property

from skillvow.core import paths
from skillvow.references import wording
from skillvow.references.context import ReferenceContext
from skillvow.references.graph import Reference
from skillvow.references.layout import Column, enclosing_headings, heading_above
from skillvow.references.mentions import Form

_NEAR_LINES = 2


class Listings:
    def __init__(self, context: ReferenceContext) -> None:
        self.graph = context.graph
        self._context = context
        self._skill_columns: dict[str, set[Column | None]] = {}

    def lists_as_a_skill(self, reference: Reference, before: str, after: str) -> bool:
        return (
            self._is_in_a_list(reference, before)
            or (self._is_in_a_skill_column(reference, before) and not wording.is_called_a_program(after))
            or self._is_in_a_series(reference, before, after)
        )

    def count_skills_beside(self, reference: Reference) -> int:
        """How many of the four lines around it name a real skill in the same form."""
        line = self._context.line(reference)
        return sum((reference.path, line + step, reference.form) in self._skills_by_line for step in (-2, -1, 1, 2))

    def has_a_route_beside(self, reference: Reference, before: str) -> bool:
        """Whether a real skill within two lines follows the same word or arrow, as in "For parcels, use `weigh-mail`"."""
        lead = wording.lead_of_a_route(before)
        if lead is None:
            return False
        line = self._context.line(reference)
        others = (each for each in self._by_path[reference.path] if each.target is not each.caller)
        near = (each for each in others if each.form == reference.form and abs(each.line - line) <= _NEAR_LINES)
        return any(wording.lead_of_a_route(self._context.around(each)[0]) == lead for each in near)

    def has_a_real_path_beside(self, reference: Reference) -> bool:
        """Whether a line next to it gives the path of a real skill in the same folder."""
        line = self._context.line(reference)
        beside = (self._skills_by_line.get((reference.path, line + step, "path"), ()) for step in (-1, 1))
        folders = {paths.parent(paths.parent(path)) for written in beside for path in written}
        return paths.parent(paths.parent(reference.name)) in folders

    def _is_in_a_list(self, reference: Reference, before: str) -> bool:
        if not wording.opens_an_item_in_markup(before):
            return False
        neighbours = self.count_skills_beside(reference)
        if not neighbours:
            return False
        markdown = self._context.markdown(reference)
        if "skill" in heading_above(markdown.text, reference.offset) and neighbours > 1:
            return True
        return any("related skills" in heading for heading in enclosing_headings(markdown, reference.offset))

    def _is_in_a_skill_column(self, reference: Reference, before: str) -> bool:
        """Whether its column is titled as one of skills, and holds a real one."""
        if "|" not in before or not wording.is_an_entry_of_a_cell(before):
            return False
        column = self._context.column(reference)
        if column is None or not wording.titles_skills(column.title):
            return False
        if reference.path not in self._skill_columns:
            self._skill_columns[reference.path] = {
                self._context.column(known) for known in self._by_path[reference.path]
            }
        return column in self._skill_columns[reference.path]

    def _is_in_a_series(self, reference: Reference, before: str, after: str) -> bool:
        """Whether its line speaks of skills and names two real ones, one of them a comma away."""
        if "skill" not in before:
            return False
        line = self._context.line(reference)
        known = self._skills_by_line.get((reference.path, line, reference.form), set())
        return len(known) > 1 and not known.isdisjoint(wording.neighbours_in_series(before, after))

    @cached_property
    def _skills_by_line(self) -> dict[tuple[str, int, Form], set[str]]:
        names = defaultdict(set)
        for reference in self.graph.references:
            names[reference.path, reference.line, reference.form].add(reference.name)
        return dict(names)

    @cached_property
    def _by_path(self) -> defaultdict[str, list[Reference]]:
        by_path = defaultdict(list)
        for reference in self.graph.references:
            by_path[reference.path].append(reference)
        return by_path
