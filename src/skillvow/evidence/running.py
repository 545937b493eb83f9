"""Running a marked test file, and storing what happened."""

import os
import re
import shutil
import tempfile

from msgspec import Struct

from skillvow.core import paths, processes
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.processes import ProcessResult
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
_PYTEST_FOUND_NO_TEST = 5
_PROOF_OF_A_TEST = {
    "bats": r"(?m)^ok \d+ (?!.*# skip)",
    "go": r"(?m)^--- PASS",
    "cargo": r"(?m)^test result: ok\. [1-9]",
}
"""What these runners print when at least one test really ran."""


class _FileOutcome(Struct, frozen=True):
    outcome: Outcome
    detail: str = ""


class _Invocation(Struct, frozen=True):
    folder: str
    """The repository path to run in."""
    command: list[str]


_NO_TEST_RAN = _FileOutcome("skip", "it ran no test")


def untracked_inputs(test: BoundTest, digests: Digests) -> list[Finding]:
    snapshot = digests.snapshot
    if snapshot.listing.tracked is None:
        return []
    files = {snapshot.resolve(path) or path for path in test.input_files(digests)}
    untracked = sorted(path for path in files if not snapshot.is_tracked(path))
    if not untracked:
        return []
    message = f"git does not track {join_some(untracked)}, so this evidence will be stale in any other clone"
    return [finding("input-untracked", untracked[0], 1, message, skill=test.skills[0].id, fix="git add --all")]


def results_of(test: BoundTest, outcome: Outcome, detail: str = "") -> list[TestResult]:
    return [
        TestResult(skill=skill.id, test=test.path, path=test.path, outcome=outcome, tiers={}, detail=detail)
        for skill in test.skills
    ]


def run_file(snapshot: Snapshot, test: BoundTest, inputs: dict[str, str], ledger: Ledger) -> list[TestResult]:
    """Run one file. `inputs` are the digests from before any test ran."""
    template = command_for(snapshot.config, test.path)
    if template is None:
        return results_of(test, "skip", "no runner drives this file; add one under [[tests.runners]]")
    try:
        result = _execute(snapshot, test.path, template)
    except SkillvowError as error:
        return results_of(test, "error", str(error))  # not the skill's fault, so the ledger stays as it was
    if result is None:
        return []
    entry = LedgerEntry(
        version=1,
        path=test.path,
        skills=tuple(skill.id for skill in test.skills),
        outcome=result.outcome,
        time=now(),
        command=tuple(word.replace("{path}", test.path) for word in template if REPORT not in word),
        digest=METHOD,
        basis="digests",
        inputs=inputs,
    )
    ledger.put(entry)
    return results_of(test, result.outcome, result.detail)


def _execute(snapshot: Snapshot, path: str, template: tuple[str, ...]) -> _FileOutcome | None:
    """The outcome of running the file, or None if the user interrupted it."""
    timeout = snapshot.config.tests.timeout
    with tempfile.TemporaryDirectory() as scratch:
        report = os.path.join(scratch, "report.xml")
        argument = f"./{path}" if path.startswith("-") else path
        command = [word.replace(REPORT, report).replace("{path}", argument) for word in template]
        invocation = _invocation(snapshot, path, command)
        folder = os.path.join(snapshot.root, invocation.folder)
        process = processes.run(invocation.command, folder, timeout, env={"PYTHONDONTWRITEBYTECODE": "1"})
        if process.ending == "interrupted":
            return None
        return _outcome_of(process, program=template[0], report=report, timeout=timeout)


def _outcome_of(process: ProcessResult, *, program: str, report: str, timeout: float) -> _FileOutcome:
    if program == "pytest" and "No module named pytest" in process.stderr:
        raise SkillvowError("cannot run 'pytest': it is not installed")
    problem = process.problem(timeout)
    if process.ending != "exited":
        return _FileOutcome("error", problem or "")
    if process.status == _SKIPPED_STATUS or (program == "pytest" and process.status == _PYTEST_FOUND_NO_TEST):
        return _NO_TEST_RAN
    if problem:
        return _FileOutcome("fail", problem)
    if os.path.exists(report):
        cases = junit.read_report(report, "the runner's report")
        outcome = junit.overall([case for case in cases if not case.is_whole_file])
        return _NO_TEST_RAN if outcome == "skip" else _FileOutcome(outcome)
    if program in _PROOF_OF_A_TEST and not re.search(_PROOF_OF_A_TEST[program], process.stdout):
        return _NO_TEST_RAN
    return _FileOutcome("pass")


def _invocation(snapshot: Snapshot, path: str, command: list[str]) -> _Invocation:
    """The folder to run in, and the command narrowed to this one file."""
    if command[0] == "pytest" and not shutil.which("pytest"):
        python = "python3" if shutil.which("python3") else "python"
        return _Invocation("", [python, "-m", *command])
    if command[0] == "go" and command[-1] == ".":
        functions = re.findall(r"(?m)^func ((?:Test|Example|Fuzz)\w*)\(", snapshot.markdown(path).text)
        return _Invocation(paths.parent(path), [*command[:-1], "-run", f"^({'|'.join(functions)})$", "."])
    if command == ["cargo", "test"]:
        crate = _crate_of(snapshot, path)
        return _Invocation(crate, [*command, *_cargo_filter(path[len(crate) :].lstrip("/"))])
    return _Invocation("", command)


def _crate_of(snapshot: Snapshot, path: str) -> str:
    for folder in paths.ancestors(path):
        if snapshot.is_file(paths.join(folder, "Cargo.toml")):
            return folder
    return ""


def _cargo_filter(path_in_crate: str) -> list[str]:
    """The arguments that make `cargo test` run one file's tests.

    >>> _cargo_filter("tests/mail.rs"), _cargo_filter("src/mail/mod.rs"), _cargo_filter("src/lib.rs")
    (['--test', 'mail'], ['mail::'], [])
    """
    top_folder, *names = path_in_crate.removesuffix(".rs").split("/")
    if top_folder == "tests" and names:
        return ["--test", names[0]]
    modules = [name for name in names if name not in ("lib", "main", "mod")]
    return ["::".join(modules) + "::"] if modules else []
