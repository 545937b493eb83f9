import click

from skillvow.hosts.hooks.table import HOOK_HOSTS
from skillvow.integrations.hook import main

_HOST_TITLES = ", ".join(dict.fromkeys(host.title for host in HOOK_HOSTS))
_HELP = f"""Check an agent's action (called by the agent's hooks).

The host ({_HOST_TITLES}) calls it, with the event on standard input. It always exits 0.

\b
Example:
  skillvow init --hooks claude
"""


@click.command("hook", help=_HELP, context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
def command() -> None:
    main()
