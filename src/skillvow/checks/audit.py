"""Every static audit, in one list of findings."""

from collections.abc import Collection, Iterator

from msgspec import Struct

from skillvow.checks.assets import missing_assets
from skillvow.checks.clashes import drifted_mirrors, duplicate_names, listing_overflows
from skillvow.checks.collisions import collisions
from skillvow.checks.levels import apply_levels
from skillvow.checks.links import broken_links
from skillvow.checks.quirks import quirks
from skillvow.checks.references import dangling, not_invocable
from skillvow.checks.skill_files import file_faults, load_faults
from skillvow.checks.trigger_tables import table_faults
from skillvow.core.findings import Finding, Summary, unreadable
from skillvow.project import Project
from skillvow.references.surfaces import other_names


class ListedSkill(Struct, frozen=True):
    id: str
    path: str


class CheckResult(Struct, frozen=True, tag_field="schema", tag="skillvow.check.v1"):
    skills: list[ListedSkill]
    findings: list[Finding]
    summary: Summary
    repaired: list[str]


def audit(project: Project, former: Collection[str] = ()) -> list[Finding]:
    """`former` names skills that an earlier commit had."""
    return apply_levels(
        project.catalog,
        _once([*_skills(project), *_references(project, former), *_contracts(project), *_routing(project)]),
    )


def _skills(project: Project) -> Iterator[Finding]:
    catalog = project.catalog
    for skill in catalog.skills:
        yield from load_faults(skill, project.snapshot.listing.links)
        yield from drifted_mirrors(skill)
        for file in skill.files:
            yield from file_faults(skill, file)
            yield from quirks(skill, file)
    yield from missing_assets(catalog)
    yield from duplicate_names(catalog)
    yield from listing_overflows(catalog)
    yield from broken_links(catalog, project.graph.pages)


def _references(project: Project, former: Collection[str]) -> Iterator[Finding]:
    graph = project.graph
    recorded = {name for entry in project.ledger.entries.values() for name in entry.skills}
    yield from dangling(graph, {*former, *recorded, *project.site.names()})
    yield from not_invocable(graph)
    yield from project.markers[1]
    yield from (unreadable(error, code="case-invalid") for error in project.cases[1])
    for error in (*project.catalog.errors, *graph.errors):
        owner = project.catalog.owner(error.path or "")
        yield unreadable(error, owner.id if owner else None)


def _contracts(project: Project) -> Iterator[Finding]:
    if project.contract_index.contracts or project.contract_index.unreadable:
        from skillvow.checks.contracts import contract_faults

        yield from contract_faults(project.contract_index, other_names(project.catalog, project.graph.surfaces))


def _routing(project: Project) -> Iterator[Finding]:
    tables, errors = project.tables
    yield from (unreadable(error, code="trigger-invalid") for error in errors)
    for table in tables:
        yield from table_faults(table, project.config.routing.never)
    yield from collisions(project.catalog.skills)


def _once(findings: list[Finding]) -> list[Finding]:
    """One fault is one finding: a skill that is missing is not also a broken link and a doubtful mention."""
    missing = {(f.path, f.line, f.subject): f for f in findings if f.code == "unknown-skill-invoked"}

    def repeats(f: Finding) -> bool:
        if f.code.startswith("link-") and "/SKILL.md" in f.subject:
            return (f.path, f.line, f.subject.partition("/SKILL.md")[0].rpartition("/")[2]) in missing
        return f.code.startswith("unknown-skill-") and missing.get((f.path, f.line, f.subject), f) is not f

    return [f for f in findings if not repeats(f)]
