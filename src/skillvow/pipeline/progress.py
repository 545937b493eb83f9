"""The steps that a pipeline has completed, saved for `--resume`."""

import os
from typing import Literal

from msgspec import Struct

from skillvow.contracts.file_checks import read_file
from skillvow.core import files, state


class CompletedStep(Struct, frozen=True):
    answer: str
    outputs: list[str]
    """Its output files. The next step reads them from the work tree, so that a correction by hand counts."""


class _ProgressFile(Struct, frozen=True):
    version: Literal[1]
    done: list[CompletedStep]


class SavedProgress(Struct, frozen=True):
    """One pipeline's progress file. The journal writes it, together with a step's files."""

    root: str
    path: str

    def load(self) -> list[CompletedStep]:
        if not os.path.exists(files.inside(self.root, self.path)):
            return []
        return state.decode(read_file(self.root, self.path), self.path, _ProgressFile).done

    def clear(self) -> None:
        file = files.inside(self.root, self.path)
        if os.path.exists(file):
            os.unlink(file)

    def encode(self, steps: list[CompletedStep]) -> bytes:
        return state.encode(_ProgressFile(version=1, done=steps))
