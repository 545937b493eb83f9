"""Everything that one case checks in one run."""

from collections.abc import Iterator

from skillvow.cases.model import Case, CaseText
from skillvow.contracts.checker import ContractChecker, Evaluation
from skillvow.contracts.expressions import compile_error
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract, ContractRule
from skillvow.core import limits
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, failed, finding
from skillvow.core.protocols import Judge, Similarity
from skillvow.core.text import command_line, one_line
from skillvow.core.verdict import Unchecked
from skillvow.evals import golden
from skillvow.evals.graders import grade
from skillvow.evals.tiers import GradedRun
from skillvow.execution.executor import Executor, Run, with_input
from skillvow.execution.outlines import outline_of
from skillvow.execution.run_checks import CheckedRun, RunChecker


class CaseGrader:
    def __init__(
        self, contract_index: ContractIndex, case: Case, judge: Judge | None, similarity: Similarity | None
    ) -> None:
        """Raises if the case names a file that cannot be read, or has a check that does not compile."""
        self.contract_index, self.case, self.judge, self.similarity = contract_index, case, judge, similarity
        self.fix = command_line("test", case.skill.id)
        self.run_checker = RunChecker(contract_index, case.skill, judge, self.fix)
        for source, _ in case.fixtures:
            if not contract_index.snapshot.exists(source):
                raise SkillvowError(f"names {source}, which does not exist", case.path, case.line)
        for check in case.checks:
            if error := compile_error(check):
                raise SkillvowError(
                    f"the check `{one_line(check, 80)}` does not compile: {error}", case.path, case.line
                )
        text, self.golden = self._text(case.input), self._text(case.golden)
        self.given = (
            self.run_checker.read_input(text, case.input.path, case.input.line)
            if case.input and text is not None
            else None
        )
        files = "".join(f"\n- {target}" for _, target in case.fixtures if target not in case.prompt)
        self.prompt = with_input(case.prompt + (files and f"\n\nFiles:{files}"), text)

    def _text(self, material: CaseText | None) -> str | None:
        if material is None or material.text is not None:
            return material.text if material else None
        if not self.contract_index.snapshot.is_file(material.path):
            raise SkillvowError(f"names {material.path}, which does not exist", self.case.path, self.case.line)
        return self.contract_index.snapshot.text(material.path, limits.PAYLOAD_BYTES)

    def finding(self, code: str, message: str) -> Finding:
        case = self.case
        return finding(code, case.path, case.line, f"case '{case.id}': {message}", skill=case.skill.id, fix=self.fix)

    def examine(self, run: Run, observes: bool, downstream: Executor | None = None) -> GradedRun:
        graded = GradedRun(run)
        if run.reply.error or self.case.should_trigger is not None:
            return graded
        graded.made = made = self.run_checker.inspect(run.reply.answer, run.changes, self.given)
        graded.outline = outline_of(made)
        evaluation = Evaluation()
        for part in (
            made.evaluation,
            *self._own_checks(made, run),
            *([self.run_checker.admit(self.given)] if self.given else []),
        ):
            evaluation.merge(part)
        graded.schema = _kept(evaluation)
        graded.findings, graded.unchecked = evaluation.findings, evaluation.unchecked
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

    def _own_checks(self, made: CheckedRun, run: Run) -> Iterator[Evaluation]:
        case = self.case
        rules = [ContractRule(check, "hard", case.line, check, None, False, "output") for check in case.checks]
        for payload in made.payloads if rules else ():
            yield ContractChecker(self.contract_index, Contract(case.skill.id, case.path), self.fix).evaluate(
                self.given, payload, list(run.changes), rules
            )

    def _hand_off(self, graded: GradedRun, made: CheckedRun, executor: Executor | None) -> None:
        evaluation = Evaluation()
        for consumer in self.contract_index.consumers(self.case.skill):
            evaluation.merge(self.run_checker.handed_to(consumer, made))
            if executor and not failed(evaluation.findings):
                skill = self.contract_index.catalog.by_id[consumer.skill]
                run = executor.run(skill, with_input("", made.text), after=graded.run.changes)
                if run.reply.outside:
                    raise SkillvowError(run.reply.error or "")
                evaluation.checks += 1
                if run.reply.error:
                    evaluation.add([self.finding("run-error", f"'{skill.id}' downstream: {run.reply.error}")])
                else:
                    theirs, given = (
                        RunChecker(self.contract_index, skill, self.judge, self.fix),
                        next(iter(made.payloads), None),
                    )
                    evaluation.merge(
                        theirs.inspect(run.reply.answer, run.changes, given, self.run_checker.contract).evaluation
                    )
        graded.handoff = _kept(evaluation) if made.payloads or not evaluation.checks else False
        if graded.handoff is False:
            reason = next((f.message for f in evaluation.findings if f.level == "fail"), "it cannot be read")
            graded.findings.append(self.finding("handoff-rejected", f"the output is not accepted downstream: {reason}"))


def _kept(evaluation: Evaluation) -> bool | None:
    return False if failed(evaluation.findings) else True if evaluation.checks else None
