import click

from skillvow.api.report import report
from skillvow.cli.options import format_option
from skillvow.cli.output import show
from skillvow.core.text import count, printable


@click.command("report")
@click.argument("path", default=".", type=click.Path(readable=False))
@click.option("--output", "-o", default="skillvow-report.html", type=click.Path(dir_okay=False), show_default=True)
@click.option("--runs", is_flag=True, help="Add the transcripts of the kept runs. Read them before you share the page.")
@format_option()
def command(path: str, output: str, runs: bool, form: str) -> None:
    """Write an HTML report of all skills, as one file.

    \b
    Example:
      skillvow report -o report.html
    """
    result = report(output, path=path, runs=runs)
    line = printable(f"wrote {result.file}, with {count(result.skills, 'skill')}")
    show(result, form, [line])
