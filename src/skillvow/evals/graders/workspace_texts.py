"""What a run left in its workspace, as text."""

from collections.abc import Iterator

from skillvow.execution.executor import Run


class NotSeenError(Exception):
    """The run does not hold what an assertion asks about, as when it was recorded before that was written."""

    def __init__(self, what: str) -> None:
        super().__init__(f"the run does not show {what}: it is too large, or was not recorded")


def written_paths(run: Run) -> list[str]:
    return [path for path, change in run.changes.items() if change.content is not None]


def created_paths(run: Run) -> list[str]:
    if run.end.created is None:
        raise NotSeenError("which files are new")
    return run.end.created


def files_text(run: Run, glob: str) -> str:
    if glob in run.end.texts:
        return "\n".join(run.end.texts[glob].values())
    if glob in run.changes:
        return run.changes[glob].text
    raise NotSeenError(f"the text of {glob}")


def diff_text(run: Run) -> str:
    """As `git diff` prints it, without hashes and modes."""
    old_texts = run.end.old_texts
    if old_texts is None:
        raise NotSeenError("the files as they were before it")
    lines: list[str] = []
    for path, change in run.changes.items():
        new = None if change.content is None and not change.link else change.text
        if new != old_texts.get(path):
            lines += _file_diff(path, old_texts.get(path), new)
    return "".join(f"{line}\n" for line in lines)


def _file_diff(path: str, old: str | None, new: str | None) -> Iterator[str]:
    """None stands for a file that is not there."""
    old_name = "/dev/null" if old is None else f"a/{path}"
    new_name = "/dev/null" if new is None else f"b/{path}"
    yield f"diff --git a/{path} b/{path}"
    if "\0" in (old or "") or "\0" in (new or ""):
        yield f"Binary files {old_name} and {new_name} differ"
        return
    if lines := hunks(old, new):
        yield from (f"--- {old_name}", f"+++ {new_name}", *lines)


def hunks(old: str | None, new: str | None) -> list[str]:
    """The lines of a unified diff, without the two that name the files."""
    import difflib

    return list(difflib.unified_diff(_lines(old), _lines(new), lineterm=""))[2:]


def _lines(text: str | None) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []
