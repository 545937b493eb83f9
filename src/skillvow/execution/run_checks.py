"""Checking a run against its skill's contract, and against the next skill's."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from skillvow.cases.model import Fixture
from skillvow.contracts import file_checks
from skillvow.contracts.boundary import names
from skillvow.contracts.checker import ContractChecker, Evaluation
from skillvow.contracts.compatibility import feeding_rows
from skillvow.contracts.file_checks import is_file
from skillvow.contracts.file_rule_checks import FileRuleChecker, Work
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract
from skillvow.contracts.payload import Payload
from skillvow.core import paths
from skillvow.core.documents import Document
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.protocols import Judge
from skillvow.core.text import join_some
from skillvow.execution.content_checks import content_held, has_output_shape
from skillvow.execution.workspace import FileChange
from skillvow.skills.model import Skill

ANSWER = "<answer>"
"""Stands for a path when the output is the agent's answer, not a file."""


class CheckedRun(Struct, frozen=True):
    evaluation: Evaluation
    outputs: dict[str, str]
    """The text of each output file that the run wrote, by path. With no such file, its answer under `ANSWER`."""
    payloads: list[Payload]
    has_declared_shape: bool
    """Whether the contract gives the output a structure or a schema."""
    content_held: bool = False
    """Whether the output was seen to meet a schema, a rule about its content, or a row's fields."""

    @property
    def text(self) -> str:
        return "\n\n".join(self.outputs.values())


