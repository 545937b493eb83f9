"""`explain` as text."""

from collections import defaultdict
from collections.abc import Iterator

from skillvow.core.glossary import TermExplanation
from skillvow.core.text import command_line, join_some, one_line, printable
from skillvow.references.inferred import InferredHandoff
from skillvow.reports.coverage_text import kinds_of_tests
from skillvow.reports.terminal import finding_lines, paint, section, status, yes_or_no
from skillvow.standing.explanation import Call, RuleExplanation, SkillExplanation, TestInputs
from skillvow.standing.model import SkillStanding, TestState
from skillvow.standing.verdict import DEBTS


def explanation_lines(explanation: SkillExplanation | RuleExplanation | TermExplanation) -> Iterator[str]:
    if isinstance(explanation, SkillExplanation):
        return _skill_lines(explanation)
    if isinstance(explanation, RuleExplanation):
        return _rule_lines(explanation)
    return _term_lines(explanation)


def _term_lines(term: TermExplanation) -> Iterator[str]:
    yield f"{paint(term.term, 'bold')} (glossary: {term.section.lower()})"
    yield term.meaning


def _rule_lines(rule: RuleExplanation) -> Iterator[str]:
    yield f"{paint(rule.code, 'bold')} ({status(rule.level)})"
    yield rule.meaning
    yield rule.remedy
    if rule.example:
        yield from section([f"Example: {rule.example}", f"Fix:     {rule.example_fix}"])
    if rule.term:
        yield from section(_term_lines(rule.term))


def _skill_lines(explanation: SkillExplanation) -> Iterator[str]:
    skill = explanation.skill
    title = f"{paint(skill.id, 'bold')}: {status(skill.standing)}"
    if skill.status != "active":
        title += printable(f" ({skill.status})")
    yield title
    yield printable(one_line(explanation.description, 300))
    yield printable(f"at {join_some(explanation.copies)}")
    for key, value in (skill.provenance or {}).items():
        yield printable(f"{key}: {value}")
    yield from section(_fact_lines(skill))
    yield from section(_suggestion_lines(explanation), "Tests that mention it, and do not count")
    yield from section(_input_lines(explanation.tests), "Inputs")
    yield from section(_uncovered_lines(explanation.tests), "Cannot be covered")
    unfollowed = [printable(f"  {step.path}:{step.line}  {step.reason}") for step in explanation.unfollowed]
    yield from section(unfollowed, "CI steps that could not be followed")
    yield from section(_call_lines(explanation.callers), "Called by")
    yield from section(_call_lines(explanation.calls), "Calls")
    yield from section(_handoff_lines(explanation.inferred_handoffs), "Handoffs (inferred from prose)")
    faults = [finding for finding in explanation.findings if finding.code not in DEBTS]
    yield from section(finding_lines(faults), "Faults")
    if name := explanation.also_a_term:
        command = command_line("explain", name, "--term")
        yield from section([printable(f"'{name}' is also a finding code or a term: `{command}` explains that.")])


def _fact_lines(skill: SkillStanding) -> Iterator[str]:
    tested = f"tested      {status(skill.tested.state)}"
    if not skill.tested.tests:
        tested += printable(f"  put `# tests-skill: {skill.id}` in a test, or add evals/evals.json")
    else:
        tested += f"  {kinds_of_tests(skill.tested.tests)}"
    yield tested
    for test in skill.tested.tests:
        yield _test_line(test)
    yield f"documented  {yes_or_no(skill.documented.ok, 4)} {printable(skill.documented.page)}"
    yield f"enforced    {yes_or_no(skill.enforced.ok, 4)} {printable(join_some(skill.enforced.gates))}".rstrip()
    used = f"used        {yes_or_no(skill.used.ok, 4)}"
    if not skill.used.ok:
        used += printable(f" name it in AGENTS.md, an agent or a command, as skill://{skill.id}")
    yield used.rstrip()


def _suggestion_lines(explanation: SkillExplanation) -> Iterator[str]:
    for path in explanation.suggested_tests:
        comment = "#" if path.endswith((".py", ".sh", ".bats", ".rb", ".ps1")) else "//"
        yield printable(f"  {path}  if it tests the skill, add `{comment} tests-skill: {explanation.skill.id}`")


def _test_line(test: TestState) -> str:
    text = test.path
    if test.case:
        text += f" {test.case}"
    if test.changed:
        text += f" ({join_some(test.changed)} changed)"
    return f"  {status(test.state, 10)} {printable(text)}"


def _input_lines(tests: list[TestInputs]) -> Iterator[str]:
    """Tests that have the same inputs, as the cases of one file often do, share a list."""
    titles: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for test in tests:
        title = f"{test.path} {test.case}" if test.case else test.path
        if test.predates_inputs:
            title += " (its entry covers only some of these, until it runs again)"
        titles[tuple(test.inputs)].append(title)
    for inputs, shared_by in titles.items():
        for title in shared_by:
            yield printable(f"  {title}")
        for key in inputs:
            yield printable(f"    {key}")


def _uncovered_lines(tests: list[TestInputs]) -> Iterator[str]:
    for uncovered in sorted({uncovered for test in tests for uncovered in test.uncovered}):
        line = f"  {uncovered.target}, in {uncovered.path}: {uncovered.reason}"
        if any(uncovered.target in test.inputs for test in tests):
            lacking = sorted({test.path for test in tests if uncovered in test.uncovered})
            line += f" (only for {join_some(lacking)})"
        yield printable(line)


def _handoff_lines(handoffs: list[InferredHandoff]) -> Iterator[str]:
    for handoff in handoffs:
        line = f"  {handoff.writer} -> {handoff.reader}  {handoff.written}"
        if handoff.headings:
            line += f" ({join_some(handoff.headings)})"
        yield printable(line)


def _call_lines(calls: list[Call]) -> Iterator[str]:
    """One line for each skill and file, with the numbers of the lines that hold the references."""
    line_numbers: dict[tuple[str, str], list[str]] = defaultdict(list)
    for call in calls:
        line_numbers[call.skill or "", call.path].append(str(call.line))
    width = max((len(skill) for skill, _ in line_numbers), default=0)
    for (skill, path), numbers in sorted(line_numbers.items()):
        yield printable(f"  {skill:<{width}}  {path}:{join_some(numbers, 6)}")
