import click

from skillvow.core.errors import SkillvowError
from skillvow.core.rules import RULES


def skill_names(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    from skillvow.api.opening import open_project

    try:
        return [
            skill.id
            for skill in open_project(".").catalog.skills
            if skill.id.startswith(typed) and skill.id.isprintable()
        ]
    except SkillvowError:
        return []


def skills_and_codes(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    return skill_names(context, parameter, typed) + [code for code in RULES if typed and code.startswith(typed)]


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that completes commands, skills and codes.

    \b
    Example:
      eval "$(skillvow completion bash)"
    """
    from click.shell_completion import shell_complete

    context.exit(shell_complete(context.find_root().command, {}, "skillvow", "_SKILLVOW_COMPLETE", f"{shell}_source"))
