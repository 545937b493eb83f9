"""`skillvow contract` and its subcommands."""

import click

from skillvow.api.contract import contract_check, contract_compile, contract_diff, contract_draft, contract_show
from skillvow.cli.completion import skill_names
from skillvow.cli.options import WITH_FINDINGS, format_option
from skillvow.cli.output import show
from skillvow.core.text import printable
from skillvow.reports.compile_text import compilation_lines
from skillvow.reports.contract_text import contract_lines, diff_lines, verdict_lines


@click.group("contract")
def command() -> None:
    """Show, check, compile, diff or draft a skill's CONTRACT.md.

    \b
    Example:
      skillvow contract show split-epic
    """


@command.command("show")
@click.argument("skill", shell_complete=skill_names)
@format_option()
def show_command(skill: str, form: str) -> None:
    """Print a contract as skillvow reads it.

    \b
    Example:
      skillvow contract show split-epic --format json
    """
    contract = contract_show(skill)
    show(contract, form, contract_lines(contract))


@command.command("check")
@click.argument("skill", shell_complete=skill_names)
@click.option("--input", "input_file", type=click.Path(readable=False), help="What the skill was given.")
@click.option("--output", "output_file", type=click.Path(readable=False), help="What the skill made.")
@click.option("--ready", is_flag=True, help="Check that the files it needs exist and have their fields.")
@click.option("--since", metavar="REF", help="Hold the changes since REF against its boundary and guarantees.")
@click.option("--judge", is_flag=True, help="Ask the [judge] model about the rules that have no check.")
@click.option("--strict", is_flag=True, help="Reject while anything is unchecked.")
@format_option(*WITH_FINDINGS)
def check_command(
    skill: str,
    input_file: str | None,
    output_file: str | None,
    ready: bool,
    since: str | None,
    judge: bool,
    strict: bool,
    form: str,
) -> None:
    """Hold a contract against payloads or files.

    \b
    Example:
      skillvow contract check split-epic --input EPIC.md --output stories.md
    """
    verdict = contract_check(
        skill, input=input_file, output=output_file, ready=ready, since=since, judge=judge, strict=strict
    )
    show(verdict, form, verdict_lines(verdict), failure=verdict.verdict == "rejected")


@command.command("compile")
@click.argument("skill", shell_complete=skill_names)
@click.option("--write", is_flag=True, help="Add the spans to CONTRACT.md.")
@click.option("--judge", is_flag=True, help="Ask the [judge] model for checks for the rules that do not compile.")
@format_option()
def compile_command(skill: str, write: bool, judge: bool, form: str) -> None:
    """Print check spans for a contract's prose rules.

    \b
    Example:
      skillvow contract compile split-epic --write
    """
    compilation = contract_compile(skill, write=write, judge=judge)
    show(compilation, form, compilation_lines(compilation))


@command.command("diff")
@click.argument("ref")
@format_option(*WITH_FINDINGS)
def diff_command(ref: str, form: str) -> None:
    """Show what changed in each contract since REF, and whom that breaks.

    \b
    Example:
      skillvow contract diff origin/main
    """
    diff = contract_diff(ref)
    show(diff, form, diff_lines(diff))


@command.command("draft")
@click.argument("skill", shell_complete=skill_names)
@click.option("--dry-run", is_flag=True, help="Print the draft without writing it.")
@format_option()
def draft_command(skill: str, dry_run: bool, form: str) -> None:
    """Write a first CONTRACT.md from what SKILL.md names.

    \b
    Example:
      skillvow contract draft triage
    """
    draft = contract_draft(skill, write=not dry_run)
    if not dry_run:
        click.echo(printable(f"wrote {draft.path}"), err=True)
    show(draft, form, map(printable, draft.text.splitlines()))
