"""Test results as a JUnit report."""

from collections import Counter
from xml.etree import ElementTree

from skillvow.core.text import printable
from skillvow.evidence.results import TestResult

_TAGS = {"fail": "failure", "error": "error", "skip": "skipped"}


def junit(results: list[TestResult]) -> str:
    """Each failed test lists its own findings."""
    outcomes = Counter(result.outcome for result in results)
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root,
        "testsuite",
        failures=str(outcomes["fail"]),
        errors=str(outcomes["error"]),
        skipped=str(outcomes["skip"]),
        name="skillvow",
        tests=str(len(results)),
    )
    suite.extend([_testcase(result) for result in results])
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, encoding="unicode")


def _testcase(result: TestResult) -> ElementTree.Element:
    testcase = ElementTree.Element(
        "testcase", classname=printable(result.skill), name=printable(result.test), file=printable(result.path)
    )
    if result.outcome == "pass":
        return testcase
    reason = ElementTree.SubElement(testcase, _TAGS[result.outcome], message=printable(result.detail))
    if result.outcome == "fail":
        reason.text = "\n".join(
            printable(f"{finding.path}:{finding.line}: {finding.message}")
            for finding in result.findings
            if finding.level == "fail"
        )
    if result.failure and result.failure.command:
        ElementTree.SubElement(testcase, "system-out").text = printable(result.failure.command)
    return testcase
