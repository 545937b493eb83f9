"""`--since`: what a change adds, breaks and affects."""

import re
from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from skillvow.checks.audit import audit
from skillvow.checks.finalise import select_reported
from skillvow.checks.repeats import without_faults_of_regrouped_copies
from skillvow.core import history, paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, ordered
from skillvow.core.multisets import keyed, unmatched
from skillvow.project import Project
from skillvow.references.moved_files import differing_folders
from skillvow.standing.facts import invocation
from skillvow.standing.model import AffectedSkill, ChangeSummary, SkillStanding, StandingChange, VerifyResult
from skillvow.standing.result import verify_result
from skillvow.standing.verdict import derive_standings

_PROJECT_WIDE_CODES = ("listing-overflow",)
"""These are about all skills together. An edit can move one to another skill's file without making it new."""
_CODES_OF_DEAD_NAMES = (
    *("link-broken", "link-unresolved", "anchor-missing", "file-missing"),
    *("unknown-skill-invoked", "unknown-skill-mentioned", "unknown-agent"),
)
_CODES_OF_MANIFESTS = ("manifest-invalid", "manifest-mismatch")
_CODES_OF_SCRIPTS = ("file-missing", "script-not-executable")


class _Moves(NamedTuple):
    """What files and skills are called after the change, by what they were called before."""

    paths: dict[str, str]
    ids: dict[str | None, str]


def verify_since(project: Project, ref: str, *, baseline: bool) -> VerifyResult:
    """The standings of today, with only the findings that the commit `ref` did not have."""
    with project.since(ref) as earlier:
        before = derive_standings(earlier)
        after = derive_standings(project)
        changes = _summarise_changes(ref, earlier, before.skills, project, after.skills)
        # Today's baseline and path apply to both sides, so that the two can be compared.
        findings_before = select_reported(project.catalog, before.findings, baseline=baseline)
        findings_after = select_reported(project.catalog, after.findings, baseline=baseline)
        new_findings = _new_findings(earlier, findings_before, project, findings_after)
        new_findings = _with_faults_on_old_lines(earlier, project, new_findings, baseline=baseline)
    return replace(verify_result(project, after.skills, new_findings), changes=changes)


def faults_since(project: Project, ref: str, *, baseline: bool) -> list[Finding]:
    """The findings of `check` that the commit `ref` did not have."""
    with project.since(ref) as earlier:
        return _with_faults_on_old_lines(
            earlier, project, _new_faults(earlier, project, baseline=baseline), baseline=baseline
        )


def _new_faults(earlier: Project, project: Project, *, baseline: bool) -> list[Finding]:
    before = select_reported(project.catalog, audit(earlier), baseline=baseline)
    after = select_reported(project.catalog, audit(project), baseline=baseline)
    return _new_findings(earlier, before, project, after)


def _with_faults_on_old_lines(
    earlier: Project, project: Project, findings: list[Finding], *, baseline: bool
) -> list[Finding]:
    """A change can break a line that it does not touch. That fault is new, and the line's age does not lower it."""
    if not earlier.past.has_old_commits:
        return findings
    with earlier.as_if_new(), project.as_if_new():
        faults = [each for each in _new_faults(earlier, project, baseline=baseline) if each.level != "note"]
    on_old_lines = {
        _place(each): each for each in faults if _line_text(project, each) and project.has_stood(each.path, each.line)
    }
    return ordered([*(each for each in findings if _place(each) not in on_old_lines), *on_old_lines.values()])


def _place(finding: Finding) -> Hashable:
    return finding.path, finding.line, finding.code, finding.subject


def _new_findings(earlier: Project, before: list[Finding], project: Project, after: list[Finding]) -> list[Finding]:
    """Pair off the findings of both sides, and return what is left of `after`.

    Findings on lines with the same text are paired first. So if a file had one dead link to `a.md` and now has two,
    the one on the new line is reported.
    """
    after = without_faults_of_regrouped_copies(earlier.catalog, before, project.catalog, after)
    moves = _Moves(project.renames, _new_ids(earlier, project))
    for key in (_identity_and_line_text, _line_in_any_entry, _identity, _line_in_any_file):
        before, after = unmatched(
            keyed(before, partial(key, earlier, moves)), keyed(after, partial(key, project, _Moves({}, {})))
        )
    return _without_lines_moved_to_new_files(earlier, before, project, after)


def _without_lines_moved_to_new_files(
    earlier: Project, before: list[Finding], project: Project, after: list[Finding]
) -> list[Finding]:
    """A line loses its age when its page is split, and its fault may then have a higher level. It is still old."""
    old_lines = {_dead_name(earlier, finding) for finding in before} - {None}

    def has_moved(finding: Finding) -> bool:
        is_in_a_new_file = not earlier.snapshot.is_file(project.former_path(finding.path))
        return is_in_a_new_file and _dead_name(project, finding) in old_lines

    return [finding for finding in after if not has_moved(finding)]


