"""Running git, without letting a repository's settings run anything."""

import os
import subprocess

from skillvow.core.errors import SkillvowError

GIT = ("git", "-c", "core.fsmonitor=false", "--no-optional-locks")


def git(root: str, *arguments: str, stdin: bytes = b"") -> bytes | None:
    """What git printed, or None if it is missing or failed."""
    try:
        done = subprocess.run([*GIT, *arguments], cwd=root, input=stdin, capture_output=True, check=False)
    except OSError:
        return None
    return done.stdout if done.returncode == 0 else None


def records(output: bytes | None) -> list[str]:
    """The items of `-z` output."""
    return os.fsdecode(output or b"").split("\0")[:-1]


def commit(root: str, ref: str) -> str:
    """The commit that `ref` names or, if that is on another branch, the one where the two parted."""
    found = git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if found is None:
        raise SkillvowError(f"git knows no commit '{ref}' here; in a shallow clone, fetch it first")
    return (git(root, "merge-base", found.decode().strip(), "HEAD") or found).decode().strip()
