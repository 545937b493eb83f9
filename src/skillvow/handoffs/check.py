"""`handoff check`: choosing the rules that apply to a document, and giving the verdict."""

from collections.abc import Callable

from msgspec import Struct

from skillvow.core.documents import Document
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding
from skillvow.core.payloads import read_argument
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import command_line
from skillvow.core.verdict import Unchecked, Verdict, decide
from skillvow.handoffs.authoring import gate, is_authoring_handoff
from skillvow.handoffs.citation import CitationChecker
from skillvow.handoffs.citation_model import Answer
from skillvow.handoffs.claim_models import ClaimModels
from skillvow.handoffs.policy import CitationPolicy, read_policy
from skillvow.handoffs.reading import read_document, read_schema
from skillvow.handoffs.sites import CitedSite, LiveSite, LocalSite

_AUTHORING_REMARK = "A valid handoff shows that its structure is sound, not that any review or approval took place."
_NO_MODELS_REMARK = "Without the semantic extra, a forbidden claim is found only in its own words."


class HandoffOptions(Struct, frozen=True, kw_only=True):
    """The arguments of `handoff check`."""

    file: str
    schema: str | None
    site: str | None
    fetch: bool
    answer: str | None
    strict: bool
    project_path: str

    def command(self) -> str:
        """The command line that repeats the check."""
        words = ["handoff", "check", self.file]
        for flag, value in (("--schema", self.schema), ("--site", self.site), ("--answer", self.answer)):
            if value is not None:
                words += [flag, value]
        if self.fetch:
            words.append("--fetch")
        if self.strict:
            words.append("--strict")
        return command_line(*words)


def check_handoff(options: HandoffOptions, load_models: Callable[[Snapshot], ClaimModels | None]) -> Verdict:
    """Only a citation handoff calls `load_models`."""
    document = read_document(options.file)
    if options.schema is None:
        return _check_authoring(document, options, [])
    schema = read_schema(options.schema)
    violations = list(schema.violations(document, fix=options.command()))
    if is_authoring_handoff(document):
        return _check_authoring(document, options, violations)

    snapshot = Snapshot.open(options.project_path)
    policy = read_policy(schema.inlined, snapshot.config.citations)
    if policy is not None:
        site = _open_site(options, policy, snapshot.config.citations.timeout)
        models = load_models(snapshot)
        return _check_citations(document, options, violations, policy=policy, site=site, models=models)
    if options.site is not None or options.answer is not None or options.fetch:
        message = "defines no `claims_used`, so --site, --fetch and --answer do not apply"
        raise SkillvowError(message, schema.document.path)
    return decide(document.data, violations, [], options.strict)


def _check_authoring(document: Document, options: HandoffOptions, violations: list[Finding]) -> Verdict:
    """A value that violates both the user's schema and the built-in one is reported only for the user's."""
    result = gate(document, options.command())
    reported = {violation.pointer for violation in violations}
    findings = list(violations)
    for finding in result.findings:
        is_repeat = finding.code == "schema" and finding.pointer in reported
        if not is_repeat:
            findings.append(finding)
    return decide(document.data, findings, result.unchecked, options.strict, _AUTHORING_REMARK)


def _check_citations(
    document: Document,
    options: HandoffOptions,
    violations: list[Finding],
    *,
    policy: CitationPolicy,
    site: CitedSite | None,
    models: ClaimModels | None,
) -> Verdict:
    answer = None
    if options.answer is not None:
        text, path = read_argument(options.answer)
        answer = Answer(text, path)
    checker = CitationChecker(document, policy, site=site, answer=answer, models=models, fix=options.command())
    outcomes = list(checker.check())
    findings = violations + [outcome for outcome in outcomes if isinstance(outcome, Finding)]
    unchecked = [outcome for outcome in outcomes if isinstance(outcome, Unchecked)]
    remarks = [] if models else [_NO_MODELS_REMARK]
    return decide(document.data, findings, unchecked, options.strict, *remarks)


def _open_site(options: HandoffOptions, policy: CitationPolicy, timeout: float) -> CitedSite | None:
    if options.fetch:
        return LiveSite(policy, timeout)
    if options.site is not None:
        return LocalSite(options.site)
    return None
