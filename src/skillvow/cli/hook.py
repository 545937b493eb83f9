import click

from skillvow.integrations.hook import main


@click.command("hook", context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
def command() -> None:
    """Answer one hook event of Claude Code or Codex.

    The host calls it, with the event on standard input. It always exits 0.

    \b
    Example:
      skillvow init --hooks claude
    """
    main()
