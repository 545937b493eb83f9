"""Placing findings in the git repository, of which their project may be a subfolder."""

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding
from skillvow.core.payloads import STDIN
from skillvow.core.repository import project_folder
from skillvow.core.snapshot import Snapshot
from skillvow.reports.places import PlacedFinding


def place_findings(findings: list[Finding], path: str) -> list[PlacedFinding]:
    """`path` is the one that the command was given."""
    if not findings:
        return []
    snapshot = Snapshot.open(path)
    folder = project_folder(snapshot.root)
    return [
        PlacedFinding(
            finding=finding,
            path=_from_top(folder, finding.path),
            real_path=_from_top(folder, _real_path(snapshot, finding.path)),
            line_text=_line_text(snapshot, finding),
        )
        for finding in findings
    ]


def _from_top(folder: str, path: str) -> str:
    return path if path == STDIN else paths.join(folder, path)


def _real_path(snapshot: Snapshot, path: str) -> str:
    if not snapshot.is_file(path):
        return path
    return snapshot.resolve(path) or path


def _line_text(snapshot: Snapshot, finding: Finding) -> str:
    try:
        return snapshot.markdown(finding.path).line_text(finding.line)
    except SkillvowError:
        return ""
