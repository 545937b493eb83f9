"""Running git, without letting a repository's settings run anything."""

import os
import subprocess

from skillvow.core.errors import SkillvowError

GIT = ("git", "-c", "core.fsmonitor=false", "--no-optional-locks")


def git(root: str, *arguments: str, stdin: bytes = b"") -> bytes | None:
    """What git printed, or None if it is missing or failed."""
    try:
        process = subprocess.run([*GIT, *arguments], cwd=root, input=stdin, capture_output=True, check=False)
    except (OSError, ValueError):  # the latter for a NUL in an argument
        return None
    return process.stdout if process.returncode == 0 else None


def records(output: bytes | None) -> list[str]:
    """The items of `-z` output."""
    return os.fsdecode(output or b"").split("\0")[:-1]


def commit(root: str, ref: str) -> str:
    """The commit that `ref` names or, if that is on another branch, the one where the two parted."""
    output = git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if output is None:
        raise SkillvowError(f"git knows no commit '{ref}' here; in a shallow clone, fetch it first")
    revision = output.decode().strip()
    merge_base = git(root, "merge-base", revision, "HEAD")
    return merge_base.decode().strip() if merge_base else revision
