"""Printing a result in the format that was asked for."""

import os
import sys
from collections.abc import Iterable
from typing import Any, NoReturn

from skillvow.core import state
from skillvow.core.findings import failed


def show(result: Any, form: str, lines: Iterable[str], *, failure: bool = False) -> NoReturn:
    """Print the result, and exit 1 if one of its findings fails, or on a `failure` of another kind."""
    findings = getattr(result, "findings", [])
    if form in ("sarif", "github") and failure and not failed(findings):
        print(*lines, sep="\n", file=sys.stderr)  # these formats hold only findings, and so would not say why
    if form == "json":
        lines = [_json(result)]
    elif form == "sarif":
        from importlib.metadata import version

        from skillvow.reports.sarif import sarif

        lines = [_json(sarif(findings, version("skillvow")))]
    elif form == "github":
        from skillvow.reports.github import annotations

        lines = annotations(findings)
    _print_lines(lines)
    sys.exit(1 if failure or failed(findings) else 0)


def _json(value: Any) -> str:
    return state.encode(value).decode().rstrip()


def _print_lines(lines: Iterable[str]) -> None:
    try:
        sys.stdout.write("".join(f"{line}\n" for line in lines))
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has seen enough, as `head` does; the exit code still tells the result
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
