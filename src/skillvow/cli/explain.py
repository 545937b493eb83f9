import click

from skillvow.api.explain import explain
from skillvow.cli.completion import skills_and_codes
from skillvow.cli.options import format_option
from skillvow.cli.output import show
from skillvow.reports.explanation_text import explanation_lines


@click.command("explain")
@click.argument("subject", metavar="SKILL|CODE|TERM", shell_complete=skills_and_codes)
@click.option("--term", is_flag=True, help="Explain the code or term, even if a skill has that name.")
@format_option()
def command(subject: str, term: bool, form: str) -> None:
    """Explain a skill, a finding code or a word in the output.

    \b
    Examples:
      skillvow explain triage
      skillvow explain link-broken
      skillvow explain orphan
    """
    result = explain(subject, term=term)
    show(result, form, explanation_lines(result), failure=False)  # it answers a question, and gives no verdict