class RunChecker:
    """Checks the runs of one skill. `fix` is the command that its findings suggest."""

    def __init__(
        self,
        contract_index: ContractIndex,
        skill: Skill,
        judge: Judge | None,
        fix: str,
        *,
        fixtures: Sequence[Fixture] = (),
    ) -> None:
        """`fixtures` are the files that a test case puts in the workspace."""
        self.contract_index = contract_index
        self.skill = skill
        self.fix = fix
        self.contract = contract_index.of(skill) or Contract(skill.id, skill.source)
        self._judge = judge
        self._checker = ContractChecker(contract_index, self.contract, fix, judge)
        self._file_rules = FileRuleChecker(contract_index, self.contract, fix)
        self._fixtures = fixtures

    def read_input(self, text: str, path: str, first_line: int = 1) -> Payload:
        """Input that does not parse is an error only if the contract has a schema for it."""
        try:
            return self._checker.read("input", text, path, first_line)
        except SkillvowError:
            if self.contract.input.schema:
                raise
            return Payload(text, Document(None, path))

    def admit(self, input_payload: Payload | None) -> Evaluation:
        """Check the input against the input schema and rules."""
        evaluation = self._check_input(input_payload)
        given = {input_payload.document.path: input_payload.text} if input_payload else {}
        evaluation.merge(self._file_rules.preconditions(given, reads_disk=False))
        return evaluation

    def admit_step(self, payloads: Sequence[Payload], files: Mapping[str, str]) -> Evaluation:
        """Check all that a pipeline's step starts from: its payloads, their `files`, and the files that it needs."""
        evaluation = Evaluation() if payloads else self._check_input(None)
        for payload in payloads:
            evaluation.merge(self._check_input(payload))
        evaluation.add(file_checks.readiness(self.contract_index.snapshot.root, self.contract))
        evaluation.merge(self._file_rules.preconditions(files, reads_disk=True))
        return evaluation

    def _check_input(self, input_payload: Payload | None) -> Evaluation:
        input_rules = [rule for rule in self.contract.rules if rule.stage == "input"]
        return self._checker.evaluate(input_payload, rules=input_rules)

    def inspect(
        self,
        answer: str,
        changes: Mapping[str, FileChange],
        input_payload: Payload | None,
        upstream: Contract | None = None,
        *,
        is_finished: bool = True,
        input_files: Collection[str] | None = None,
    ) -> CheckedRun:
        """Check what a run produced.

        `upstream` is the contract of the step before. Its What Downstream Cannot Change rules apply to this run.
        Work that is not finished, such as one turn of a conversation, need not have produced its output yet.
        `input_files` are the paths of the input in the repository. By default that is the payload's own path.
        """
        contract = self.contract
        changed_paths = list(changes)
        written = {path: change.text for path, change in changes.items() if change.content is not None}
        outputs = {path: text for path, text in written.items() if file_checks.output_rows(contract, path)}
        if not outputs:
            outputs = {ANSWER: answer}

        evaluation = Evaluation()
        payloads = self.read_outputs(outputs, evaluation)
        rules = [rule for rule in contract.rules if rule.stage == "output"]
        for payload in payloads:
            evaluation.merge(self._checker.evaluate(input_payload, payload, changed_paths, rules, sides=("output",)))
        has_fields = self._has_promised_fields(outputs)
        held = has_fields or content_held(contract, "output", payloads, evaluation)
        if is_finished and ANSWER in outputs:
            has_shape = any(has_output_shape(contract, payload, evaluation) for payload in payloads)
            if not has_fields and not has_shape and (missing := self._missing_output()):
                evaluation.add([missing])
                held = False
        if upstream:
            document = payloads[0].document if payloads else Document(None, ANSWER)
            whole_output = Payload("\n\n".join([answer, *written.values()]), document)
            evaluation.merge(self._check_upstream_rules(upstream, input_payload, whole_output, changed_paths))
        evaluation.merge(self._check_files(changes, written))
        if input_files is None:
            input_files = self._workspace_paths(input_payload)
        deleted = changes.keys() - written.keys() if is_finished else set()
        work = Work(
            texts=written,
            changed=changed_paths,
            inputs=input_files,
            exists=lambda path: path in written or (path not in deleted and self._was_in_workspace(path)),
            # A turn of a conversation writes in the repository itself, so the disk does not show what was there before.
            existed=lambda path: is_finished and self._was_in_workspace(path),
        )
        evaluation.merge(self._file_rules.guarantees(work))
        has_declared_shape = bool(contract.output.structure or contract.output.schema)
        return CheckedRun(evaluation, outputs, payloads, has_declared_shape, content_held=held)

    def _workspace_paths(self, input_payload: Payload | None) -> list[str]:
        """The input's own path, and those of its copies. An answer is no file."""
        if input_payload is None or input_payload.document.path == ANSWER:
            return []
        path = input_payload.document.path
        return [path, *(fixture.target for fixture in self._fixtures if fixture.source == path)]

    def _was_in_workspace(self, path: str) -> bool:
        sources = [path]
        for fixture in self._fixtures:
            if paths.within(path, fixture.target):
                sources.append(paths.join(fixture.source, path.removeprefix(fixture.target).lstrip("/")))
        return any(is_file(self.contract_index.snapshot.root, source) for source in sources)

    def _has_promised_fields(self, outputs: dict[str, str]) -> bool:
        """The answer may stand for any of the contract's files."""
        contract = self.contract
        for path, text in outputs.items():
            rows = contract.output.files if path == ANSWER else file_checks.output_rows(contract, path)
            if any(file_checks.has_fields(contract, row, text) for row in rows):
                return True
        return False

    def _missing_output(self) -> Finding | None:
        """The finding for a run with no output. None if the contract guarantees no file."""
        rows = [row for row in self.contract.output.files if not row.optional]
        if not rows:
            return None
        globs = join_some([row.glob for row in rows])
        message = f"the run wrote none of its guaranteed files ({globs}), and its answer is not that output"
        return finding("output-missing", self.contract.path, rows[0].line, message, skill=self.skill.id, fix=self.fix)

    def _check_upstream_rules(
        self, upstream: Contract, input_payload: Payload | None, output: Payload, changed_paths: list[str]
    ) -> Evaluation:
        rules = [replace(rule, stage="output") for rule in upstream.rules if rule.stage == "downstream"]
        if not rules:
            return Evaluation()
        checker = ContractChecker(self.contract_index, upstream, self.fix, self._judge)
        return checker.evaluate(input_payload, output, changed_paths, rules, sides=())

    def _check_files(self, changes: Mapping[str, FileChange], written: dict[str, str]) -> Evaluation:
        """The changes must stay inside the boundary, have the promised fields, and be ordinary files."""
        contract = self.contract
        evaluation = Evaluation()
        evaluation.add(file_checks.trespasses(self.contract_index.snapshot.root, contract, changes, self.fix))
        evaluation.add(file_checks.unkept_guarantees(contract, written, self.fix))
        for path, change in changes.items():
            if change.link:
                message = "is a link or a device, and a run may make only files"
                evaluation.add([finding("boundary", path, 1, message, skill=self.skill.id, fix=self.fix)])
        if contract.writes or contract.forbidden or contract.reads:
            evaluation.checks += 1
        return evaluation

    def read_outputs(self, outputs: dict[str, str], evaluation: Evaluation) -> list[Payload]:
        """Parse the outputs. If the contract has a schema, one that does not parse is a finding in `evaluation`.

        Markdown files that follow an Output Structure are read as one document, and data files one by one.
        """
        if self.contract.output.structure and all(path.endswith(".md") for path in outputs):
            first_path = next(iter(outputs))
            outputs = {first_path: "\n\n".join(outputs.values())}
        payloads = []
        for path, text in outputs.items():
            try:
                payloads.append(self._checker.read("output", text, path))
            except SkillvowError as error:
                if self.contract.output.schema:
                    unparsed = finding("schema", path, error.line, error.message, skill=self.skill.id, fix=self.fix)
                    evaluation.add([unparsed])
                    evaluation.checks += 1
                else:
                    payloads.append(Payload(text, Document(None, path)))
        return payloads

    def fill_missing_values(self, output: Payload) -> bool:
        """Apply the `fill-median` recoveries to the output's data, in place. Returns whether any was needed."""
        rules = [rule for rule in self.contract.rules if (rule.recover or "").startswith("fill-median")]
        return bool(self._checker.evaluate(None, output, rules=rules, sides=()).broken_soft)

    def handed_to(self, consumer: Contract, checked: CheckedRun) -> Evaluation:
        """Check the output against the consumer's input contract."""
        consumer_skill = self.contract_index.catalog.by_id[consumer.skill]
        consumer_checker = RunChecker(self.contract_index, consumer_skill, self._judge, self.fix)
        evaluation = Evaluation()
        for payload in checked.payloads:
            evaluation.merge(consumer_checker.admit(payload))
        for row in consumer.input.files:
            if feeding_rows(self.contract, consumer, row):
                evaluation.add(file_checks.needed_files(consumer, row, checked.outputs, self.fix))
                evaluation.checks += 1
        return evaluation

    def content_held_for(self, consumer: Contract, checked: CheckedRun, handed: Evaluation) -> bool:
        """Whether the output met something that the consumer asks of its content. `handed` is from `handed_to`."""
        if content_held(consumer, "input", checked.payloads, handed):
            return True
        return any(
            names(row.glob, path) and file_checks.has_fields(consumer, row, text)
            for row in consumer.input.files
            for path, text in checked.outputs.items()
        )
