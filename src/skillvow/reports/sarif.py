"""Findings as SARIF 2.1.0."""

from typing import Any
from urllib.parse import quote

from skillvow.core.findings import Finding
from skillvow.core.rules import RULES

_LEVELS = {"fail": "error", "warn": "warning", "note": "note"}


def sarif(findings: list[Finding], version: str) -> dict[str, Any]:
    codes = sorted({finding.code for finding in findings})
    rules = [
        {
            "id": code,
            "shortDescription": {"text": RULES[code].meaning},
            "help": {"text": RULES[code].remedy},
            "defaultConfiguration": {"level": _LEVELS[RULES[code].level]},
        }
        for code in codes
    ]
    driver = {"name": "skillvow", "version": version, "rules": rules}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": [_result(f, codes.index(f.code)) for f in findings]}],
    }


def _result(finding: Finding, rule: int) -> dict[str, Any]:
    place = {
        "artifactLocation": {"uri": quote(finding.path, errors="surrogateescape")},
        "region": {"startLine": finding.line},
    }
    return {
        "ruleId": finding.code,
        "ruleIndex": rule,
        "level": _LEVELS[finding.level],
        "message": {"text": finding.message.replace("[", "\\[").replace("]", "\\]")},  # SARIF reads [a](b) as a link
        "locations": [{"physicalLocation": place}],
        "properties": {"skill": finding.skill, "fix": finding.fix},
    }
