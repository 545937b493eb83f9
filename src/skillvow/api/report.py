"""`report`."""

import os

from msgspec import Struct

from skillvow.api.opening import PathLike, open_project
from skillvow.api.verify import verified
from skillvow.core import files
from skillvow.reports.html.page import page
from skillvow.standing.verdict import derive_standings


class ReportResult(Struct, frozen=True, tag_field="schema", tag="skillvow.report.v1"):
    file: str
    skills: int


def report(file: PathLike, *, path: PathLike = ".") -> ReportResult:
    """Write the standings, the graph, the contracts and the drift as one HTML file."""
    project = open_project(path)
    standings = verified(project, *derive_standings(project))
    files.write_file(os.fspath(file), page(project, standings))
    return ReportResult(os.fspath(file), len(standings.skills))
