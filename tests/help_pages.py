"""What `skillvow --help` says about the commands, read from the real process."""

import functools
import os
import re
import subprocess
import sys


@functools.cache
def help_page(command):
    """The help of a command such as "contract show". The empty command is `skillvow` itself."""
    done = subprocess.run(
        [sys.executable, "-m", "skillvow", *command.split(), "--help"],
        env=os.environ | {"COLUMNS": "80"},
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def subcommands(command):
    listing = help_page(command).partition("\nOptions:\n")[2].partition("\n\n")[2]
    return [f"{command} {name}".strip() for name in re.findall(r"(?m)^  (\S+)", listing)]


def all_commands(command=""):
    yield command
    for subcommand in subcommands(command):
        yield from all_commands(subcommand)


def flags(command):
    """Each flag with what it takes: nothing (None), any value ("value"), or one of a list of choices."""
    found = {}
    listing = help_page(command).partition("\nOptions:\n")[2].partition("\n\n")[0]
    for names, value in re.findall(r"(?m)^  (-[\w-]+(?:(?:, | / )-[\w-]+)*)(?: (\S+))?", listing):
        takes = "value" if value else None
        if value.startswith("["):
            takes = value.strip("[]").split("|")
        found |= dict.fromkeys(re.split(", | / ", names), takes)
    return found


def arguments(command):
    """The positional arguments in the usage line, such as ["OLD", "NEW"]."""
    usage = help_page(command).partition("\n\n")[0]
    return usage.partition("[OPTIONS]")[2].split()
