"""The one way from the findings that were raised to the findings that a command reports.

Every command calls `finalise`. `check` and `verify` then call `select_reported`. The two are separate because a
standing is derived in between: a skill stays `invalid` when the baseline accepts its failure.
"""

from collections.abc import Iterable

from skillvow.checks import baseline as baselines
from skillvow.checks.focus import focused_findings
from skillvow.checks.levels import apply_levels
from skillvow.core.findings import Finding, ordered
from skillvow.core.snapshot import Snapshot
from skillvow.skills.catalog import Catalog

_PATH_CODES = ("link-broken", "link-unresolved", "file-missing")
_UNKNOWN_SKILL_CODES = ("unknown-skill-invoked", "unknown-skill-mentioned", "unknown-skill-in-test")


def finalise(
    catalog: Catalog, findings: Iterable[Finding], arguments: Iterable[str] = (), *, earlier: Snapshot | None = None
) -> list[Finding]:
    """One finding for each fault, at the level that `[rules]` and ignore comments give it, in order.

    `arguments` are the files that the user named, as they were typed. `earlier` is the commit of `--since`.
    """
    distinct = _one_refusal_per_file(_without_overlaps(list(findings)))
    return ordered(apply_levels(catalog, distinct, arguments, earlier))


def select_reported(
    catalog: Catalog, findings: Iterable[Finding], *, baseline: bool = True, focus: bool = True
) -> list[Finding]:
    """Put finalised findings in one order, and keep what the user asked to see.

    With `baseline`, an accepted failure becomes a note. With `focus`, only findings at the user's path are kept.
    """
    selected = ordered(findings)
    if baseline:
        selected = baselines.apply(baselines.read(catalog.snapshot), selected)
    if focus:
        selected = focused_findings(catalog, selected)
    return selected


def _without_overlaps(findings: list[Finding]) -> list[Finding]:
    """A line that names a missing skill has one finding for it: the invocation, or else the dead path or agent."""
    invocations = {_place(each): each for each in findings if each.code == "unknown-skill-invoked"}
    agents = {(each.path, each.line, each.subject) for each in findings if each.code == "unknown-agent"}
    dead_paths = {_place(each) for each in findings if each.code in _PATH_CODES and each.level != "note"}

    def is_a_repeat(finding: Finding) -> bool:
        if _missing_skill(finding) is None:
            return False
        if _place(finding) in invocations:
            return invocations[_place(finding)] is not finding
        return finding.code == "unknown-skill-mentioned" and (
            _place(finding) in dead_paths or _place(finding) in agents
        )

    return [finding for finding in findings if not is_a_repeat(finding)]


def _place(finding: Finding) -> tuple[str, int, str | None]:
    return finding.path, finding.line, _missing_skill(finding)


def _one_refusal_per_file(findings: list[Finding]) -> list[Finding]:
    """A file that is past two readers' limits is refused once, at the most exact line."""
    refused_at_a_line = {finding.path for finding in findings if finding.code == "too-large" and finding.line > 1}

    def is_vaguer_repeat(finding: Finding) -> bool:
        return finding.code == "too-large" and finding.line <= 1 and finding.path in refused_at_a_line

    return [finding for finding in findings if not is_vaguer_repeat(finding)]


def _missing_skill(finding: Finding) -> str | None:
    """The skill that the finding says is missing, such as `triage` for a dead link to `../triage/SKILL.md`."""
    if finding.code in _UNKNOWN_SKILL_CODES:
        return finding.subject
    if finding.code in _PATH_CODES and "/SKILL.md" in finding.subject:
        folder = finding.subject.partition("/SKILL.md")[0]
        return folder.rpartition("/")[2]
    return None
