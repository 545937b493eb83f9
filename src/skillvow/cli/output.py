"""Printing a result in the format that was asked for."""

import os
import sys
from collections.abc import Iterable
from typing import Any, NoReturn

from skillvow.core import state
from skillvow.core.findings import failed


def show(result: Any, form: str, lines: Iterable[str], *, failure: bool | None = None) -> NoReturn:
    """Print the result, and exit 1 on a `failure`, which by default is a finding that fails."""
    findings = getattr(result, "findings", [])
    if form == "json":
        lines = [state.encode(result).decode().rstrip()]
    elif form == "sarif":
        from importlib.metadata import version

        from skillvow.reports.sarif import sarif

        lines = [state.encode(sarif(findings, version("skillvow"))).decode().rstrip()]
    elif form == "github":
        from skillvow.reports.github import annotations

        lines = annotations(findings)
    try:
        sys.stdout.write("".join(f"{line}\n" for line in lines))
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has seen enough, as `head` does; the exit code still tells the result
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(int(failed(findings) if failure is None else failure))
