from typing import Any

import click

from skillvow.api.mutate import mutate
from skillvow.cli.completion import skill_names
from skillvow.cli.options import RUNNERS, WITH_FINDINGS, format_option
from skillvow.cli.output import show
from skillvow.cli.progress import progress_bar, stop_like_ctrl_c
from skillvow.reports.mutation_text import mutation_lines


@click.command("mutate")
@click.argument("skill", shell_complete=skill_names)
@click.option("--runner", type=RUNNERS, help="The agent that runs cases. None is chosen for you.")
@click.option("--runs", type=click.IntRange(1, 1000), help="Runs that a case must pass. Default: 5.")
@click.option("--jobs", "-j", type=click.IntRange(1, 256), default=1, help="How many to run side by side.")
@click.option("--max-cost", type=click.FloatRange(0), metavar="USD", help="Start no more runs once this is spent.")
@click.option("--min-score", type=click.FloatRange(0, 1), metavar="SHARE", help="Fail if a smaller share is caught.")
@click.option("--fresh", is_flag=True, help="Use no earlier run.")
@click.option("--dry-run", is_flag=True, help="Print the range of runs, and call no agent.")
@format_option(*WITH_FINDINGS)
def command(skill: str, form: str, **options: Any) -> None:
    """Find the instructions that no test checks.

    \b
    Example:
      skillvow mutate triage --runner claude --runs 3 --max-cost 5
    """
    stop_like_ctrl_c()
    with progress_bar() as progress:
        result = mutate(skill, progress=progress, **options)
    show(result, form, mutation_lines(result), failure=result.interrupted)
