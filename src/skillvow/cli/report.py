import click

from skillvow.api.report import report
from skillvow.cli.options import format_option
from skillvow.cli.output import show
from skillvow.core.text import count, printable


@click.command("report")
@click.argument("path", default=".", type=click.Path(readable=False))
@click.option("--output", "-o", default="skillvow-report.html", type=click.Path(dir_okay=False), show_default=True)
@format_option()
def command(path: str, output: str, form: str) -> None:
    """Write the whole system as one HTML file that works offline.

    \b
    Example:
      skillvow report -o report.html
    """
    result = report(output, path=path)
    line = printable(f"wrote {result.file}, with {count(result.skills, 'skill')}")
    show(result, form, [line])
