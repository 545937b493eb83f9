import os

import click

from skillvow.api.drift import drift
from skillvow.cli.completion import skill_names
from skillvow.cli.options import WITH_FINDINGS, format_option
from skillvow.cli.output import show
from skillvow.core import files
from skillvow.core.payloads import read_argument
from skillvow.reports.trial_text import LOG_MARK, drift_lines, drift_log


@click.command("drift")
@click.argument("skill", required=False, shell_complete=skill_names)
@click.option("--rebase", is_flag=True, help="Make the last window the baseline.")
@click.option(
    "--log", type=click.Path(dir_okay=False), help="Keep a drift-monitor.md here, below any text of your own."
)
@format_option(*WITH_FINDINGS)
def command(skill: str | None, rebase: bool, log: str | None, form: str) -> None:
    """Show each skill's stability over time, with alarms.

    \b
    Example:
      skillvow drift split-epic --log drift-monitor.md
    """
    found = drift(skill, rebase=rebase)
    if log:
        own = read_argument(log)[0].partition(LOG_MARK)[0] if os.path.exists(log) else ""
        files.write_file(log, (own.rstrip() and own.rstrip() + "\n\n") + drift_log(drift() if skill else found))
    show(found, form, drift_lines(found))
