"""Which contracts write the files that a glob means."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from skillvow.contracts.model import Contract, FileRow
from skillvow.core import globs


class Writer(Struct, frozen=True):
    """A contract, and its rows for the files that a consumer's row means."""

    contract: Contract
    rows: list[FileRow]

    @property
    def fields(self) -> list[str]:
        return [field for row in self.rows for field in row.fields]

    @property
    def listed_fields(self) -> list[str]:
        return [field for row in self.rows for field in self.contract.listed_fields.get(row.glob, [])]

    @property
    def expected_fields(self) -> list[str]:
        return [field for row in self.rows for field in self.contract.expected_fields.get(row.glob, [])]

    @property
    def own_inputs(self) -> list[FileRow]:
        """The rows that say these files must exist before the skill runs."""
        required = [row for row in self.contract.input.files if not row.optional]
        return [row for row in required if any(_is_same_file(row.glob, written.glob) for written in self.rows)]

    @property
    def only_updates(self) -> bool:
        return bool(self.own_inputs)


class WriterIndex:
    """Looks up writers by the words of a glob, so that no contract is compared with every other.

    If one glob contains another, the other has all of its words: `docs/*.md` contains only globs with `docs` and `md`.
    """

    def __init__(self, contracts: Iterable[Contract]) -> None:
        self._contracts: dict[str, list[Contract]] = defaultdict(list)
        for contract in contracts:
            for row in written_rows(contract):
                self._contracts[row.glob].append(contract)
        self._counts = Counter(word for glob in self._contracts for word in _literal_words(glob))
        self._by_word: dict[str, list[str]] = defaultdict(list)
        self._by_rarest_word: dict[str, list[str]] = defaultdict(list)
        for glob in self._contracts:
            self._by_rarest_word[self._rarest_word(glob)].append(glob)
            for word in _literal_words(glob):
                self._by_word[word].append(glob)

    def _rarest_word(self, glob: str) -> str:
        return min(_literal_words(glob), key=self._counts.__getitem__, default="")

    def writers(self, consumer: Contract, input_row: FileRow) -> list[Writer]:
        """The contracts that write the files of the consumer's row. The consumer may be one of them."""
        candidates = [input_row.glob, *self._by_word.get(self._rarest_word(input_row.glob), [])]
        for word in _literal_words(input_row.glob):
            candidates += self._by_rarest_word.get(word, [])
        contracts = dict.fromkeys(contract for glob in candidates for contract in self._contracts.get(glob, []))
        writers = [_writer(contract, consumer, input_row) for contract in contracts]
        return [writer for writer in writers if writer.rows]


def _writer(contract: Contract, consumer: Contract, input_row: FileRow) -> Writer:
    """A skill that creates some of the files and updates others counts for those that it creates."""
    rows = matching_rows(written_rows(contract), consumer, input_row)
    created = [row for row in rows if not Writer(contract, [row]).only_updates]
    return Writer(contract, created or rows)


def written_rows(contract: Contract) -> list[FileRow]:
    """The table of written files. For a contract that has none, what its boundary lets it write."""
    return contract.output.files or [FileRow(glob, (), line) for glob, line in contract.writes.items()]


def matching_rows(rows: list[FileRow], consumer: Contract, input_row: FileRow) -> list[FileRow]:
    """Those of a producer's rows that are about the files that the consumer's row means.

    Rows with the same glob come first, then wider ones, then narrower ones that the consumer has no other row for.
    """
    if same := [row for row in rows if row.glob == input_row.glob]:
        return same
    if wider := [row for row in rows if globs.stem(row.glob) and contains(row.glob, input_row.glob)]:
        return wider
    input_globs = {row.glob for row in consumer.input.files}
    return [row for row in rows if row.glob not in input_globs and contains(input_row.glob, row.glob)]


def contains(outer: str, inner: str) -> bool:
    """Whether one glob covers another, as `docs/**` covers `docs/*.md`."""
    # Each wildcard becomes a character that no file name has, so that only another wildcard matches it.
    sample_path = inner.replace("**", "\1/\1").replace("*", "\1")
    return outer == inner or globs.matches(outer, sample_path)


def _is_same_file(needed: str, written: str) -> bool:
    """A skill that reads `docs/*.md` and writes `docs/summary.md` creates the summary, so containing is not enough."""
    return re.sub(r"\*[-_*]*\*", "*", needed) == re.sub(r"\*[-_*]*\*", "*", written)


def _literal_words(glob: str) -> list[str]:
    """The words that touch no wildcard.

    >>> _literal_words("epics/*/story-v*.{md,txt}")
    ['epics', 'story']
    """
    parts = re.split(r"[/._-]", re.sub(r"\{.*\}|\[.*\]|\?", "*", glob))
    return list(dict.fromkeys(part for part in parts if part and "*" not in part))
