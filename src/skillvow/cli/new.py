import click

from skillvow.api.new import new
from skillvow.cli.options import WITH_FINDINGS, format_option
from skillvow.cli.output import show
from skillvow.handoffs.guide import authoring_guide
from skillvow.reports.authoring_text import guide_lines, scaffold_lines


@click.command("new")
@click.argument("name", required=False)
@click.option("--handoff", type=click.Path(readable=False), help="Build it from this authoring handoff.")
@click.option("--guide", "wants_guide", is_flag=True, help="Print the questions to settle, and a blank handoff.")
@click.option("--in", "folder", metavar="FOLDER", help="Where NAME goes. Default: beside the other skills.")
@format_option(*WITH_FINDINGS)
def command(name: str | None, handoff: str | None, wants_guide: bool, folder: str | None, form: str) -> None:
    """Create a skill with a contract and its first test cases.

    \b
    Examples:
      skillvow new release-notes
      skillvow new --handoff handoff.json
    """
    if wants_guide:
        guide = authoring_guide()
        show(guide, form, guide_lines(guide))
    result = new(name, handoff=handoff, folder=folder)
    show(result, form, scaffold_lines(result))
