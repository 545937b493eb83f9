"""Reading a command line: what a launcher such as `uvx` starts, and what `skillvow verify` is asked to do."""

import re

from skillvow.core import paths
from skillvow.standing.ci.model import BASE, MAIN_BRANCHES, UNKNOWN, CannotFollowError, Job

_LAUNCHERS = (
    ("uv", "tool", "run"),
    *((tool, "run") for tool in ("uv", "pipx", "poetry", "pdm", "hatch", "pipenv", "pixi")),
    *((tool,) for tool in ("uvx", "npx", "env", "sudo", "time", "nice", "timeout")),
)
_LAUNCHER_OPTIONS = ("--from", "--with", "--spec", "--python", "-p", "--group", "--extra", "--project", "--index", "-u")
_LAUNCHER_FLAGS = (
    *("--frozen", "--locked", "--no-sync", "--no-project", "--isolated", "--quiet", "-q", "--no-cache"),
    *("--all-extras", "--all-groups", "--dev", "--no-dev", "--offline", "--yes", "-y", "-E", "--"),
)
_FORMATS = ("text", "json", "markdown", "sarif", "github")


class NoGateError(Exception):
    """The message says why this call of `verify` is no gate."""


def program(word: str) -> str:
    """The name of a program without its folder or version.

    >>> program(".venv/bin/skillvow"), program("skillvow[semantic]==0.1.0")
    ('skillvow', 'skillvow')
    """
    return re.split(r"[@=<>~\[]", paths.name(word))[0]


def launched(words: list[str]) -> list[str]:
    """The command that is left when launchers, which pass its exit status on, are taken off.

    >>> launched(["uv", "run", "--with", "x", "python", "-m", "skillvow", "verify"])
    ['skillvow', 'verify']
    """
    if not words:
        return words
    named = (program(words[0]), *words[1:3])
    if re.fullmatch(r"python[\d.]*|py", named[0]) and words[1:2] == ["-m"]:
        return launched(words[2:])
    if named[:2] in (("majordomus", "skills"), ("majordomus-cli", "skills")):
        return words[1:]
    if named[:2] == ("cargo", "run") and "--" in words and any("majordomus" in word for word in words):
        return launched(["majordomus", *words[words.index("--") + 1 :]])
    launcher = next((prefix for prefix in _LAUNCHERS if named[: len(prefix)] == prefix), None)
    if launcher is None:
        return words
    rest = words[len(launcher) :]
    while rest:
        if rest[0] in _LAUNCHER_OPTIONS:
            rest = rest[2:]
        elif _is_launcher_setting(rest[0]):
            rest = rest[1:]
        else:
            break
    return launched(rest)


def _is_launcher_setting(word: str) -> bool:
    if word in _LAUNCHER_FLAGS or word.partition("=")[0] in _LAUNCHER_OPTIONS:
        return True
    return re.fullmatch(r"\w+=(?!=).*|\d+[smh]?", word) is not None


def is_verify(words: list[str]) -> bool:
    return bool(words) and program(words[0]) in ("skillvow", "skills") and "verify" in words[1:4]


def verified_path(words: list[str], folder: str, job: Job) -> str:
    """The path of the repository that a `skillvow verify` command judges."""
    positional: list[str] = []
    rest = iter(words[1:])
    for word in rest:
        option, equals, given = word.partition("=")
        if word in ("-h", "--help", "--version"):
            raise NoGateError(f"`{word}` verifies nothing, so it cannot fail")
        if word == "--":
            positional += rest
        elif option in ("--since", "--format", "-C"):
            given = given if equals else next(rest, "")
            if option == "--since":
                _require_base(given, job)
            elif option == "-C":
                folder = paths.join(folder, given)
            elif given not in _FORMATS and UNKNOWN not in given:
                raise CannotFollowError(f"the format `{given}`")
        elif not word.startswith("-"):
            positional.append(word)
        elif word not in ("--all", "--no-baseline"):
            raise CannotFollowError(f"the option `{word}`")
    if positional[:1] != ["verify"] or len(positional) > 2 or UNKNOWN in folder + "".join(positional):
        raise CannotFollowError("the arguments or the working folder of `verify`")
    path = job.repository_path(paths.join(folder, "".join(positional[1:])))
    if path is None:
        raise NoGateError("it verifies a folder outside the checkout, so a change cannot fail it")
    return path


def _require_base(ref: str, job: Job) -> None:
    branch = re.sub(r"^(refs/)?(remotes/|heads/)?(origin/|upstream/)?", "", ref).removesuffix("...HEAD")
    if ref in ("HEAD", "@") or branch == job.pushed_branch:
        raise NoGateError(f"`--since {ref}` compares the change with itself, so it cannot fail")
    if branch not in (BASE, *MAIN_BRANCHES) and ref != "origin/HEAD":
        raise CannotFollowError("`--since`: its value is not known to be the base of the change")
