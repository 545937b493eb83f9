"""The git repository round a project: where its top is, and which branch is its default."""

import os

from skillvow.core.git import git

_ORIGIN = "refs/remotes/origin/"
_USUAL_BRANCHES = ("main", "master", "trunk", "develop")


def repository_above(root: str) -> str | None:
    """The top of the git repository, if the project at `root` is a subfolder of one."""
    folder = root
    while not os.path.exists(os.path.join(folder, ".git")):
        if os.path.dirname(folder) == folder:
            return None
        folder = os.path.dirname(folder)
    return None if folder == root else folder


def project_folder(root: str) -> str:
    """The project's path from the top of its git repository. Empty at the top, outside git, and if git ignores it."""
    top = repository_above(root)
    if top is None:
        return ""
    folder = os.path.relpath(root, top).replace(os.sep, "/")
    is_ignored = git(top, "check-ignore", "--quiet", f"./{folder}/") is not None
    return "" if is_ignored else folder


def default_branch(root: str) -> str:
    """The default branch of `origin`. If git does not know it, a branch with a usual name, or else the current one."""
    if remote_head := _answer(root, "symbolic-ref", "--quiet", f"{_ORIGIN}HEAD"):
        return remote_head.removeprefix(_ORIGIN)
    for namespace in (_ORIGIN, "refs/heads/"):
        for name in _USUAL_BRANCHES:
            if git(root, "show-ref", "--verify", namespace + name):
                return name
    return _answer(root, "branch", "--show-current") or "main"


def _answer(root: str, *arguments: str) -> str:
    return os.fsdecode(git(root, *arguments) or b"").strip()
