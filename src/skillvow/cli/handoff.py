import click

from skillvow.api.handoff import handoff_check
from skillvow.cli.options import WITH_FINDINGS, format_option
from skillvow.cli.output import show
from skillvow.reports.contract_text import verdict_lines


@click.group("handoff")
def command() -> None:
    """Check a document that an agent passes on.

    \b
    Example:
      skillvow handoff check handoff.json
    """


@command.command("check")
@click.argument("file", type=click.Path(readable=False))
@click.option("--schema", type=click.Path(readable=False), help="Any JSON Schema. An authoring handoff needs none.")
@click.option("--site", type=click.Path(readable=False), help="A local copy of the site that is cited.")
@click.option("--fetch", is_flag=True, help="Read cited pages from the live site.")
@click.option("--answer", type=click.Path(readable=False), help="What the visitor will be told.")
@click.option("--strict", is_flag=True, help="Reject while anything is unchecked.")
@format_option(*WITH_FINDINGS)
def check_command(
    file: str, schema: str | None, site: str | None, fetch: bool, answer: str | None, strict: bool, form: str
) -> None:
    """Report every violation in FILE: JSON, YAML, Markdown with one such fence, or - for standard input.

    \b
    Example:
      skillvow handoff check cited.json --schema site.schema.json --site public --answer answer.md
    """
    verdict = handoff_check(file, schema=schema, site=site, fetch=fetch, answer=answer, strict=strict)
    show(verdict, form, verdict_lines(verdict), failure=verdict.verdict == "rejected")
