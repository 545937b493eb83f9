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
    written = report(output, path=path)
    show(written, form, [printable(f"wrote {written.file}, with {count(written.skills, 'skill')}")])
