"""Commands after which `verify` no longer judges the change as it was pushed."""

import re

from skillvow.core import paths
from skillvow.standing.ci.invocation import program
from skillvow.standing.ci.model import TOPIC_BRANCH, UNKNOWN, Alteration, Job

_HARMLESS_STASH = ("list", "show", "drop", "clear")
_NEW_BRANCH = ("-b", "-B", "-c", "-C")


def could_alter(script: str) -> bool:
    return re.search(r"\b(?:git\b.*\b(?:checkout|switch|restore|reset|stash)|baseline)\b", script) is not None


def alteration(words: list[str], folder: str, job: Job) -> Alteration | None:
    """What a command that runs in `folder` does to the checkout, if that matters to a later `verify`."""
    if not words:
        return None
    name = program(words[0])
    if name == "skillvow" and "baseline" in words and "--add" in words:
        return Alteration.BASELINE
    if name == "git" and _git_replaces_files(words[1:], folder, job):
        return Alteration.FILES
    return None


def _git_replaces_files(words: list[str], folder: str, job: Job) -> bool:
    while words and words[0].startswith("-"):
        if words[0] == "-C":
            folder = paths.join(folder, "".join(words[1:2]))
        words = words[2:] if words[0] in ("-C", "-c") else words[1:]
    if not words or _is_another_clone(folder, job):
        return False
    command, *arguments = words
    if command == "stash":
        return "".join(arguments[:1]) not in _HARMLESS_STASH
    revision = _revision(command, arguments)
    return revision not in ("HEAD", "@", ".", TOPIC_BRANCH, job.pushed_branch or "HEAD")


def _is_another_clone(folder: str, job: Job) -> bool:
    return UNKNOWN not in folder and job.repository_path(folder) is None


def _revision(command: str, arguments: list[str]) -> str:
    """The revision whose files a git command puts into the work tree. HEAD, if it leaves them as they are."""
    if command == "restore":
        source = re.search(r"(?:^| )(?:--source[= ]|-s ?)(\S+)", " ".join(arguments))
        return source[1] if source else "HEAD"
    is_hard_reset = command == "reset" and not {"--hard", "--merge", "--keep"}.isdisjoint(arguments)
    if command not in ("checkout", "switch") and not is_hard_reset:
        return "HEAD"
    rest = iter(arguments)
    for word in rest:
        if word == "--":
            break
        if word in _NEW_BRANCH:
            next(rest, "")
        elif not word.startswith("-"):
            return word
    return "HEAD"
