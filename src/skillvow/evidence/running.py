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
from skillvow.evidence.commands import REPORT
from skillvow.evidence.digests import METHOD, Digests
from skillvow.evidence.failures import failures_in
from skillvow.evidence.junit import JUnitCase
from skillvow.evidence.ledger import Ledger, LedgerEntry, Outcome, now
from skillvow.evidence.results import TestResult
from skillvow.evidence.source import MarkedSource

_SKIPPED_STATUS = 77
"""How a script says that it was skipped, by Automake's convention."""
_PYTHON_FOUND_NO_TEST = 5
"""The exit status of pytest and unittest."""
_PROOF_OF_A_TEST = {
    "bats": r"(?m)^ok \d+ (?!.*# skip)",
    "go": r"(?m)^--- PASS",
    "cargo": r"(?m)^test result: ok\. [1-9]",
}
"""What these runners print when at least one test really ran."""
_EMPTY_SUITE = r"(?m)^(?:1\.\.0\b|Ran 0 tests in |  0 passing \(|0 examples, 0 failures|0 runs, 0 assertions)"
"""What TAP, unittest, Mocha, RSpec and Minitest print when they find no test."""
_SUITE_WITH_TESTS = r"(?m)^(?:1\.\.[1-9]|Ran [1-9]|  [1-9]\d* passing|[1-9]\d* (?:examples?|runs),)"


class _FileOutcome(Struct, frozen=True):
    outcome: Outcome
    detail: str = ""
    failures: dict[str, str] = {}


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
    """Run one file, then store its outcome. `inputs` are the digests from before any test ran."""
    if test.path in snapshot.listing.hidden:
        return results_of(test, "skip", "the sparse checkout leaves this file out")
    template = test.command(snapshot.config)
    if template is None:
        return results_of(test, "skip", "no runner drives this file; add one under [[tests.runners]]")
    try:
        result = _execute(snapshot, test.path, template)
    except SkillvowError as error:
        return results_of(test, "error", str(error))  # not the skill's fault, so the ledger stays as it was
    if result is None:
        return []
    ledger.put(_entry_for(test, template, result, inputs))
    return results_of(test, result.outcome, result.detail)


def _entry_for(test: BoundTest, template: tuple[str, ...], result: _FileOutcome, inputs: dict[str, str]) -> LedgerEntry:
    return LedgerEntry(
        version=1,
        path=test.path,
        skills=tuple(skill.id for skill in test.skills),
        outcome=result.outcome,
        failures=result.failures or None,
        time=now(),
        command=tuple(word.replace("{path}", test.path) for word in template if REPORT not in word),
        digest=METHOD,
        basis="digests",
        inputs=inputs,
    )


def _execute(snapshot: Snapshot, path: str, template: tuple[str, ...]) -> _FileOutcome | None:
    """The outcome of running the file, or None if the user interrupted it. It stores nothing."""
    source = MarkedSource(path, snapshot.markdown(path).text)
    if not source.holds_code:
        return _NO_TEST_RAN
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
        return _outcome_of(process, source, template=template, report=report, timeout=timeout)


def _outcome_of(
    process: ProcessResult, source: MarkedSource, *, template: tuple[str, ...], report: str, timeout: float
) -> _FileOutcome:
    if template[0] == "pytest" and "No module named pytest" in process.stderr:
        raise SkillvowError("cannot run 'pytest': it is not installed")
    if template[0] == "pytest" and (refusal := re.search(r"error: (unrecognized arguments: .*)", process.stderr)):
        raise SkillvowError(f"cannot run 'pytest': {refusal[1]}; install the plugins that its config needs")
    problem = process.problem(timeout)
    if process.ending != "exited":
        return _FileOutcome("error", problem or "")

    cases = _reported_cases(report, source, is_optional=bool(problem))
    if cases and (failures := failures_in(source, cases)):
        if problem:
            return _FileOutcome("fail", problem, failures)
        return _FileOutcome(junit.overall(cases), join_some(failures), failures)
    if _exited_as_skipped(process, template):
        return _NO_TEST_RAN
    if problem:
        return _FileOutcome("fail", problem)
    ran_a_test = _shows_a_test(process, template) if cases is None else junit.overall(cases) == "pass"
    return _FileOutcome("pass") if ran_a_test else _NO_TEST_RAN


def _reported_cases(report: str, source: MarkedSource, *, is_optional: bool) -> list[JUnitCase] | None:
    """None if there is no report. One that a failing runner left half written must not hide the failure."""
    if not os.path.exists(report):
        return None
    try:
        return source.ran(junit.read_report(report, "the runner's report"))
    except SkillvowError:
        if is_optional:
            return None
        raise


def _exited_as_skipped(process: ProcessResult, template: tuple[str, ...]) -> bool:
    if process.status == _PYTHON_FOUND_NO_TEST:
        return any(paths.name(word) in ("pytest", "unittest") for word in template)
    return process.status == _SKIPPED_STATUS


def _shows_a_test(process: ProcessResult, template: tuple[str, ...]) -> bool:
    if template[0] in _PROOF_OF_A_TEST:
        return bool(re.search(_PROOF_OF_A_TEST[template[0]], process.stdout))
    output = f"{process.stdout}\n{process.stderr}"
    return not re.search(_EMPTY_SUITE, output) or bool(re.search(_SUITE_WITH_TESTS, output))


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
    >>> _cargo_filter("src/bin/sort.rs")
    ['--bin', 'sort']
    """
    top_folder, *names = path_in_crate.removesuffix(".rs").split("/")
    if top_folder == "tests" and names:
        return ["--test", names[0]]
    if len(names) > 1 and names[0] == "bin":
        return ["--bin", names[1]]
    modules = [name for name in names if name not in ("lib", "main", "mod")]
    return ["::".join(modules) + "::"] if modules else []
