import re
from collections.abc import Iterable
from typing import Any

import click

from skillvow.api.test import test
from skillvow.cli.completion import skill_names
from skillvow.cli.options import RUNNERS, WITH_FINDINGS, format_option
from skillvow.cli.output import show
from skillvow.cli.progress import progress_bar, stop_like_ctrl_c
from skillvow.core.text import printable
from skillvow.evals.results import InvalidCasesError, TestPlan, TestRunResult
from skillvow.reports.trial_text import plan_lines, test_lines


def _parse_shard(_context: click.Context, _option: click.Parameter, value: str | None) -> tuple[int, int] | None:
    if value is None:
        return None
    if not (numbers := re.fullmatch(r"(\d{1,6})/(\d{1,6})", value)):
        raise click.BadParameter("write it as K/N, such as 1/4")
    return int(numbers[1]), int(numbers[2])


@click.command("test")
@click.argument("skills", nargs=-1, shell_complete=skill_names)
@click.option("--case", multiple=True, metavar="NAME", help="Run only this case. May be repeated.")
@click.option("--runner", type=RUNNERS, help="The agent that runs cases. None is chosen for you.")
@click.option("--runs", type=click.IntRange(1, 1000), help="Runs of each case. Default: 5.")
@click.option("--jobs", "-j", type=click.IntRange(1, 256), default=1, help="How many to run side by side.")
@click.option("--max-cost", type=click.FloatRange(0), metavar="USD", help="Start no more runs once this is spent.")
@click.option("--record", is_flag=True, help="Keep the runs in .skillvow/recordings.")
@click.option("--replay", is_flag=True, help="Judge recorded runs again, with no model.")
@click.option("--ablate", is_flag=True, help="Also run without the skill, and report the lift.")
@click.option("--against", metavar="REF", help="Also run each skill as it was at REF, and compare.")
@click.option("--downstream", is_flag=True, help="Also run the next skill on each output.")
@click.option("--shard", metavar="K/N", callback=_parse_shard, help="Run only this share of the tests.")
@click.option("--since", metavar="REF", help="Run only tests whose inputs changed since REF.")
@click.option("--dry-run", is_flag=True, help="Print the plan and run nothing.")
@format_option("junit", *WITH_FINDINGS)
def command(skills: tuple[str, ...], form: str, dry_run: bool, **options: Any) -> None:
    """Run the skills' tests and evals, and record the results.

    \b
    Example:
      skillvow test triage --runner claude --jobs 4 --max-cost 2
    """
    stop_like_ctrl_c()
    errors = []
    try:
        with progress_bar() as progress:
            run = test(skills, dry_run=dry_run, progress=progress, **options)
    except InvalidCasesError as invalid:
        run = invalid.result
        errors = invalid.errors
    for error in errors:
        click.echo(printable(str(error)), err=True)
    if run.interrupted:
        click.echo("interrupted", err=True)
    failed = any(result.outcome in ("fail", "error") for result in run.results)
    lines = _lines(run, form, has_extra_runs=options["ablate"] or options["downstream"])
    show(run, form, lines, failure=failed or run.interrupted, bad_input=bool(errors))


def _lines(run: TestRunResult, form: str, *, has_extra_runs: bool) -> Iterable[str]:
    if form == "junit":
        from skillvow.reports.junit import junit

        return [junit(run.results)]
    if isinstance(run, TestPlan):
        return plan_lines(run, has_extra_runs=has_extra_runs)
    return test_lines(run)