def _new_ids(earlier: Project, project: Project) -> dict[str | None, str]:
    """The id of today for each skill that the change renamed, or that has gained or lost a namesake."""
    new_ids: dict[str | None, str] = {}
    for old in earlier.catalog.skills:
        if old.id in project.catalog.by_id:
            continue
        moved_to = project.renames.get(old.path)
        new = project.catalog.owner(moved_to) if moved_to else project.catalog.by_path.get(old.path)
        if new and new.id not in earlier.catalog.by_id:
            new_ids[old.id] = new.id
    return new_ids


def _identity(project: Project, moves: _Moves, finding: Finding) -> Hashable:
    """What stays the same about a finding when its line moves, or its file or its skill's folder does."""
    if finding.code in _PROJECT_WIDE_CODES:
        return finding.level, finding.code, finding.subject
    skill = project.catalog.by_id.get(finding.skill or "")
    if skill and skill.folder and paths.within(finding.path, skill.folder):
        path = finding.path.removeprefix(skill.folder)
    else:
        path = moves.paths.get(finding.path, finding.path)
    return finding.level, finding.code, moves.ids.get(finding.skill, finding.skill), path, _subject(moves, finding)


def _subject(moves: _Moves, finding: Finding) -> str:
    """The subject of a hook's finding is a script's path, which moves with the hook's plugin."""
    if finding.skill or finding.code not in _CODES_OF_SCRIPTS or finding.path not in moves.paths:
        return finding.subject
    old_folder, new_folder = differing_folders(finding.path, moves.paths[finding.path])
    if not finding.path.endswith(".json") or not paths.within(finding.subject, old_folder):
        return finding.subject
    return paths.join(new_folder, finding.subject.removeprefix(old_folder).lstrip("/"))


def _identity_and_line_text(project: Project, moves: _Moves, finding: Finding) -> Hashable:
    return _identity(project, moves, finding), _line_text(project, finding)


def _line_in_any_entry(project: Project, moves: _Moves, finding: Finding) -> Hashable:
    """A manifest's subject, such as `/plugins/3/source`, changes when an entry is added above it."""
    if finding.code not in _CODES_OF_MANIFESTS:
        return _identity_and_line_text(project, moves, finding)
    in_any_entry = replace(finding, subject=re.sub(r"/\d+(?=/|$)", "/*", finding.subject))
    return _identity(project, moves, in_any_entry), (_line_text(project, finding) or "").strip(" \t,")


def _line_in_any_file(project: Project, moves: _Moves, finding: Finding) -> Hashable:
    """A line that names its fault, as a dead link does, keeps that fault when it moves to another file."""
    if dead_name := _dead_name(project, finding):
        return finding.level, dead_name
    return _identity(project, moves, finding)


def _dead_name(project: Project, finding: Finding) -> tuple[str, str, str] | None:
    """The code, the name and the line that has it, for a finding about a name that leads nowhere."""
    line = (_line_text(project, finding) or "").strip()
    if finding.code in _CODES_OF_DEAD_NAMES and finding.subject in line:
        return finding.code, finding.subject, line
    return None


def _line_text(project: Project, finding: Finding) -> str | None:
    try:
        return project.snapshot.markdown(finding.path).line_text(finding.line)
    except SkillvowError:
        return None


def _summarise_changes(
    ref: str, earlier: Project, rows_before: list[SkillStanding], project: Project, rows_after: list[SkillStanding]
) -> ChangeSummary:
    ids = _ids_changed_by_namesakes(earlier, project)
    before = {ids.get(row.id, row.id): row.standing for row in rows_before}
    after = {row.id: row.standing for row in rows_after}
    changed_paths = history.changed_since(project.snapshot.root, ref)
    touched = _owner_ids(earlier, changed_paths) | _owner_ids(project, changed_paths)
    edited = sorted(touched & before.keys() & after.keys())
    removed = sorted(before.keys() - after.keys())
    standing_changes = [
        StandingChange(skill_id, before[skill_id], standing)
        for skill_id, standing in after.items()
        if skill_id in before and before[skill_id] != standing
    ]
    return ChangeSummary(
        since=ref,
        added=sorted(after.keys() - before.keys()),
        removed=removed,
        standings=standing_changes,
        affected=_with_callers(project, edited, project) + _with_callers(earlier, removed, project),
    )


def _ids_changed_by_namesakes(earlier: Project, project: Project) -> dict[str, str]:
    """`sort` becomes `mail:sort` when another plugin adds a `sort`. It is neither added nor removed."""
    new_ids = _new_ids(earlier, project)
    unmoved = (old for old in earlier.catalog.skills if old.path in project.catalog.by_path)
    return {old.id: new_ids[old.id] for old in unmoved if old.id in new_ids}


def _owner_ids(project: Project, file_paths: list[str]) -> set[str]:
    owners = (project.catalog.owner(path) for path in file_paths)
    return {owner.id for owner in owners if owner}


def _with_callers(project: Project, skill_ids: list[str], today: Project) -> list[AffectedSkill]:
    """Those of the skills that something references, with the references whose files are left today."""
    affected = []
    for skill_id in skill_ids:
        callers = project.graph.callers.get(project.catalog.by_id[skill_id], ())
        references = [each for each in callers if today.snapshot.exists(today.renames.get(each.path, each.path))]
        if references:
            affected.append(AffectedSkill(skill_id, [invocation(reference) for reference in references]))
    return affected
