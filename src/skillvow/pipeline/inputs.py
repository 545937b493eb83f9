"""What a step is given: the user's input file, or the output of the step before."""

import os

from msgspec import Struct, field

from skillvow.contracts.boundary import real_path
from skillvow.contracts.checker import Evaluation
from skillvow.contracts.file_checks import read_file
from skillvow.contracts.model import Contract
from skillvow.contracts.payload import Payload
from skillvow.core import state
from skillvow.execution.executor import with_input
from skillvow.execution.run_checks import ANSWER, RunChecker
from skillvow.pipeline.progress import CompletedStep


class InputFile(Struct, frozen=True):
    text: str
    name: str


class StepInput(Struct, frozen=True):
    prompt: str
    payloads: list[Payload]
    upstream: Contract | None = None
    """The contract of the step before."""
    file: str | None = None
    """The file that the user named, for the first step."""
    files: dict[str, str] = field(default_factory=dict)
    """The text of each file that the input came from, by its path in the repository."""

    @property
    def first_payload(self) -> Payload | None:
        return self.payloads[0] if self.payloads else None


def first_input(checker: RunChecker, file: InputFile | None) -> StepInput:
    if file is None:
        return StepInput("Do this skill's work in this repository.", [])
    path = real_path(checker.contract_index.snapshot.root, os.path.abspath(file.name)) or file.name
    payloads = [checker.read_input(file.text, file.name)]
    return StepInput(with_input("", file.text, file.name), payloads, file=file.name, files={path: file.text})


def input_from(previous_checker: RunChecker, previous_step: CompletedStep) -> StepInput:
    """The previous step's output, parsed by its own contract and with its missing values filled in."""
    root = previous_checker.contract_index.snapshot.root
    files = {path: read_file(root, path) for path in previous_step.outputs}
    outputs = files or {ANSWER: previous_step.answer}
    payloads = previous_checker.read_outputs(outputs, Evaluation())

    sections = [with_input("", text, None if path == ANSWER else path) for path, text in outputs.items()]
    for payload in payloads:
        if previous_checker.fill_missing_values(payload):
            data = state.encode(payload.document.data).decode()
            sections.append(f"The same as data, with missing values filled in:\n\n{data}")
    return StepInput("\n\n".join(sections), payloads, upstream=previous_checker.contract, files=files)
