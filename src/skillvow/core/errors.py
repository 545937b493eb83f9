"""The errors that end a command with exit code 2."""

from skillvow.core import limits


class SkillvowError(Exception):
    """Wrong usage, or input that cannot be read. Its text starts with the place, when there is one."""

    code = "file-unreadable"

    def __init__(self, message: str, path: str | None = None, line: int | None = None) -> None:
        self.message = message
        self.path = path
        self.line = line
        super().__init__(f"{path}:{line or 1}: {message}" if path else message)


class TooLargeError(SkillvowError):
    """Input past one of the limits."""

    code = "too-large"


class ForeignCasesError(SkillvowError):
    """A file of cases that seems to be written for another program, or to be run in another repository."""


def too_deep_error(path: str, line: int) -> TooLargeError:
    return TooLargeError(f"nested more than {limits.DEPTH} levels deep", path, line)
