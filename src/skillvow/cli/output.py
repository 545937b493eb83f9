"""Printing a result in the format that was asked for."""

import os
import sys
from collections.abc import Iterable
from typing import Any, NoReturn

from skillvow.core import state
from skillvow.core.findings import Finding, failed


def show(
    result: Any,
    form: str,
    lines: Iterable[str],
    *,
    failure: bool = False,
    bad_input: bool = False,
    path: str = ".",
    since: str | None = None,
) -> NoReturn:
    """Print the result, and exit 1 if one of its findings fails, or on a `failure` of another kind. With `bad_input`, exit 2.

    `path` and `since` are those that the command was given.
    """
    findings = getattr(result, "findings", [])
    if form in ("sarif", "github") and failure and not failed(findings):
        print(*lines, sep="\n", file=sys.stderr)  # these formats hold only findings, and so would not say why
    if form == "json":
        lines = [_json(result)]
    elif form == "sarif":
        lines = [_sarif(findings, path)]
    elif form == "github":
        lines = _annotations(findings, path, with_notes=since is None)
        _write_job_summary(result, path)
    elif form == "markdown":
        lines = _summary(result, path)
    _print_lines(lines)
    if bad_input:
        sys.exit(2)
    sys.exit(1 if failure or failed(findings) else 0)


def _sarif(findings: list[Finding], path: str) -> str:
    from importlib.metadata import version

    from skillvow.api.placing import place_findings
    from skillvow.reports.sarif import sarif

    return _json(sarif(place_findings(findings, path), version("skillvow")))


def _annotations(findings: list[Finding], path: str, *, with_notes: bool) -> Iterable[str]:
    from skillvow.api.placing import place_findings
    from skillvow.reports.github import annotations

    annotated = [finding for finding in findings if with_notes or finding.level != "note"]
    return annotations(place_findings(annotated, path))


def _summary(result: Any, path: str) -> Iterable[str]:
    from skillvow.api.placing import place_findings
    from skillvow.reports.markdown import findings_summary_lines, summary_lines
    from skillvow.standing.model import VerifyResult

    findings = place_findings(getattr(result, "findings", []), path)
    if isinstance(result, VerifyResult):
        return summary_lines(result, findings)
    return findings_summary_lines(findings)


def _write_job_summary(result: Any, path: str) -> None:
    """In GitHub Actions, add to the job's summary. One that cannot be written does not change the verdict."""
    file = os.environ.get("GITHUB_STEP_SUMMARY")
    if not file:
        return
    text = "\n".join(_summary(result, path))
    try:
        with open(file, "a", encoding="utf-8") as summary:
            summary.write(f"{text}\n\n")
    except OSError as error:
        print(f"the job summary cannot be written: {error.strerror}", file=sys.stderr)


def _json(value: Any) -> str:
    return state.encode(value).decode().rstrip()


def _print_lines(lines: Iterable[str]) -> None:
    try:
        sys.stdout.write("".join(f"{line}\n" for line in lines))
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has seen enough, as `head` does; the exit code still tells the result
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
