import sys

import click

from skillvow.api.run import build_pipeline
from skillvow.cli.completion import skill_names
from skillvow.cli.options import RUNNERS, WITH_FINDINGS, format_option
from skillvow.cli.output import show
from skillvow.cli.progress import stop_like_ctrl_c
from skillvow.core.text import printable
from skillvow.reports.pipeline_text import pipeline_lines


def _ask(rule: str) -> str:
    question = f'The output breaks "{printable(rule)}"\nWhat should the agent do? Leave it empty to accept'
    return str(click.prompt(question, default="", show_default=False, err=True))


@click.command("run")
@click.argument("skills", nargs=-1, required=True, shell_complete=skill_names)
@click.option("--input", "input_path", type=click.Path(readable=False), help="What the first skill is given.")
@click.option("--runner", type=RUNNERS, help="The agent that runs each step.")
@click.option("--resume", is_flag=True, help="Go on from the step that was rejected or cut short.")
@format_option(*WITH_FINDINGS)
def command(skills: tuple[str, ...], input_path: str | None, runner: str | None, resume: bool, form: str) -> None:
    """Run skills in order, and check each one's output.

    \b
    Example:
      skillvow run write-epic split-epic build-story --input briefs/holds.md
    """
    stop_like_ctrl_c()
    ask = _ask if sys.stdin.isatty() else None
    outcome = build_pipeline(skills, input_path=input_path, runner=runner, ask=ask).run(resume)
    show(outcome.result, form, pipeline_lines(outcome))
