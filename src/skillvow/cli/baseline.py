import click

from skillvow.api.baseline import baseline
from skillvow.cli.options import format_option
from skillvow.cli.output import show
from skillvow.reports.upkeep_text import baseline_lines


@click.command("baseline")
@click.argument("path", default=".", type=click.Path(readable=False))
@click.option("--add", is_flag=True, help="Also accept today's new failures.")
@format_option()
def command(path: str, add: bool, form: str) -> None:
    """Remove fixed failures from the list of accepted ones.

    \b
    Example:
      skillvow baseline
    """
    result = baseline(path, add=add)
    show(result, form, baseline_lines(result))
