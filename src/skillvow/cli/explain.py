import click

from skillvow.api.explain import explain
from skillvow.cli.completion import skills_and_codes
from skillvow.cli.options import format_option
from skillvow.cli.output import show
from skillvow.reports.explanation_text import rule_lines, skill_lines
from skillvow.standing.explanation import RuleExplanation


@click.command("explain")
@click.argument("subject", metavar="SKILL|CODE", shell_complete=skills_and_codes)
@format_option()
def command(subject: str, form: str) -> None:
    """Show a skill's facts and callers, or the rule behind a code.

    \b
    Examples:
      skillvow explain triage
      skillvow explain link-broken
    """
    result = explain(subject)
    lines = rule_lines(result) if isinstance(result, RuleExplanation) else skill_lines(result)
    show(result, form, lines, failure=False)  # it answers a question, and gives no verdict
