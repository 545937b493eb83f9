import click

from skillvow.api.docs import docs
from skillvow.cli.options import format_option
from skillvow.cli.output import show
from skillvow.reports.upkeep_text import pages_lines


@click.command("docs")
@click.argument("path", default=".", type=click.Path(readable=False))
@format_option()
def command(path: str, form: str) -> None:
    """Write a Markdown page for each skill.

    \b
    Example:
      skillvow docs && git add docs/skills
    """
    result = docs(path)
    show(result, form, pages_lines(result))
