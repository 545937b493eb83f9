"""The same project in the other worktrees of its repository. Git's files are read directly, which is much faster."""

import os

from skillvow.contracts.boundary import real_path


def other_checkouts(folder: str) -> list[str]:
    """The real path of this folder in each other worktree, whether or not it exists there."""
    top = folder = os.path.realpath(folder)
    while not os.path.exists(os.path.join(top, ".git")):
        if top == os.path.dirname(top):
            return []
        top = os.path.dirname(top)
    below_top = os.path.relpath(folder, top)
    return [os.path.normpath(os.path.join(other, below_top)) for other in _worktrees(top) if other != top]


def place_of(path: str, roots: list[str]) -> tuple[str, str] | None:
    """The root that holds a path, and the path in it. One worktree may be inside another, so the deepest wins."""
    for root in sorted(roots, key=len, reverse=True):
        if os.path.realpath(path) == root:
            return root, ""
        if inside := real_path(root, path):
            return root, inside
    return None


def _worktrees(top: str) -> list[str]:
    own_git = _named_in(top, ".git") or os.path.join(top, ".git")
    shared_git = _named_in(own_git, "commondir") or own_git
    try:
        names = os.listdir(os.path.join(shared_git, "worktrees"))
    except OSError:
        return []
    gits = [shared_git, *(_named_in(os.path.join(shared_git, "worktrees", name), "gitdir") for name in sorted(names))]
    return [os.path.dirname(git) for git in gits if git and os.path.basename(git) == ".git" and os.path.exists(git)]


def _named_in(folder: str, file_name: str) -> str | None:
    """The path that one of git's one-line files holds."""
    file = os.path.join(folder, file_name)
    if not os.path.isfile(file):
        return None
    with open(file, "rb") as stream:
        line = os.fsdecode(stream.readline(4096)).strip()
    return os.path.realpath(os.path.join(folder, line.removeprefix("gitdir: ")))
