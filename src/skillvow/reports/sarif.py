"""Findings as SARIF 2.1.0, within the limits of GitHub's code scanning."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from skillvow.core.rules import RULES
from skillvow.reports.places import PlacedFinding

_LEVELS = {"fail": "error", "warn": "warning", "note": "note"}
_MAX_RESULTS = 5_000
"""GitHub keeps no more, and rejects the whole file past 25,000."""
_MAX_MESSAGE = 1_000
"""Keeps a full file under GitHub's limit of 10 MB."""


def sarif(findings: list[PlacedFinding], version: str) -> dict[str, Any]:
    kept = sorted(findings, key=_severity_rank)[:_MAX_RESULTS]
    codes = sorted({placed.finding.code for placed in kept})
    driver = {"name": "skillvow", "version": version, "rules": [_rule(code) for code in codes]}
    results = [
        _result(placed, codes.index(placed.finding.code), fingerprint)
        for placed, fingerprint in zip(kept, _fingerprints(kept), strict=True)
    ]
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    if len(kept) < len(findings):
        run["invocations"] = [_truncation_notice(len(findings))]
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _severity_rank(placed: PlacedFinding) -> int:
    return list(_LEVELS).index(placed.finding.level)


def _truncation_notice(total: int) -> dict[str, Any]:
    text = f"These are the {_MAX_RESULTS:,} most severe of {total:,} findings. `--format json` lists all."
    return {
        "executionSuccessful": True,
        "toolExecutionNotifications": [{"level": "warning", "message": {"text": text}}],
    }


def _fingerprints(findings: list[PlacedFinding]) -> Iterator[str]:
    """An id for each finding that stays the same when its line moves. Equal findings are numbered."""
    seen: Counter[str] = Counter()
    for placed in findings:
        identity = (placed.finding.code, placed.path, placed.finding.subject, placed.line_text.strip())
        digest = hashlib.sha256(ascii(identity).encode()).hexdigest()[:16]
        seen[digest] += 1
        yield f"{digest}:{seen[digest]}"


def _rule(code: str) -> dict[str, Any]:
    rule = RULES[code]
    return {
        "id": code,
        "shortDescription": {"text": rule.meaning},
        "fullDescription": {"text": f"{rule.meaning} {rule.remedy}"},
        "help": {"text": rule.remedy},
        "defaultConfiguration": {"level": _LEVELS[rule.level]},
    }


def _result(placed: PlacedFinding, rule_index: int, fingerprint: str) -> dict[str, Any]:
    finding = placed.finding
    location = {
        "artifactLocation": {"uri": quote(placed.real_path, errors="surrogateescape")},
        "region": {
            "startLine": finding.line,
            "startColumn": 1,
            "endLine": finding.line,
            "endColumn": len(placed.line_text) + 1,
        },
    }
    return {
        "ruleId": finding.code,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.level],
        "message": {"text": _message(placed)},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        "properties": {"skill": finding.skill, "fix": finding.fix},
    }


def _message(placed: PlacedFinding) -> str:
    text = placed.finding.message
    if placed.path != placed.real_path:
        text = f"{placed.path}: {text}"
    if len(text) > _MAX_MESSAGE:
        text = text[: _MAX_MESSAGE - 1] + "…"
    return text.replace("[", "\\[").replace("]", "\\]")  # SARIF reads [a](b) as a link
