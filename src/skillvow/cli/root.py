"""The `skillvow` group. A command's module is imported only when that command runs."""

import os
from importlib import import_module

import click

_SECTIONS = {
    "Find problems": ("verify", "check", "list", "route", "explain"),
    "Test skills": ("test", "show", "mutate", "record", "drift"),
    "Write and change skills": ("new", "rename", "docs", "report"),
    "Check what skills read and write": ("contract", "handoff", "run"),
    "Set up CI, agents and your shell": ("init", "baseline", "hook", "mcp", "completion"),
}
COMMANDS = tuple(name for names in _SECTIONS.values() for name in names)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"skillvow.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for title, names in _SECTIONS.items():
            commands = [command for name in names if (command := self.get_command(ctx, name))]
            rows = [
                (str(command.name).ljust(width), command.get_short_help_str(formatter.width)) for command in commands
            ]
            with formatter.section(title):
                formatter.write_dl(rows)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        is_unknown = name not in COMMANDS and not name.startswith("-")
        if is_unknown and not ctx.resilient_parsing:
            from skillvow.core.text import did_you_mean

            ctx.fail(f"there is no command '{name}'{did_you_mean(name, COMMANDS)}")
        return super().resolve_command(ctx, args)


def _change_folder(_context: click.Context, _option: click.Parameter, folder: str | None) -> None:
    if folder:
        os.chdir(folder)


@click.group("skillvow", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-C",
    type=click.Path(exists=True, file_okay=False),
    callback=_change_folder,
    expose_value=False,
    help="Run in this folder.",
)
@click.version_option(package_name="skillvow", message="%(prog)s %(version)s")
def skillvow() -> None:
    """Check and test the AI agent skills (SKILL.md folders) in a git repository.

    Exit codes: 0 no failure, 1 a failure, 2 wrong usage or input that cannot be read.

    \b
    Example:
      skillvow verify
    """
