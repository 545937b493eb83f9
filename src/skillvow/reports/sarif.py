"""Findings as SARIF 2.1.0."""

from typing import Any
from urllib.parse import quote

from skillvow.core.findings import Finding
from skillvow.core.rules import RULES

_LEVELS = {"fail": "error", "warn": "warning", "note": "note"}


def sarif(findings: list[Finding], version: str) -> dict[str, Any]:
    codes = sorted({finding.code for finding in findings})
    driver = {"name": "skillvow", "version": version, "rules": [_rule(code) for code in codes]}
    results = [_result(finding, codes.index(finding.code)) for finding in findings]
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }


def _rule(code: str) -> dict[str, Any]:
    rule = RULES[code]
    return {
        "id": code,
        "shortDescription": {"text": rule.meaning},
        "help": {"text": rule.remedy},
        "defaultConfiguration": {"level": _LEVELS[rule.level]},
    }


def _result(finding: Finding, rule_index: int) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": quote(finding.path, errors="surrogateescape")},
        "region": {"startLine": finding.line},
    }
    return {
        "ruleId": finding.code,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.level],
        "message": {"text": finding.message.replace("[", "\\[").replace("]", "\\]")},  # SARIF reads [a](b) as a link
        "locations": [{"physicalLocation": location}],
        "properties": {"skill": finding.skill, "fix": finding.fix},
    }
