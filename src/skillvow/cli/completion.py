"""`skillvow completion`, and what the other commands offer when the user presses Tab."""

import click

from skillvow.core.errors import SkillvowError
from skillvow.core.rules import RULES


def skill_names(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    from skillvow.api.opening import open_project

    try:
        skills = open_project(".").catalog.skills
    except SkillvowError:
        return []
    return [skill.id for skill in skills if skill.id.startswith(typed) and skill.id.isprintable()]


def skills_and_codes(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    """Codes and terms are offered only once a letter is typed, since they would bury the skills."""
    from skillvow.core.glossary import terms

    choices = skill_names(context, parameter, typed)
    if typed:
        choices += [word for word in dict.fromkeys([*RULES, *terms()]) if word.startswith(typed)]
    return choices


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

    root = context.find_root().command
    context.exit(shell_complete(root, {}, "skillvow", "_SKILLVOW_COMPLETE", f"{shell}_source"))
