"""`handoff check`."""

import os

from skillvow.api import wiring
from skillvow.api.opening import PathLike, open_project
from skillvow.checks.finalise import finalise
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.core.verdict import Verdict, decide
from skillvow.handoffs.check import HandoffOptions, check_handoff
from skillvow.handoffs.claim_models import ClaimModels


def handoff_check(
    file: PathLike,
    *,
    schema: PathLike | None = None,
    site: PathLike | None = None,
    fetch: bool = False,
    answer: PathLike | None = None,
    strict: bool = False,
    path: PathLike = ".",
) -> Verdict:
    """Check a document against a JSON Schema, and an authoring or citation handoff against its own rules too."""
    if site is not None and fetch:
        raise SkillvowError("give --site or --fetch, not both")
    options = HandoffOptions(
        file=os.fspath(file),
        schema=_optional_path(schema),
        site=_optional_path(site),
        fetch=fetch,
        answer=_optional_path(answer),
        strict=strict,
        project_path=os.fspath(path),
    )
    verdict = check_handoff(options, _load_claim_models)
    if not verdict.findings:
        return verdict
    named_files = [name for name in (options.file, options.answer) if name is not None]
    findings = finalise(open_project(path).catalog, verdict.findings, named_files)
    return decide(verdict.data, findings, verdict.unchecked, strict, *verdict.remarks)


def _optional_path(path: PathLike | None) -> str | None:
    return None if path is None else os.fspath(path)


def _load_claim_models(snapshot: Snapshot) -> ClaimModels | None:
    similarity = wiring.similarity_for(snapshot)
    inference = wiring.inference_for(snapshot)
    if similarity is None or inference is None:
        return None
    return ClaimModels(similarity, inference)
