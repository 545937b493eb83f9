import click

from skillvow.hosts.hooks.table import HOOK_HOSTS
from skillvow.integrations.hook import main

_HOST_TITLES = " or ".join(host.title for host in HOOK_HOSTS)
_HELP = f"""Answer one hook event of {_HOST_TITLES}.

The host calls it, with the event on standard input. It always exits 0.

\b
Example:
  skillvow init --hooks claude
"""


@click.command("hook", help=_HELP, context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
def command() -> None:
    main()
