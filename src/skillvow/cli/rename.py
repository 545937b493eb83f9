import click

from skillvow.api.rename import rename
from skillvow.cli.completion import skill_names
from skillvow.cli.options import format_option
from skillvow.cli.output import show
from skillvow.reports.upkeep_text import rename_lines


@click.command("rename")
@click.argument("old", shell_complete=skill_names)
@click.argument("new")
@click.option("--dry-run", is_flag=True, help="Print the diff and change nothing.")
@format_option()
def command(old: str, new: str, dry_run: bool, form: str) -> None:
    """Rename a skill, its copies and the references to it.

    \b
    Example:
      skillvow rename story-done close-story --dry-run
    """
    result = rename(old, new, dry_run=dry_run)
    show(result, form, rename_lines(result, dry_run))
