"""The report's data, and the one file that holds it with its script and styles.

A repository's text reaches the page only as JSON, and the script puts it into the document only as text.
"""

import base64
import hashlib
import os
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

import msgspec

from skillvow.contracts.model import contract_view
from skillvow.core import state
from skillvow.core.findings import Finding
from skillvow.drift_monitor.alarms import alarms
from skillvow.drift_monitor.windows import trend_of
from skillvow.project import Project
from skillvow.standing.model import VerifyResult
from skillvow.standing.verdict import DEBTS


def _edges(project: Project, findings: list[Finding]) -> Iterator[dict[str, Any]]:
    """One edge for each pair. `source` is a skill's id, or the path of an invocation surface."""
    places: dict[tuple[str, str], list[str]] = {}
    for target, references in project.graph.callers.items():
        for reference in (r for r in references if not r.path.endswith("/CONTRACT.md")):  # those are handoffs
            source = reference.caller.id if reference.caller else reference.path
            places.setdefault((source, target.id), []).append(f"{reference.path}:{reference.line}")
    broken: dict[tuple[str, str], list[str]] = {}
    for found in findings:
        if found.code in ("unknown-skill-invoked", "unknown-skill-mentioned"):
            pair = found.skill or found.path, found.subject + " (missing)" * (found.subject in project.catalog.by_id)
        elif found.code in ("handoff-mismatch", "handoff-gap"):
            pair = found.subject.partition(" ")[0], found.skill or ""
        else:
            continue
        broken.setdefault(pair, []).append(f"{found.path}:{found.line}: {found.message}")
    handoffs = {(giver.id, taker.id) for giver, taker in project.contract_index.handoffs}
    for pair in sorted({*places, *broken, *handoffs}):
        kind = "broken" if pair in broken else "handoff" if pair in handoffs else "call"
        yield {"source": pair[0], "target": pair[1], "kind": kind, "places": broken.get(pair) or places.get(pair, [])}


def _data(project: Project, verified: VerifyResult) -> dict[str, Any]:
    skills, findings = [], list(verified.findings)
    for row in verified.skills:
        skill = project.catalog.by_id[row.id]
        contract, trend = project.contract_index.contracts.get(skill), trend_of(project.snapshot, skill)
        findings += alarms(trend, skill.source)
        entries = (project.ledger.get(test.path, test.case) for test in row.tested.tests)
        more = {
            "description": skill.description,
            "contract": contract and contract_view(contract),
            "tiers": [entry and entry.tiers for entry in entries],
            "windows": trend.windows,
            "used": {"ok": row.used.ok},
        }
        skills.append(msgspec.structs.asdict(row) | more)
    edges = list(_edges(project, verified.findings))
    name = os.path.basename(project.snapshot.root)
    return {
        "name": name,
        "skills": skills,
        "findings": findings,
        "edges": edges,
        "debts": DEBTS,
        "summary": verified.summary,
    }


def page(project: Project, verified: VerifyResult) -> str:
    here = files(__package__)
    html, style, *scripts = (
        here.joinpath(name).read_text("utf-8")
        for name in ("page.html", "page.css", "elements.js", "graph.js", "detail.js", "page.js")
    )
    script = "\n".join(scripts)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    data = msgspec.json.format(state.encode(_data(project, verified)), indent=-1).decode().replace("<", "\\u003c")
    return (
        html.replace("@STYLE@", style).replace("@DIGEST@", digest).replace("@SCRIPT@", script).replace("@DATA@", data)
    )
