import click

from skillvow.api.show import show
from skillvow.cli import output
from skillvow.cli.completion import skill_names
from skillvow.cli.options import format_option
from skillvow.reports.run_text import run_lines


@click.command("show")
@click.argument("skill", shell_complete=skill_names)
@click.argument("case", required=False)
@click.option("--run", type=click.IntRange(1), help="The run's number. Default: the latest that failed.")
@click.option("--all", "everything", is_flag=True, help="Print long texts in full.")
@format_option()
def command(skill: str, case: str | None, run: int | None, everything: bool, form: str) -> None:
    """Show what the agent did in a run of a case.

    \b
    Examples:
      skillvow show triage
      skillvow show triage duplicate --run 2
    """
    result = show(skill, case, run=run)
    output.show(result, form, run_lines(result.run, result.others, everything=everything))
