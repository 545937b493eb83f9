"""What a sentence about files compiles to."""

from msgspec import Struct

from skillvow.contracts.prose.file_requirements import Requirement


class FileContent(Struct, frozen=True):
    """The files of a glob meet the requirements. With no requirement, such a file exists."""

    glob: str
    requirements: tuple[Requirement, ...]
    is_every: bool = True
    """Of a precondition: whether every input file must meet it, or one is enough."""
    other_globs: tuple[str, ...] = ()
    """The other outputs that a sentence may mean when it names no file. The one that has the field is meant."""

    @property
    def globs(self) -> tuple[str, ...]:
        return (self.glob, *self.other_globs)

    def __str__(self) -> str:
        return f"{' or '.join(self.globs)}: {'; '.join(map(str, self.requirements)) or 'exists'}"


class NeverWrites(Struct, frozen=True):
    globs: tuple[str, ...]

    def __str__(self) -> str:
        return f"never writes {', '.join(self.globs)}"


class InputReadOnly(Struct, frozen=True):
    globs: tuple[str, ...] = ()
    """The rows of the input table that the sentence means. The file that a run is given counts too."""

    def __str__(self) -> str:
        return "never writes the input file"


class WithinBoundary(Struct, frozen=True):
    """The sentence forbids only writes that the boundary refuses."""

    writes: tuple[str, ...]

    def __str__(self) -> str:
        return f"it may write only {', '.join(self.writes)}" if self.writes else "it may write nothing"


class InputRow(Struct, frozen=True):
    """The sentence repeats a row of the input table."""

    glob: str
    optional: bool = False

    def __str__(self) -> str:
        return f"{self.glob} is optional" if self.optional else f"{self.glob} has the fields of its row"


class UniqueNumber(Struct, frozen=True):
    """No two files of one folder have the same number after the prefix, as `note-1-a.md` and `note-01-b.md` do."""

    glob: str
    prefix: str

    def __str__(self) -> str:
        return f"{self.glob}: the number after `{self.prefix}` is unique in its folder"


FileCheck = FileContent | NeverWrites | InputReadOnly | WithinBoundary | InputRow | UniqueNumber


class FileRule(Struct, frozen=True):
    check: FileCheck
    covered_by: str | None = None
    """The part of the contract that enforces the sentence already, and reports a breach of it."""
    recover: str | None = None
    """The remedy that a soft rule's sentence ends with."""
    rest: str | None = None
    """The part of the sentence that is not checked."""

    @property
    def covered(self) -> bool:
        return self.covered_by is not None

    @property
    def description(self) -> str:
        checked = f"{self.covered_by} ({self.check})" if self.covered_by else str(self.check)
        return f"{checked}; not checked: {self.rest}" if self.rest else checked
