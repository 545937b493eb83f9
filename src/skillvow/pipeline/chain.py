"""`skillvow run`: each step gets the output of the one before, and only an accepted step reaches the work tree."""

import os
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from skillvow.contracts.checker import Evaluation
from skillvow.contracts.file_checks import read_file
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.payload import Payload
from skillvow.core import files, state
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding, ordered
from skillvow.core.protocols import Judge, Runner, Similarity
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import command_line
from skillvow.drift_monitor.windows import close_windows
from skillvow.execution.executor import Executor, with_input
from skillvow.execution.run_checks import ANSWER, RunChecker
from skillvow.execution.secrets import redacted
from skillvow.pipeline import journal
from skillvow.pipeline.step import Ask, PipelineStep, take_step
from skillvow.skills.catalog import Catalog


class RunResult(Struct, frozen=True, tag_field="schema", tag="skillvow.run.v1"):
    steps: list[PipelineStep]
    findings: list[Finding]
    answer: str
    """Of the last accepted step."""


class _Done(Struct, frozen=True):
    answer: str
    outputs: list[str]
    """Its output files. The next step reads them from the work tree, so that a correction by hand counts."""


class _SavedSteps(Struct, frozen=True):
    version: Literal[1]
    done: list[_Done]


class Pipeline(Struct, frozen=True):
    root: str
    skills: Sequence[str]
    input: tuple[str, str] | None
    """The text, and the name of its file."""
    runner: Runner
    kind: str
    judge: Judge | None
    similarity: Similarity | None
    ask: Ask | None

    def run(self, resume: bool) -> RunResult:
        from filelock import FileLock, Timeout

        runs = state.local_folder(self.root, "runs")
        try:
            with FileLock(files.inside(self.root, f"{runs}/pipeline.lock"), timeout=0):
                return self._locked(
                    f"{runs}/pipeline-{state.file_name(*self.skills, self.input[1] if self.input else '')}.json", resume
                )
        except Timeout:
            raise SkillvowError("another `skillvow run` is at work in this repository") from None

    def _locked(self, progress: str, resume: bool) -> RunResult:
        fix = command_line("run", *self.skills, *(("--input", self.input[1]) if self.input else ()), "--resume")
        findings = [_conflict(path, fix) for path in journal.complete(self.root)]
        done: list[_Done] = []
        if os.path.exists(file := files.inside(self.root, progress)):
            done = state.decode(read_file(self.root, progress), progress, _SavedSteps).done if resume else []
            if not resume:
                os.unlink(file)
        steps = [PipelineStep(name, "accepted", 0, [], []) for name in self.skills[: len(done)]]
        for name in self.skills[len(done) :] if not findings else ():
            contract_index = ContractIndex(Catalog(Snapshot(self.root)))
            run_checker = RunChecker(contract_index, contract_index.catalog.get(name), self.judge, fix)
            previous = (
                RunChecker(contract_index, contract_index.catalog.get(self.skills[len(done) - 1]), None, fix)
                if done
                else None
            )
            prompt, given = self._handed(previous, done[-1]) if previous else self._first(run_checker)
            with Executor.open(contract_index, self.runner) as executor:
                taken = take_step(
                    executor, run_checker, prompt, given, previous.contract if previous else None, self.kind, self.ask
                )
                findings, step = findings + redacted(taken.findings, contract_index.catalog.config), taken.step
                if taken.run and taken.made:
                    new = _Done(taken.run.reply.answer, [path for path in taken.made.outputs if path != ANSWER])
                    saved = progress, state.encode(_SavedSteps(1, [*done, new]))
                    if conflicts := journal.commit(self.root, taken.run.changes, executor.original.read, saved):
                        findings += [_conflict(path, fix) for path in conflicts]
                        step = replace(step, verdict="rejected", written=[])
                    else:
                        done.append(new)
            close_windows(contract_index.snapshot, run_checker.skill, self.similarity)
            steps.append(step)
            if step.verdict != "accepted":
                break
        return RunResult(steps, ordered(findings), done[-1].answer if done else "")

    def _first(self, run_checker: RunChecker) -> tuple[str, list[Payload]]:
        if self.input is None:
            return "Do this skill's work in this repository.", []
        return with_input("", *self.input), [run_checker.read_input(*self.input)]

    def _handed(self, previous: RunChecker, done: _Done) -> tuple[str, list[Payload]]:
        """The earlier step's output as its own contract reads it, with its recoveries made."""
        outputs = {path: read_file(self.root, path) for path in done.outputs} or {ANSWER: done.answer}
        payloads = previous.read_outputs(outputs, Evaluation())
        prompt = "\n\n".join(with_input("", text, None if path == ANSWER else path) for path, text in outputs.items())
        filling = [rule for rule in previous.contract.rules if (rule.recover or "").startswith("fill-median")]
        for payload in payloads:
            if previous.gate.evaluate(None, payload, rules=filling, sides=()).broken_soft:
                prompt += f"\n\nThe same as data, with missing values filled in:\n\n{state.encode(payload.document.data).decode()}"
        return prompt, payloads


def _conflict(path: str, fix: str) -> Finding:
    message = (
        f"you changed this file while the step ran, so it stays as you left it; the step's files are in {journal.KEPT}"
    )
    return finding("edit-conflict", path, 1, message, fix=fix)
