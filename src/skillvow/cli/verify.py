import click

from skillvow.api.proving import verify
from skillvow.cli.output import WITH_FINDINGS, format_option, show
from skillvow.reports.standing_text import verify_lines


@click.command("verify")
@click.argument("path", default=".", type=click.Path(readable=False))
@click.option("--all", "everything", is_flag=True, help="List every finding and every skill, unfolded.")
@click.option("--no-baseline", is_flag=True, help="Report accepted failures as failures.")
@format_option(*WITH_FINDINGS)
def command(path: str, everything: bool, no_baseline: bool, form: str) -> None:
    """Check the files, and derive each skill's standing.

    It needs no config, and runs nothing that the repository says.

    \b
    Example:
      skillvow verify --format github
    """
    verified = verify(path, baseline=not no_baseline)
    show(verified, form, verify_lines(verified, everything))
