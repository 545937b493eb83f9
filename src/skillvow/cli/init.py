import click

from skillvow.api.init import init
from skillvow.cli.options import format_option
from skillvow.cli.output import show
from skillvow.hosts.hooks.table import HOOK_HOSTS
from skillvow.reports.upkeep_text import init_lines


@click.command("init")
@click.argument("path", default=".", type=click.Path(readable=False))
@click.option("--check-only", is_flag=True, help="Gate on `check` alone, without standings.")
@click.option(
    "--from", "source", metavar="URL", help="Where CI installs skillvow from. Default: where this copy came from."
)
@click.option(
    "--hooks",
    type=click.Choice([host.name for host in HOOK_HOSTS]),
    help="Only add `skillvow hook` to this host's settings.",
)
@format_option()
def command(path: str, check_only: bool, source: str | None, hooks: str | None, form: str) -> None:
    """Set up a config and CI, and accept today's failures.

    \b
    Example:
      skillvow init --from git+https://example.com/skillvow.git
    """
    result = init(path, check_only=check_only, source=source, hooks=hooks)
    show(result, form, init_lines(result, check_only=check_only))
