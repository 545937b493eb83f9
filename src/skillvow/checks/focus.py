"""Narrowing to the folder or file that the user named."""

from skillvow.core import paths
from skillvow.core.findings import Finding
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill


def focused_skills(catalog: Catalog) -> list[Skill]:
    focus = catalog.snapshot.focus
    if not focus:
        return catalog.skills
    holder = catalog.owner(focus)
    inside = [s for s in catalog.skills if any(paths.within(copy.path, focus) for copy in s.copies)]
    return inside or ([holder] if holder else [])


def focused_findings(catalog: Catalog, findings: list[Finding]) -> list[Finding]:
    """A skill that is there as a link or a mirror brings along the findings in its real folder."""
    focus = catalog.snapshot.focus
    elsewhere = {
        s.id for s in focused_skills(catalog) if not paths.within(focus, s.folder) and not paths.within(s.source, focus)
    }
    return [f for f in findings if paths.within(f.path, focus) or (f.skill in elsewhere and catalog.owner(f.path))]
