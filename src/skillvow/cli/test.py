import click

from skillvow.api.testing import test
from skillvow.cli.output import WITH_FINDINGS, format_option, show
from skillvow.reports.evidence_text import result_lines
from skillvow.reports.junit import junit


@click.command("test")
@click.argument("skills", nargs=-1)
@format_option("junit", *WITH_FINDINGS)
def command(skills: tuple[str, ...], form: str) -> None:
    """Run the tests that name skills, and record the evidence.

    \b
    Example:
      skillvow test triage
    """
    run = test(skills)
    lines = [junit(run.results)] if form == "junit" else result_lines(run.results, run.findings)
    show(run, form, lines, failure=any(result.outcome in ("fail", "error") for result in run.results))
