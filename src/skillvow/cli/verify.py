import click

from skillvow.api.verify import verify
from skillvow.cli.options import WITH_FINDINGS, format_option
from skillvow.cli.output import show
from skillvow.reports.standing_text import verify_lines


@click.command("verify")
@click.argument("path", default=".", type=click.Path(readable=False))
@click.option("--all", "show_all", is_flag=True, help="List every finding and every skill, unfolded.")
@click.option("--no-baseline", is_flag=True, help="Report accepted failures as failures.")
@click.option("--since", metavar="REF", help="The pull-request view: only what is new since REF.")
@format_option("markdown", *WITH_FINDINGS)
def command(path: str, show_all: bool, no_baseline: bool, since: str | None, form: str) -> None:
    """Find what is broken, and which skills lack tests or CI.

    It needs no config, and runs nothing that the repository says.

    \b
    Examples:
      skillvow verify
      skillvow verify --since origin/main --format markdown
    """
    result = verify(path, since=since, baseline=not no_baseline)
    show(result, form, verify_lines(result, show_all), path=path, since=since)
