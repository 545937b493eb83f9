"""What the HTML report shows. The report's script reads these fields by name."""

import os
from collections import defaultdict
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from skillvow.checks.finalise import finalise
from skillvow.contracts.model import contract_view
from skillvow.core.findings import Finding, ordered
from skillvow.drift_monitor.alarms import alarms
from skillvow.drift_monitor.windows import trend_of
from skillvow.evals.kept_runs import KeptRun, all_kept_runs
from skillvow.evals.mutation.results import MutatedInstruction
from skillvow.evals.mutation.store import latest_mutation
from skillvow.evidence.ledger import now
from skillvow.project import Project
from skillvow.skills.model import Skill
from skillvow.standing.model import TestState, VerifyResult


class ReportEdge(Struct, frozen=True):
    source: str
    """A skill's id, or the path of a file that invokes a skill."""
    target: str
    kind: Literal["broken", "handoff", "call"]
    places: list[str]


class MutatedFile(Struct, frozen=True):
    path: str
    text: str
    instructions: list[MutatedInstruction]


class ReportData(Struct, frozen=True):
    name: str
    written: str
    skills: list[dict[str, Any]]
    """The fields of each skill's standing, with its description, contract, inferred handoffs, tests and drift."""
    findings: list[Finding]
    """Those of `verify`, and the drift alarms. One in a skill's files names that skill."""
    edges: list[ReportEdge]
    runs: list[KeptRun] | None
    """None unless they were asked for, since the page gets shared."""


class _Endpoints(NamedTuple):
    source: str
    target: str


def report_data(project: Project, result: VerifyResult, *, runs: bool = False) -> ReportData:
    skills = []
    drift_alarms: list[Finding] = []
    for standing in result.skills:
        skill = project.catalog.by_id[standing.id]
        contract = project.contract_index.contracts.get(skill)
        trend = trend_of(project.snapshot, skill)
        drift_alarms += alarms(trend, skill.source)
        details = {
            "description": skill.description,
            "contract": contract_view(contract) if contract else None,
            "inferred_handoffs": project.inference.handoffs_of(skill),
            "tested": {"state": standing.tested.state},
            "tests": [_with_last_result(project, test) for test in standing.tested.tests],
            "drift": trend,
            "mutated": _mutated_files(project, skill),
            "used": {"ok": standing.used.ok},  # the invocations are in the edges already
        }
        skills.append(msgspec.structs.asdict(standing) | details)
    findings = ordered([*result.findings, *finalise(project.catalog, drift_alarms)])
    return ReportData(
        name=os.path.basename(project.snapshot.root),
        written=now(),
        skills=skills,
        findings=[_with_owner(project, finding) for finding in findings],
        edges=_edges(project, findings),
        runs=_runs_of_cases(project) if runs else None,
    )


def _runs_of_cases(project: Project) -> list[KeptRun]:
    """The kept runs of the cases that still exist."""
    cases = {(test.path, test.case) for test in project.tests}
    return [run for run in all_kept_runs(project.snapshot.root) if (run.path, run.case) in cases]


def _mutated_files(project: Project, skill: Skill) -> list[MutatedFile]:
    mutation = latest_mutation(project.digests, skill)
    by_path = defaultdict(list)
    for instruction in mutation.instructions if mutation else []:
        if project.snapshot.is_file(instruction.path):
            by_path[instruction.path].append(instruction)
    return [MutatedFile(path, project.snapshot.text(path), instructions) for path, instructions in by_path.items()]


def _with_owner(project: Project, finding: Finding) -> Finding:
    owner = None if finding.skill else project.catalog.owner(finding.path)
    return msgspec.structs.replace(finding, skill=owner.id) if owner else finding


def _with_last_result(project: Project, test: TestState) -> dict[str, Any]:
    fields = msgspec.structs.asdict(test)
    entry = project.ledger.get(test.path, test.case)
    if entry is None:
        return fields
    return fields | {name: getattr(entry, name) for name in ("outcome", "time", "runs", "runner", "mode", "tiers")}


def _edges(project: Project, findings: list[Finding]) -> list[ReportEdge]:
    """One edge for each pair of endpoints. A broken edge hides a handoff, and a handoff hides a call."""
    calls = _call_places(project)
    broken = _broken_places(project, findings)
    handoffs = {_Endpoints(producer.id, consumer.id) for producer, consumer in project.contract_index.handoffs}
    edges = []
    for ends in sorted({*calls, *broken, *handoffs}):
        if ends in broken:
            edges.append(ReportEdge(ends.source, ends.target, "broken", broken[ends]))
        elif ends in handoffs:
            edges.append(ReportEdge(ends.source, ends.target, "handoff", calls.get(ends, [])))
        else:
            edges.append(ReportEdge(ends.source, ends.target, "call", calls[ends]))
    return edges


def _call_places(project: Project) -> dict[_Endpoints, list[str]]:
    places = defaultdict(list)
    for target, references in project.graph.callers.items():
        for reference in references:
            if reference.path.endswith("/CONTRACT.md"):  # a contract names a skill to declare a handoff
                continue
            source = reference.caller.id if reference.caller else reference.path
            places[_Endpoints(source, target.id)].append(f"{reference.path}:{reference.line}")
    return places


def _broken_places(project: Project, findings: list[Finding]) -> dict[_Endpoints, list[str]]:
    places = defaultdict(list)
    for finding in findings:
        if ends := _broken_endpoints(project, finding):
            places[ends].append(f"{finding.path}:{finding.line}: {finding.message}")
    return places


def _broken_endpoints(project: Project, finding: Finding) -> _Endpoints | None:
    """The edge that a finding reports as broken, if it is about one."""
    if finding.code in ("unknown-skill-invoked", "unknown-skill-mentioned"):
        target = finding.subject
        if target in project.catalog.by_id:  # keep the missing target apart from the skill that has the same id
            target += " (missing)"
        return _Endpoints(finding.skill or finding.path, target)
    if finding.code in ("handoff-mismatch", "handoff-gap"):
        producer = finding.subject.partition(" ")[0]  # the subject starts with the producer's id
        return _Endpoints(producer, finding.skill or "")
    return None
