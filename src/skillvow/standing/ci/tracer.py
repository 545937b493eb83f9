"""Deciding whether a step is a gate, and noting why not."""

from contextlib import suppress

from skillvow.standing.ci.files import CiFiles, names_verify
from skillvow.standing.ci.model import UNKNOWN, Alteration, CannotFollowError, Job, Script, UnfollowedStep

_MAX_WORK = 10_000
"""The commands and steps that are followed for one CI file, so that no CI file can make `verify` hang."""


class TooComplexError(Exception):
    """Following CI would take too long."""


class Tracer:
    def __init__(self, files: CiFiles) -> None:
        self.files = files
        self.unfollowed: dict[tuple[str, int], UnfollowedStep] = {}
        self.gate_lines: set[tuple[str, int]] = set()
        """Where a gate was shown. A step that is a gate for one event is not reported for another."""
        self._work = 0

    def spend(self, work: int = 1) -> None:
        self._work += work
        if self._work > _MAX_WORK:
            raise TooComplexError

    def refuse(self, script: Script, reason: str, row: int | None = None) -> None:
        """Notes why a script is no gate, at one of its rows. The default is the first that names `verify`."""
        path, line = self._locate(script, row)
        self.unfollowed.setdefault((path, line), UnfollowedStep(path, line, reason.replace(UNKNOWN, "...")))

    def _locate(self, script: Script, index: int | None) -> tuple[str, int]:
        """The file and line where a row is written. Expansion may have changed its end, so its start is tried too."""
        rows = script.text.split("\n")
        if index is None:
            index = next((at for at, text in enumerate(rows) if names_verify(text)), 0)
        row = "".join(rows[index : index + 1])
        words = row.split()
        for wanted in (row.strip(), " ".join(words[:2]), "verify"):
            for path in script.files:
                lines = self.files.text(path).split("\n")
                self.spend(len(lines) // 100)
                for number, text in enumerate(lines, 1):
                    if number >= script.line and wanted in text and not _is_comment_or_name(text):
                        return path, number
        return script.files[0], script.line

    def scopes(self, script: Script, job: Job) -> set[str]:
        """The paths for which a failure of `verify` is shown to fail the script."""
        try:
            return self._scopes(script, job)
        except CannotFollowError as error:
            self.refuse(script, f"could not follow {error}")
        except RecursionError:
            self.refuse(script, "could not follow a script that nests this deeply")
        return set()

    def alterations(self, script: Script, job: Job) -> frozenset[Alteration]:
        """What the job may have done to the checkout once the script has run."""
        from skillvow.standing.ci.shell import Shell

        shell = Shell(self.files, job, None, self.spend)
        with suppress(CannotFollowError):
            shell.run(script)
        return frozenset(shell.alterations)

    def _scopes(self, script: Script, job: Job) -> set[str]:
        from skillvow.standing.ci.shell import Shell

        passing = Shell(self.files, job, None, self.spend)
        can_pass = any(end.status == 0 for end in passing.run(script))
        shown = set()
        for path, call in passing.calls.items():
            failing = Shell(self.files, job, path, self.spend)
            ends = failing.run(script)
            green = [end for end in ends if end.status == 0 or end.status in job.allowed_statuses]
            if can_pass and not green:
                shown.add(path)
                self.gate_lines |= {self._locate(call.script, call.row), self._locate(script, None)}
            elif green and failing.doubts:
                place, reason = next(iter(failing.doubts.items()))
                self.refuse(place.script, reason, place.row)
            elif any(end.verify_failed for end in green):
                self.refuse(call.script, "the step can pass after `verify` fails, so it cannot fail the job", call.row)
            elif green:
                self.refuse(call.script, "could not follow the condition under which `verify` runs", call.row)
            else:
                self.refuse(call.script, "the step fails whatever `verify` finds", call.row)
        if not passing.calls:
            for place, reason in list(passing.doubts.items())[:1]:
                self.refuse(place.script, reason, place.row)
            if not passing.doubts and names_verify(script.text):
                self.refuse(script, "the step never waits for the exit status of `verify`, so it cannot fail")
        return shown


def _is_comment_or_name(line: str) -> bool:
    return line.lstrip().startswith(("#", "name:", "- name:"))
