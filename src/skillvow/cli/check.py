import click

from skillvow.api.check import check
from skillvow.cli.options import WITH_FINDINGS, format_option
from skillvow.cli.output import show
from skillvow.reports.standing_text import check_lines


@click.command("check")
@click.argument("path", default=".", type=click.Path(readable=False))
@click.option("--fix", is_flag=True, help="Repair what has one right answer: quoting, a BOM, the file name's case.")
@click.option("--all", "show_all", is_flag=True, help="List notes too.")
@click.option("--no-baseline", is_flag=True, help="Report accepted failures as failures.")
@click.option("--since", metavar="REF", help="Only what is new since REF.")
@format_option(*WITH_FINDINGS)
def command(path: str, fix: bool, show_all: bool, no_baseline: bool, since: str | None, form: str) -> None:
    """Find broken frontmatter, links and references.

    PATH is a repository, a folder in one, or one file.

    \b
    Example:
      skillvow check --fix .claude/skills
    """
    result = check(path, fix=fix, baseline=not no_baseline, since=since)
    show(result, form, check_lines(result, show_all), path=path, since=since)
