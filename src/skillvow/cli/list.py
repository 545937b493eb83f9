import click

from skillvow.api.list import list_skills
from skillvow.cli.options import format_option
from skillvow.cli.output import show
from skillvow.reports.list_text import list_lines
from skillvow.visibility.setups import HOST_RULES


@click.command("list")
@click.argument("path", default=".", type=click.Path(readable=False))
@click.option("--host", type=click.Choice(list(HOST_RULES)), help="List this host alone.")
@click.option("--user", is_flag=True, help="Add your personal skills, settings and installed plugins.")
@format_option()
def command(path: str, host: str | None, user: bool, form: str) -> None:
    """Say which skills each agent will see, and why not.

    \b
    Examples:
      skillvow list
      skillvow list --host claude --user
    """
    result = list_skills(path, host=host, user=user)
    show(result, form, list_lines(result))
