"""Everything that one case checks in one run."""

from collections.abc import Iterator

from skillvow.cases.model import Case, Material
from skillvow.contracts.checker import Gate, Held
from skillvow.contracts.expressions import compile_error
from skillvow.contracts.index import Book
from skillvow.contracts.model import Contract, Rule
from skillvow.core import limits
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, failed, finding
from skillvow.core.protocols import Judge, Similarity
from skillvow.core.text import command, one_line
from skillvow.core.verdict import Unchecked
from skillvow.evals import golden
from skillvow.evals.graders import grade
from skillvow.evals.tiers import Graded
from skillvow.execution.executor import Run, Stage, with_input
from skillvow.execution.outlines import outline_of
from skillvow.execution.run_checks import Inspected, Inspector


class Examiner:
    def __init__(self, book: Book, case: Case, judge: Judge | None, similarity: Similarity | None) -> None:
        """Raises if the case names a file that cannot be read, or has a check that does not compile."""
        self.book, self.case, self.judge, self.similarity = book, case, judge, similarity
        self.fix = command("test", case.skill.id)
        self.inspector = Inspector(book, case.skill, judge, self.fix)
        for source, _ in case.fixtures:
            if not book.snapshot.exists(source):
                raise SkillvowError(f"names {source}, which does not exist", case.path, case.line)
        for check in case.checks:
            if error := compile_error(check):
                raise SkillvowError(
                    f"the check `{one_line(check, 80)}` does not compile: {error}", case.path, case.line
                )
        text, self.golden = self._text(case.input), self._text(case.golden)
        self.given = (
            self.inspector.read_input(text, case.input.path, case.input.line)
            if case.input and text is not None
            else None
        )
        files = "".join(f"\n- {target}" for _, target in case.fixtures if target not in case.prompt)
        self.prompt = with_input(case.prompt + (files and f"\n\nFiles:{files}"), text)

    def _text(self, material: Material | None) -> str | None:
        if material is None or material.text is not None:
            return material.text if material else None
        if not self.book.snapshot.is_file(material.path):
            raise SkillvowError(f"names {material.path}, which does not exist", self.case.path, self.case.line)
        return self.book.snapshot.text(material.path, limits.PAYLOAD_BYTES)

    def finding(self, code: str, message: str) -> Finding:
        case = self.case
        return finding(code, case.path, case.line, f"case '{case.id}': {message}", skill=case.skill.id, fix=self.fix)

    def examine(self, run: Run, observes: bool, downstream: Stage | None = None) -> Graded:
        graded = Graded(run)
        if run.reply.error or self.case.should_trigger is not None:
            return graded
        graded.made = made = self.inspector.inspect(run.reply.answer, run.changes, self.given)
        graded.outline = outline_of(made)
        held = Held()
        for part in (
            made.held,
            *self._own_checks(made, run),
            *([self.inspector.admit(self.given)] if self.given else []),
        ):
            held.merge(part)
        graded.schema = _kept(held)
        graded.findings, graded.unchecked = held.findings, held.unchecked
        if self.golden is not None:
            outcome, why = golden.compare(made.text, self.golden, self.similarity)
            graded.golden = None if outcome == "unchecked" else outcome == "pass"
            graded.findings += [self.finding("golden-mismatch", why)] if outcome == "fail" else []
            graded.unchecked += [Unchecked("the golden", why)] if outcome == "unchecked" else []
        self._hand_off(graded, made, downstream)
        for text, judgement in grade(self.case, run, self.prompt, self.judge, observes):
            graded.expectations.append(judgement)
            if judgement.met is None:
                graded.unchecked.append(Unchecked(text, judgement.reason))
            elif not judgement.met:
                graded.findings.append(
                    self.finding("expectation-unmet", f'"{one_line(text, 100)}": {judgement.reason}')
                )
        return graded

    def _own_checks(self, made: Inspected, run: Run) -> Iterator[Held]:
        case = self.case
        rules = [Rule(check, "hard", case.line, check, None, False, "output") for check in case.checks]
        for payload in made.payloads if rules else ():
            yield Gate(self.book, Contract(case.skill.id, case.path), self.fix).hold(
                self.given, payload, list(run.changes), rules
            )

    def _hand_off(self, graded: Graded, made: Inspected, stage: Stage | None) -> None:
        held = Held()
        for consumer in self.book.consumers(self.case.skill):
            held.merge(self.inspector.handed_to(consumer, made))
            if stage and not failed(held.findings):
                skill = self.book.catalog.by_id[consumer.skill]
                run = stage.run(skill, with_input("", made.text), after=graded.run.changes)
                if run.reply.outside:
                    raise SkillvowError(run.reply.error or "")
                held.checks += 1
                if run.reply.error:
                    held.add([self.finding("run-error", f"'{skill.id}' downstream: {run.reply.error}")])
                else:
                    theirs, given = Inspector(self.book, skill, self.judge, self.fix), next(iter(made.payloads), None)
                    held.merge(theirs.inspect(run.reply.answer, run.changes, given, self.inspector.contract).held)
        graded.handoff = _kept(held) if made.payloads or not held.checks else False
        if graded.handoff is False:
            reason = next((f.message for f in held.findings if f.level == "fail"), "it cannot be read")
            graded.findings.append(self.finding("handoff-rejected", f"the output is not accepted downstream: {reason}"))


def _kept(held: Held) -> bool | None:
    return False if failed(held.findings) else True if held.checks else None
