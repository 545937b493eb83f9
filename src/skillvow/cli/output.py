"""The `--format` option, and printing a result in that format."""

import sys
from collections.abc import Callable, Iterable
from typing import Any, NoReturn, TypeVar

import click

from skillvow.core import state
from skillvow.core.findings import failed

F = TypeVar("F", bound=Callable[..., Any])
RUNNERS = click.Choice(["claude", "codex", "openai", "command"])
WITH_FINDINGS = ("sarif", "github")


def format_option(*more: str) -> Callable[[F], F]:
    choices = click.Choice(["text", "json", *more])
    return click.option("--format", "form", type=choices, default="text", help="How to print the result.")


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
    sys.stdout.write("".join(f"{line}\n" for line in lines))
    sys.stdout.flush()
    sys.exit(int(failed(findings) if failure is None else failure))
