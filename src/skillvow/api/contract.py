"""`contract show`, `check`, `diff` and `draft`."""

import os

from skillvow.api import wiring
from skillvow.api.opening import PathLike, open_project
from skillvow.checks.levels import apply_levels
from skillvow.contracts import diff, file_checks
from skillvow.contracts.boundary import real_path
from skillvow.contracts.checker import ContractChecker
from skillvow.contracts.diff import ContractDiff
from skillvow.contracts.draft import ContractDraft, draft_text
from skillvow.contracts.index import contract_path
from skillvow.contracts.model import ContractView, Side, contract_view, executable
from skillvow.contracts.payload import Payload
from skillvow.core import files, history
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import ordered
from skillvow.core.payloads import read_argument
from skillvow.core.text import command_line
from skillvow.core.verdict import Verdict, decide
from skillvow.project import Project


def contract_show(skill: str, *, path: PathLike = ".") -> ContractView:
    """A skill's contract, as skillvow reads it."""
    project = open_project(path)
    return contract_view(project.contract_index.required(project.catalog.get(skill)))


def contract_check(
    skill: str,
    *,
    input: PathLike | None = None,
    output: PathLike | None = None,
    ready: bool = False,
    since: str | None = None,
    judge: bool = False,
    strict: bool = False,
    path: PathLike = ".",
) -> Verdict:
    """Hold a contract against payloads, the files that it needs (`ready`), or the changes `since` a commit."""
    project = open_project(path)
    contract, root = project.contract_index.required(project.catalog.get(skill)), project.snapshot.root
    given = {"--input": input, "--output": output, "--since": since}
    flags = [word for flag, value in given.items() if value is not None for word in (flag, os.fspath(value))]
    if not flags and not ready:
        raise SkillvowError("say what to check: --input, --output, --ready or --since")
    asked = wiring.judge_for(project.snapshot) if judge else None
    gate = ContractChecker(
        project.contract_index,
        contract,
        command_line("contract", "check", contract.skill, *flags, *["--ready"] * ready),
        asked,
    )

    def payload(side: Side, file: PathLike | None) -> Payload | None:
        return None if file is None else gate.read(side, *read_argument(os.fspath(file)))

    taken, made = payload("input", input), payload("output", output)
    changed = None if since is None else history.changed_since(root, since)
    evaluation = gate.evaluate(
        taken, made, changed, None if flags else [rule for rule in contract.rules if rule.stage == "input"]
    )
    named: tuple[tuple[Side, PathLike | None, Payload | None], ...] = (
        ("input", input, taken),
        ("output", output, made),
    )
    for side, file, given_payload in named:
        if file is not None and given_payload:
            evaluation.add(
                file_checks.named_file(
                    contract, side, real_path(root, os.path.abspath(file)) or "", given_payload.text, gate.fix
                )
            )
    if ready:
        evaluation.add(file_checks.readiness(root, contract))
    if changed is not None:
        evaluation.add(file_checks.trespasses(root, contract, changed, gate.fix))
        evaluation.add(file_checks.unkept_guarantees(contract, file_checks.written(root, contract, changed), gate.fix))
    data = {"input": taken and taken.document.data, "output": made and made.document.data}
    return decide(
        data,
        apply_levels(project.catalog, evaluation.findings),
        evaluation.unchecked,
        strict,
        executable(contract.rules),
    )


def contract_diff(ref: str, *, path: PathLike = ".") -> ContractDiff:
    """What changed in each contract since a commit, and the consumers that this breaks."""
    project = open_project(path)
    with history.snapshot_at(project.snapshot, ref) as snapshot:
        before = Project(snapshot).contract_index
        broken = apply_levels(project.catalog, diff.newly_broken(before, project.contract_index))
        return ContractDiff(list(diff.changes(before, project.contract_index)), ordered(broken))


def contract_draft(skill: str, *, write: bool = True, path: PathLike = ".") -> ContractDraft:
    """A first CONTRACT.md from what SKILL.md names. It is never written over one that has content."""
    project = open_project(path)
    found = project.catalog.get(skill)
    if not found.files or found.files[0].error:
        raise SkillvowError("cannot be read, so there is nothing to draft from", found.path)
    target, text = contract_path(found, found.files[0]), draft_text(found, project.graph)
    if write:
        file = files.inside(project.snapshot.root, target)
        if os.path.exists(file) and os.path.getsize(file):
            raise SkillvowError("exists already; --dry-run prints a draft without writing it", target)
        files.write_file(file, text, target)
    return ContractDraft(found.id, target, text)
