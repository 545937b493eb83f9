import click

from skillvow.api.record import record
from skillvow.cli.options import WITH_FINDINGS, format_option
from skillvow.cli.output import show
from skillvow.reports.evidence_text import result_lines


@click.command("record")
@click.argument("reports", nargs=-1, type=click.Path(readable=False))
@click.option("--begin", is_flag=True, help="Take the digests now, before the tests run.")
@format_option(*WITH_FINDINGS)
def command(reports: tuple[str, ...], begin: bool, form: str) -> None:
    """Record test results from JUnit reports.

    \b
    Example:
      skillvow record --begin && pytest --junitxml=r.xml; skillvow record r.xml
    """
    recorded = record(*reports, begin=begin)
    if begin:
        show(recorded, form, ["Digests taken. Run the tests now."])
    has_failed = any(result.outcome in ("fail", "error") for result in recorded.results)
    show(recorded, form, result_lines(recorded.results, recorded.findings), failure=has_failed)
