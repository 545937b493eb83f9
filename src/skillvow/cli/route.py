from collections.abc import Callable
from typing import Any

import click
import msgspec

from skillvow.api.route import open_router, route_eval
from skillvow.cli.options import format_option
from skillvow.cli.output import show
from skillvow.core.errors import SkillvowError
from skillvow.core.json_reader import read_json
from skillvow.core.payloads import read_argument
from skillvow.reports.routing_text import estimate_lines, route_lines, selected_names
from skillvow.routing.router import RouteResult


@click.command("route")
@click.argument("request", default="")
@click.option("--facts", metavar="JSON", help="Facts that override the derived ones. - reads JSON Lines.")
@click.option("--path", "files", multiple=True, type=click.Path(readable=False), help="A file that the task touches.")
@click.option("--since", metavar="REF", help="The task touches the files changed since REF.")
@click.option("--write", is_flag=True, help="A write is in flight.")
@click.option("--table", type=click.Path(readable=False), help="The trigger table to use.")
@click.option("--why", metavar="SKILL", help="Explain a skill: its rows, or its rank by description.")
@click.option("--top", type=click.IntRange(1, 50), help="How many skills to take by description.")
@click.option("--eval", "evaluate", is_flag=True, help="Score each skill's trigger queries offline.")
@format_option()
def command(
    request: str,
    facts: str | None,
    files: tuple[str, ...],
    since: str | None,
    write: bool,
    table: str | None,
    why: str | None,
    top: int | None,
    evaluate: bool,
    form: str,
) -> None:
    """Say which skills apply to a task, and why.

    \b
    Example:
      skillvow route "fix the rounding in src/fees.py"
    """
    if evaluate:
        estimate = route_eval(table=table)
        show(estimate, form, estimate_lines(estimate))
    router = open_router(".", table)

    def route_with(overrides: Any) -> RouteResult:
        return router.route(request, facts=overrides, files=files, since=since, write=write, why=why, top=top)

    if facts == "-":
        _route_each_input_line(route_with, form)
        return
    overrides = None if facts is None else read_json(facts, "--facts").data
    result = route_with(overrides)
    show(result, form, route_lines(result, with_facts=router.has_table or not request))


def _route_each_input_line(route_with: Callable[[Any], RouteResult], form: str) -> None:
    """Read facts as JSON Lines from standard input, and print one line for each."""
    text, path = read_argument("-")
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            result = route_with(read_json(line, path).data)
        except SkillvowError as error:
            raise SkillvowError(error.message, path, number) from None
        click.echo(msgspec.json.encode(result) if form == "json" else selected_names(result))
