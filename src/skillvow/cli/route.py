import click
import msgspec

from skillvow.api.route import Router, route_eval
from skillvow.cli.options import format_option
from skillvow.cli.output import show
from skillvow.core.errors import SkillvowError
from skillvow.core.json_reader import read_json
from skillvow.core.payloads import read_argument
from skillvow.core.text import printable
from skillvow.reports.routing_text import estimate_lines, route_lines


@click.command("route")
@click.argument("request", default="")
@click.option("--facts", metavar="JSON", help="Facts that override the derived ones. - reads JSON Lines.")
@click.option("--path", "files", multiple=True, type=click.Path(readable=False), help="A file that the task touches.")
@click.option("--since", metavar="REF", help="The task touches the files changed since REF.")
@click.option("--write", is_flag=True, help="A write is in flight.")
@click.option("--table", type=click.Path(readable=False), help="The trigger table to use.")
@click.option("--why", metavar="SKILL", help="Show the first failed condition of each of its rows.")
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
        estimate = route_eval()
        show(estimate, form, estimate_lines(estimate))
    routing = Router(".", table)
    if facts != "-":
        given = None if facts is None else read_json(facts, "--facts").data
        routed = routing.route(request, given, files, since, write, why, top)
        show(routed, form, route_lines(routed))
    text, name = read_argument("-")
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                routed = routing.route(request, read_json(line, name).data, files, since, write, why, top)
            except SkillvowError as error:
                raise SkillvowError(error.message, name, number) from None
            names = " ".join(chosen.skill for chosen in routed.selected) or "-"
            click.echo(msgspec.json.encode(routed) if form == "json" else printable(names))
