"""Running a marked test file, and storing what happened."""

import os
import re
import shutil
import tempfile

from skillvow.core import paths, processes
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import join_some
from skillvow.evidence import junit
from skillvow.evidence.bindings import BoundTest
from skillvow.evidence.commands import REPORT, command_for
from skillvow.evidence.digests import METHOD, Digests
from skillvow.evidence.ledger import Ledger, LedgerEntry, Outcome, now
from skillvow.evidence.results import TestResult

_SKIPPED_STATUS = 77
"""How a script says that it was skipped, by Automake's convention."""
_RAN = {"bats": r"(?m)^ok \d+ (?!.*# skip)", "go": r"(?m)^--- PASS", "cargo": r"(?m)^test result: ok\. [1-9]"}
"""What these runners print when at least one test really ran."""


def untracked_inputs(test: BoundTest, digests: Digests) -> list[Finding]:
    snapshot = digests.snapshot
    files = {snapshot.resolve(path) or path for key in test.inputs(digests) for path in digests.files(key)}
    loose = sorted(path for path in files if not snapshot.is_tracked(path))
    if not loose or snapshot.listing.tracked is None:
        return []
    message = f"git does not track {join_some(loose)}, so this evidence will be stale in any other clone"
    return [finding("input-untracked", loose[0], 1, message, skill=test.skills[0].id, fix="git add --all")]


def results_of(test: BoundTest, outcome: Outcome, detail: str = "") -> list[TestResult]:
    return [TestResult(skill.id, test.path, test.path, outcome, {}, detail) for skill in test.skills]


def run_file(snapshot: Snapshot, test: BoundTest, inputs: dict[str, str], ledger: Ledger) -> list[TestResult]:
    """Run one file. `inputs` are the digests from before any test ran."""
    template = command_for(snapshot.config, test.path)
    if template is None:
        return results_of(test, "skip", "no runner drives this file; add one under [[tests.runners]]")
    try:
        ran = _execute(snapshot, test.path, template)
    except SkillvowError as error:
        return results_of(test, "error", str(error))  # not the skill's fault, so the ledger stays as it was
    if ran is None:
        return []
    entry = LedgerEntry(
        version=1,
        path=test.path,
        skills=tuple(skill.id for skill in test.skills),
        outcome=ran[0],
        time=now(),
        command=tuple(word.replace("{path}", test.path) for word in template if REPORT not in word),
        digest=METHOD,
        basis="digests",
        inputs=inputs,
    )
    ledger.put(entry)
    return results_of(test, *ran)


def _execute(snapshot: Snapshot, path: str, template: tuple[str, ...]) -> tuple[Outcome, str] | None:
    timeout = snapshot.config.tests.timeout
    with tempfile.TemporaryDirectory() as scratch:
        report = os.path.join(scratch, "report.xml")
        argument = f"./{path}" if path.startswith("-") else path
        command = [word.replace(REPORT, report).replace("{path}", argument) for word in template]
        folder, command = _placed(snapshot, path, command)
        env = {"PYTHONDONTWRITEBYTECODE": "1"}
        done = processes.run(command, os.path.join(snapshot.root, folder), timeout, env=env)
        if done.ending == "interrupted":
            return None
        problem, program = done.problem(timeout), template[0]
        if program == "pytest" and "No module named pytest" in done.stderr:
            raise SkillvowError("cannot run 'pytest': it is not installed")
        if done.ending != "exited":
            return "error", problem or ""
        if done.status == _SKIPPED_STATUS or (program == "pytest" and done.status == 5):
            return "skip", "it ran no test"
        if problem:
            return "fail", problem
        if os.path.exists(report):
            cases = [case for case in junit.read_report(report, "the runner's report") if not case.is_whole_file]
            return (outcome := junit.overall(cases)), "it ran no test" if outcome == "skip" else ""
        ran = program not in _RAN or re.search(_RAN[program], done.stdout)
        return ("pass", "") if ran else ("skip", "it ran no test")


def _placed(snapshot: Snapshot, path: str, command: list[str]) -> tuple[str, list[str]]:
    """The folder to run in, and the command narrowed to this one file."""
    if command[0] == "pytest" and not shutil.which("pytest"):
        return "", ["python3" if shutil.which("python3") else "python", "-m", *command]
    if command[0] == "go" and command[-1] == ".":
        names = re.findall(r"(?m)^func ((?:Test|Example|Fuzz)\w*)\(", snapshot.markdown(path).text)
        return paths.parent(path), [*command[:-1], "-run", f"^({'|'.join(names)})$", "."]
    if command == ["cargo", "test"]:
        crate = next((f for f in paths.ancestors(path) if snapshot.is_file(paths.join(f, "Cargo.toml"))), "")
        first, *rest = path[len(crate) :].lstrip("/").removesuffix(".rs").split("/")
        if first == "tests" and rest:
            return crate, [*command, "--test", rest[0]]
        module = [name for name in rest if name not in ("lib", "main", "mod")]
        return crate, [*command, "::".join(module) + "::"] if module else command
    return "", command
