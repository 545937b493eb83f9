"""A run held against its skill's contract, and against the next skill's."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from skillvow.contracts import file_checks
from skillvow.contracts.checker import ContractChecker, Evaluation
from skillvow.contracts.compatibility import feeding_rows
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract, ContractRule
from skillvow.contracts.payload import Payload
from skillvow.core.documents import Document
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import finding
from skillvow.core.protocols import Judge
from skillvow.execution.workspace import FileChange
from skillvow.skills.model import Skill

ANSWER = "<answer>"


class CheckedRun(Struct, frozen=True):
    evaluation: Evaluation
    outputs: dict[str, str]
    """The text of each file that it wrote under the contract's outputs, or else its answer."""
    payloads: list[Payload]
    shaped: bool
    """Whether the contract says how the output reads."""

    @property
    def text(self) -> str:
        return "\n\n".join(self.outputs.values())


class RunChecker:
    def __init__(self, contract_index: ContractIndex, skill: Skill, judge: Judge | None, fix: str) -> None:
        self.contract_index, self.skill, self.fix = contract_index, skill, fix
        self.contract = contract_index.of(skill) or Contract(skill.id, skill.source)
        self.gate = ContractChecker(contract_index, self.contract, fix, judge)

    def read_input(self, text: str, path: str, first_line: int = 1) -> Payload:
        try:
            return self.gate.read("input", text, path, first_line)
        except SkillvowError:
            if self.contract.input.schema:
                raise
            return Payload(text, Document(None, path))

    def admit(self, given: Payload | None) -> Evaluation:
        return self.gate.evaluate(given, rules=[rule for rule in self.contract.rules if rule.stage == "input"])

    def inspect(
        self, answer: str, changes: Mapping[str, FileChange], given: Payload | None, upstream: Contract | None = None
    ) -> CheckedRun:
        """`upstream` is the step before, whose What Downstream Cannot Change binds this one."""
        contract, evaluation = self.contract, Evaluation()
        written = {path: change.text for path, change in changes.items() if change.content is not None}
        outputs = {path: text for path, text in written.items() if file_checks.output_rows(contract, path)} or {
            ANSWER: answer
        }
        payloads = self.read_outputs(outputs, evaluation)
        rules = [rule for rule in contract.rules if rule.stage == "output"]
        binding: list[ContractRule] = [
            replace(r, stage="output") for r in (upstream.rules if upstream else ()) if r.stage == "downstream"
        ]
        for payload in payloads:
            evaluation.merge(self.gate.evaluate(given, payload, list(changes), rules, sides=("output",)))
        if upstream and binding:
            everything = Payload(
                "\n\n".join([answer, *written.values()]), payloads[0].document if payloads else Document(None, ANSWER)
            )
            evaluation.merge(
                ContractChecker(self.contract_index, upstream, self.fix, self.gate.judge).evaluate(
                    given, everything, list(changes), binding, sides=()
                )
            )
        evaluation.add(file_checks.trespasses(self.contract_index.snapshot.root, contract, changes, self.fix))
        evaluation.add(file_checks.unkept_guarantees(contract, written, self.fix))
        links = (path for path, change in changes.items() if change.link)
        only_files = "is a link or a device, and a run may make only files"
        evaluation.add(finding("boundary", path, 1, only_files, skill=self.skill.id, fix=self.fix) for path in links)
        evaluation.checks += bool(contract.writes or contract.forbidden or contract.reads)
        return CheckedRun(evaluation, outputs, payloads, bool(contract.output.structure or contract.output.schema))

    def read_outputs(self, outputs: dict[str, str], evaluation: Evaluation) -> list[Payload]:
        """Files that follow an Output Structure read as one document, and data files one by one."""
        contract, payloads = self.contract, []
        if contract.output.structure and all(path.endswith(".md") for path in outputs):
            outputs = {next(iter(outputs)): "\n\n".join(outputs.values())}
        for path, text in outputs.items():
            try:
                payloads.append(self.gate.read("output", text, path))
            except SkillvowError as error:
                if contract.output.schema:
                    evaluation.add(
                        [finding("schema", path, error.line, error.message, skill=self.skill.id, fix=self.fix)]
                    )
                    evaluation.checks += 1
                else:
                    payloads.append(Payload(text, Document(None, path)))
        return payloads

    def handed_to(self, consumer: Contract, made: CheckedRun) -> Evaluation:
        """Whether the consumer's input contract accepts the output."""
        evaluation, theirs = (
            Evaluation(),
            RunChecker(
                self.contract_index, self.contract_index.catalog.by_id[consumer.skill], self.gate.judge, self.fix
            ),
        )
        for payload in made.payloads:
            evaluation.merge(theirs.admit(payload))
        for row in (row for row in consumer.input.files if feeding_rows(self.contract, consumer, row)):
            evaluation.add(file_checks.needed_files(consumer, row, made.outputs, self.fix))
            evaluation.checks += 1
        return evaluation
