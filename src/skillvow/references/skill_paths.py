"""Whether the path of a SKILL.md that is not there was meant to lead to a skill of this repository."""

from skillvow.core import paths
from skillvow.references import wording
from skillvow.references.context import ReferenceContext
from skillvow.references.graph import Reference, ReferenceGraph
from skillvow.references.listings import Listings
from skillvow.references.ownership import Ownership
from skillvow.references.paths import enclosing_plugin_root


class SkillPaths:
    def __init__(self, graph: ReferenceGraph, ownership: Ownership, listings: Listings) -> None:
        self.graph = graph
        self.catalog = graph.catalog
        self._ownership = ownership
        self._listings = listings
        self._context = ReferenceContext(graph)

    def is_to_be_followed(self, reference: Reference) -> bool:
        if wording.is_placeholder_path(reference.name) or self._context.is_in_a_template(reference):
            return False
        _, after = self._context.around(reference)
        if wording.says_how_to_install(after) and not self._ownership.once_had(reference.wanted):
            return False
        snapshot = self.catalog.snapshot
        places = self.graph.places(reference.name, reference.path)
        if any(snapshot.exists(place) for place in places):
            return False
        is_meant = self._is_an_order_to_read(reference) or self._is_a_pointer(reference)
        return is_meant and not snapshot.ignored(places)

    def is_doubtful(self, reference: Reference) -> bool:
        """Whether it may be sound all the same, and so must not fail."""
        if not self._is_an_order_to_read(reference):
            return True
        if reference.caller is None or reference.path in self.catalog.by_path:
            return False
        # A skill's supporting page may describe the files of another project.
        return reference.wanted not in self.catalog.names and not self._is_link_or_import(reference)

    def _is_an_order_to_read(self, reference: Reference) -> bool:
        if self._is_majordomus_invocation(reference) or self._is_link_or_import(reference):
            return True
        return self._is_told_to_read(reference, self.graph.places(reference.name, reference.path))

    def _is_a_pointer(self, reference: Reference) -> bool:
        """Whether a path with no verb leads from one skill to the next, is listed beside real ones, or once worked."""
        before, _ = self._context.around(reference)
        if (
            not before.endswith("`")
            or reference.wanted in self.catalog.names
            or not self._context.claims_it_exists(reference)
        ):
            return False
        if reference.path in self.catalog.by_path and reference.name == f"../{reference.wanted}/SKILL.md":
            return reference.caller is not None and not wording.teaches_authoring(reference.caller.name)
        if wording.opens_an_item(before) and self._listings.has_a_real_path_beside(reference):
            return True
        return self._ownership.outlived_its_skill(reference)

    def _is_majordomus_invocation(self, reference: Reference) -> bool:
        """Every path on one of the manifest's surfaces is one. On other surfaces, a path into its skills is."""
        layout = self.catalog.snapshot.majordomus
        if layout is None or reference.caller:
            return False
        return layout.holds_surface(reference.path) or layout.holds_skill(reference.name)

    def _is_link_or_import(self, reference: Reference) -> bool:
        before, _ = self._context.around(reference)
        if not before.endswith(("](", "@", "](<")) or self._context.is_in_a_recipe(reference):
            return False
        return self._context.markdown(reference).region(reference.offset) == "prose"

    def _is_told_to_read(self, reference: Reference, places: list[str]) -> bool:
        skills_dirs = (paths.parent(paths.parent(place)) for place in places)
        has_the_folder = any(self.catalog.snapshot.is_folder(folder) for folder in skills_dirs)
        if not has_the_folder and (reference.caller or self._ownership.never_had(reference.wanted)):
            return False  # it speaks of another repository, such as its user's
        if reference.name.startswith(".claude/") and enclosing_plugin_root(self.catalog, reference.path):
            return False  # so does a plugin that lies in a folder of its own
        if not self._context.is_in_a_recipe(reference) and not self._context.is_in_running_text(reference):
            return False
        before, _ = self._context.around(reference)
        return wording.says_to_read(before)
