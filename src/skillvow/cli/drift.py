import click

from skillvow.api.drift import drift, drift_with_log
from skillvow.cli.completion import skill_names
from skillvow.cli.options import WITH_FINDINGS, format_option
from skillvow.cli.output import show
from skillvow.reports.drift_text import drift_lines


@click.command("drift")
@click.argument("skill", required=False, shell_complete=skill_names)
@click.option("--rebase", is_flag=True, help="Make the last window the baseline.")
@click.option(
    "--log", type=click.Path(dir_okay=False), help="Keep a drift-monitor.md here, below any text of your own."
)
@format_option(*WITH_FINDINGS)
def command(skill: str | None, rebase: bool, log: str | None, form: str) -> None:
    """Show whether a skill's behaviour has changed over time.

    \b
    Example:
      skillvow drift split-epic --log drift-monitor.md
    """
    result = drift_with_log(skill, rebase=rebase, log_file=log) if log else drift(skill, rebase=rebase)
    show(result, form, drift_lines(result))
