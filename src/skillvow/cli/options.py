"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from skillvow.core.runner_table import RUNNER_KINDS

F = TypeVar("F", bound=Callable[..., Any])
RUNNERS = click.Choice(list(RUNNER_KINDS))
WITH_FINDINGS = ("sarif", "github")


def format_option(*extra_formats: str) -> Callable[[F], F]:
    choices = click.Choice(["text", "json", *extra_formats])
    return click.option("--format", "form", type=choices, default="text", help="How to print the result.")
