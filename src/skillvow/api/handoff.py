"""`handoff check`."""

import os

from skillvow.api import wiring
from skillvow.api.opening import PathLike
from skillvow.core.documents import Document, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding
from skillvow.core.payloads import read_argument
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import command_line
from skillvow.core.verdict import Unchecked, Verdict, decide
from skillvow.handoffs import authoring, authoring_model
from skillvow.handoffs.citation import Answer, CitationChecker
from skillvow.handoffs.meanings import ClaimModels
from skillvow.handoffs.policy import policy_of
from skillvow.handoffs.reading import read_document, read_schema
from skillvow.handoffs.sites import LiveSite, LocalSite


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
    document = read_document(os.fspath(file))
    given = {"--schema": schema, "--site": site, "--answer": answer}
    flags = [word for flag, value in given.items() if value is not None for word in (flag, os.fspath(value))]
    fix = command_line("handoff", "check", os.fspath(file), *flags, *["--fetch"] * fetch)
    compiled = None if schema is None else read_schema(os.fspath(schema))
    findings = list(compiled.violations(document, fix=fix)) if compiled else []
    if compiled is None or mapping(document.data).get("schemaVersion") == authoring_model.VERSION:
        require_authoring(document)
        _, own, unchecked = authoring.gate(document, fix)
        seen = {found.pointer for found in findings}
        own = [found for found in own if found.code != "schema" or found.pointer not in seen]
        return decide(document.data, findings + own, unchecked, strict, authoring.REMARK)
    snapshot = Snapshot.open(os.fspath(path))
    if (policy := policy_of(compiled.inlined, snapshot.config.citations)) is None:
        if flags[2:] or fetch:
            raise SkillvowError(
                "defines no `claims_used`, so --site, --fetch and --answer do not apply", compiled.document.path
            )
        return decide(document.data, findings, [], strict)
    pages = (
        LiveSite(policy, snapshot.config.citations.timeout)
        if fetch
        else None
        if site is None
        else LocalSite(os.fspath(site))
    )
    similarity, inference = wiring.similarity_for(snapshot), wiring.inference_for(snapshot)
    meanings = ClaimModels(similarity, inference) if similarity and inference else None
    said = None if answer is None else Answer(*read_argument(os.fspath(answer)))
    remarks = list(CitationChecker(document, policy, pages, said, meanings, fix).remarks())
    findings += [remark for remark in remarks if isinstance(remark, Finding)]
    limit = [] if meanings else ["Without the semantic extra, a forbidden claim is found only in its own words."]
    return decide(document.data, findings, [r for r in remarks if isinstance(r, Unchecked)], strict, *limit)


def require_authoring(document: Document) -> None:
    version = mapping(document.data).get("schemaVersion")
    if version != authoring_model.VERSION:
        problem = "has no schemaVersion" if version is None else f"has the unknown schemaVersion '{version}'"
        advice = f"an authoring handoff has '{authoring_model.VERSION}', and any other document needs --schema"
        raise SkillvowError(f"{problem}; {advice}", document.path, document.line("schemaVersion"))
