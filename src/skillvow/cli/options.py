"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])
RUNNERS = click.Choice(["claude", "codex", "openai", "command"])
WITH_FINDINGS = ("sarif", "github")


def format_option(*more: str) -> Callable[[F], F]:
    choices = click.Choice(["text", "json", *more])
    return click.option("--format", "form", type=choices, default="text", help="How to print the result.")
