"""Running git, without letting a repository's settings run anything."""

import os
import re
import subprocess

from skillvow.core.errors import SkillvowError

GIT = (
    "git",
    *("-c", "core.fsmonitor=false"),
    *("-c", f"core.hooksPath={os.devnull}"),
    *("-c", "safe.bareRepository=explicit"),
    "--no-optional-locks",
    "--no-pager",
)
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
"""A git that does not know the first starts a fetch for an object that it lacks. The second makes that fetch fail."""
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
"""Git sets these for its hooks. They describe the outer repository, and not a submodule."""
_PROGRAM_KEY = r"filter\..*\.(clean|smudge|process|required)|hook\..*\.event"
"""The config keys that make git run a filter or a hook. An empty value turns each off."""
_EMPTY_VARIABLE = "SKILLVOW_EMPTY"


def git(root: str, *arguments: str, stdin: bytes = b"", submodule: bool = False) -> bytes | None:
    """What git printed, or None if it is missing or failed."""
    try:
        with start_git(root, *arguments, submodule=submodule) as process:
            output, _ = process.communicate(stdin)
    except (OSError, ValueError):  # the latter for a NUL in an argument
        return None
    return output if process.returncode == 0 else None


def start_git(root: str, *arguments: str, submodule: bool = False) -> "subprocess.Popen[bytes]":
    """A git process with pipes for its input and output. With `submodule`, `root` is the top of one."""
    environment = os.environ | _OFFLINE | {_EMPTY_VARIABLE: ""}
    environment.pop("GIT_CONFIG", None)  # it makes `git config` read other settings than the other commands do
    if submodule:
        for name in _REPOSITORY_VARIABLES:
            environment.pop(name, None)
        environment["GIT_CEILING_DIRECTORIES"] = os.path.dirname(root)
    location = [] if "GIT_DIR" in environment else _location_options(root)
    return subprocess.Popen(
        [*GIT, *location, *arguments],
        cwd=root,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def _location_options(root: str) -> list[str]:
    """Options that keep git from taking a committed folder for a git directory, and so from obeying its `config`."""
    folder = os.path.realpath(root)
    lookalike = None
    while not os.path.exists(os.path.join(folder, ".git")):
        if _looks_like_git_directory(folder):
            lookalike = folder
        if folder == os.path.dirname(folder):
            break
        folder = os.path.dirname(folder)
    if lookalike is None:
        return []
    top = folder if _tracks(folder, os.path.join(lookalike, "HEAD")) else os.path.realpath(root)
    return [f"--git-dir={os.path.join(top, '.git')}", f"--work-tree={top}"]


def _looks_like_git_directory(folder: str) -> bool:
    if not os.path.lexists(os.path.join(folder, "HEAD")):
        return False
    return any(os.path.lexists(os.path.join(folder, name)) for name in ("refs", "commondir"))


def _tracks(top: str, file: str) -> bool:
    return os.path.exists(os.path.join(top, ".git")) and bool(git(top, "--literal-pathspecs", "ls-files", "--", file))


def disarming_options(root: str, *, submodule: bool = False) -> list[str] | None:
    """Options that turn off the filters and hooks that the config defines, or None if git cannot list them.

    Any command that reads a file of the work tree, or writes the index, needs them.
    """
    output = git(root, "config", "-z", "--list", "--name-only", submodule=submodule)
    if output is None:
        return None
    options = []
    for key in dict.fromkeys(records(output)):
        if not re.fullmatch(_PROGRAM_KEY, key):
            continue
        if "=" in key:  # `-c` would end the key there
            options.append(f"--config-env={key}={_EMPTY_VARIABLE}")
        else:
            options += ["-c", f"{key}="]
    return options


def records(output: bytes | None) -> list[str]:
    """The items of `-z` output."""
    return os.fsdecode(output or b"").split("\0")[:-1]


def commit(root: str, ref: str) -> str:
    """The commit that `ref` names or, if that is on another branch, the one where the two parted."""
    output = git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if output is None:
        advice = "`git branch --all` lists the branches; in a shallow clone, fetch it first"
        raise SkillvowError(f"git knows no commit '{ref}' here; {advice}")
    revision = output.decode().strip()
    merge_base = git(root, "merge-base", revision, "HEAD")
    return merge_base.decode().strip() if merge_base else revision


def submodule_head(folder: str) -> str | None:
    """The commit that is checked out in a submodule, or None if none is."""
    if not os.path.exists(os.path.join(folder, ".git")):
        return None
    output = git(folder, "rev-parse", "--verify", "--quiet", "HEAD", submodule=True)
    return output.decode().strip() if output else None
