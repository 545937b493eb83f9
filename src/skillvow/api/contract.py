"""`contract show`, `check`, `compile`, `diff` and `draft`."""

import os

from skillvow.api import wiring
from skillvow.api.opening import PathLike, open_project
from skillvow.checks.finalise import finalise
from skillvow.contracts import diff
from skillvow.contracts.check_request import ContractCheckRequest, check_contract
from skillvow.contracts.compile import ContractCompilation, compile_contract
from skillvow.contracts.diff import ContractDiff
from skillvow.contracts.draft import ContractDraft, draft_text, save_draft
from skillvow.contracts.index import contract_path
from skillvow.contracts.model import ContractView, Side, contract_view, executable
from skillvow.core.errors import SkillvowError
from skillvow.core.verdict import Verdict, decide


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
    """Check a contract against payloads, the files that it needs (`ready`), or the changes `since` a commit."""
    project = open_project(path)
    contract = project.contract_index.required(project.catalog.get(skill))
    payload_files: dict[Side, str] = {}
    if input is not None:
        payload_files["input"] = os.fspath(input)
    if output is not None:
        payload_files["output"] = os.fspath(output)
    request = ContractCheckRequest(payload_files=payload_files, since=since, ready=ready, judge=judge, strict=strict)
    if not request.has_payloads_or_changes and not ready:
        raise SkillvowError("say what to check: --input, --output, --ready or --since")
    judge_model = wiring.judge_for(project.snapshot) if judge else None
    result = check_contract(project.contract_index, contract, request, judge_model)
    findings = finalise(project.catalog, result.evaluation.findings, payload_files.values())
    return decide(result.data, findings, result.evaluation.unchecked, strict, executable(contract.rules))


def contract_compile(
    skill: str, *, write: bool = False, judge: bool = False, path: PathLike = "."
) -> ContractCompilation:
    """Spans for a contract's prose rules. `judge` asks the model about those that do not compile."""
    project = open_project(path)
    contract = project.contract_index.required(project.catalog.get(skill))
    model = wiring.judge_for(project.snapshot) if judge else None
    if judge and model is None:
        raise SkillvowError("--judge needs a [judge] in skillvow.toml")
    return compile_contract(project.contract_index, contract, model.ask if model else None, write)


def contract_diff(ref: str, *, path: PathLike = ".") -> ContractDiff:
    """What changed in each contract since a commit, and the consumers that this breaks."""
    project = open_project(path)
    with project.since(ref) as earlier:
        before = earlier.contract_index
        broken = finalise(project.catalog, diff.newly_broken(before, project.contract_index))
        return ContractDiff(list(diff.changes(before, project.contract_index)), broken)


def contract_draft(skill: str, *, write: bool = True, path: PathLike = ".") -> ContractDraft:
    """A first CONTRACT.md from what SKILL.md names. It is never written over one that has content."""
    project = open_project(path)
    target = project.catalog.get(skill)
    if not target.files or target.files[0].error:
        raise SkillvowError("cannot be read, so there is nothing to draft from", target.path)
    text = draft_text(target, project.graph, project.inference.handoffs_of(target))
    draft = ContractDraft(target.id, contract_path(target, target.files[0]), text)
    if write:
        save_draft(project.snapshot.root, draft)
    return draft
