"""`report`."""

import os

from msgspec import Struct

from skillvow.api.opening import PathLike, open_project
from skillvow.api.verify import verified
from skillvow.core import files
from skillvow.reports.html.page import render_page
from skillvow.standing.report_data import report_data
from skillvow.standing.verdict import derive_standings


class ReportResult(Struct, frozen=True, tag_field="schema", tag="skillvow.report.v1"):
    file: str
    skills: int


def report(file: PathLike, *, path: PathLike = ".", runs: bool = False) -> ReportResult:
    """Write the faults, standings, contracts and drift as one HTML file. `runs` adds the kept transcripts."""
    project = open_project(path)
    standings, findings = derive_standings(project)
    data = report_data(project, verified(project, standings, findings), runs=runs)
    files.write_file(os.fspath(file), render_page(data))
    return ReportResult(os.fspath(file), len(data.skills))
