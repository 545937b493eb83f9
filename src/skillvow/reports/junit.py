"""Test results as a JUnit report."""

from xml.etree import ElementTree

from skillvow.core.findings import Finding
from skillvow.core.text import printable
from skillvow.evidence.results import TestResult

_TAGS = {"fail": "failure", "error": "error", "skip": "skipped"}


def junit(results: list[TestResult], findings: list[Finding]) -> str:
    outcomes = [result.outcome for result in results]
    counts = {"failures": outcomes.count("fail"), "errors": outcomes.count("error"), "skipped": outcomes.count("skip")}
    top = ElementTree.Element("testsuites")
    attributes = {key: str(number) for key, number in counts.items()}
    suite = ElementTree.SubElement(top, "testsuite", attributes, name="skillvow", tests=str(len(results)))
    for result in results:
        names = {"classname": result.skill, "name": result.test, "file": result.path}
        case = ElementTree.SubElement(suite, "testcase", {key: printable(text) for key, text in names.items()})
        if result.outcome in _TAGS:
            own = (f for f in findings if f.skill == result.skill and f.level == "fail" and result.outcome == "fail")
            reason = ElementTree.SubElement(case, _TAGS[result.outcome], message=printable(result.detail))
            reason.text = "\n".join(printable(f"{f.path}:{f.line}: {f.message}") for f in own)
    ElementTree.indent(top)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(top, encoding="unicode")
