"""Handoffs through files: does whoever writes a file guarantee what its readers need?"""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from skillvow.contracts.fields import guarantees, parse_field
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract, FileRow
from skillvow.contracts.writers import Writer, WriterIndex, contains, matching_rows, written_rows
from skillvow.core import globs, paths
from skillvow.core.findings import Finding, finding
from skillvow.core.outline import words

# A precondition such as "the target `EPIC.md` has `Status: Ready`".
_FILE_HAS_FIELD = r"`(?P<file>[^`]+)` (?:has|contains) `(?P<field>#[^`]+|[^`:]+:[^`]*)`\.?$"
_CONDITION = r"(?i)\b(?:if|unless|when|or|no|not|never|at)\b"


class PromiseFault(Struct, frozen=True):
    """A finding, with what tells whether an earlier commit had it too."""

    finding: Finding
    producer: str
    missing: str
    """The field or the glob."""


class Need(Struct, frozen=True):
    """A file that a consumer reads, with the other contracts that write it."""

    consumer: Contract
    row: FileRow
    fields: dict[str, int]
    """Each field, with the line that asks for it."""
    writers: list[Writer]
    is_self_written: bool

    @property
    def creators(self) -> list[Writer]:
        return [writer for writer in self.writers if not writer.only_updates]

    def fault(self, producer: str, missing: str, message: str, code: str = "handoff-gap") -> PromiseFault:
        line = self.fields.get(missing, self.row.line)
        subject = f"{producer} {missing}"
        found = finding(code, self.consumer.path, line, message, skill=self.consumer.skill, subject=subject)
        return PromiseFault(found, producer, missing)


class FileHandoffs:
    def __init__(self, index: ContractIndex) -> None:
        self._index = index
        self._contracts = {contract.skill: contract for contract in index.contracts.values()}
        self._upstream = {contract: index.producers(skill) for skill, contract in index.contracts.items()}
        self._downstream = {contract: index.consumers(skill) for skill, contract in index.contracts.items()}
        writer_index = WriterIndex(index.contracts.values())
        self._needs = {skill: list(_needs(each, writer_index)) for skill, each in self._contracts.items()}

    def faults(self, earlier: "FileHandoffs | None" = None) -> Iterator[PromiseFault]:
        """Every gap. With `earlier`, also what a consumer was given at that commit and is given no longer."""
        for skill, needs in self._needs.items():
            old_needs = earlier._relied_on(skill) if earlier else {}
            for stated_need in needs:
                old = old_needs.get(stated_need.row.glob)
                need = _without_withdrawn_fields(stated_need, old) if old else stated_need
                yield from self._field_faults(need, old)
                if not need.row.optional:
                    lost = list(self._lost_writers(need, old)) if old else []
                    yield from lost or self._unfed(need)

    def _relied_on(self, skill: str) -> dict[str, Need]:
        """The skill's needs by glob, without the creators whose files only happen to match."""
        relied_on = {}
        for need in self._needs.get(skill, []):
            creators = list(self._answerable_creators(need)) or need.creators
            updaters = [writer for writer in need.writers if writer.only_updates]
            relied_on[need.row.glob] = replace(need, writers=creators + updaters)
        return relied_on

    def _field_faults(self, need: Need, old: Need | None) -> Iterator[PromiseFault]:
        answerable = {writer.contract for writer in self._answerable_creators(need)}
        for field in need.fields:
            former = {writer.contract.skill for writer in _suppliers(old, field)} if old else set()
            for writer in need.writers:
                if _is_promised(field, writer.fields):
                    continue
                is_withdrawn = writer.contract.skill in former
                if writer.only_updates:
                    is_at_fault = self._is_updater_at_fault(need, writer, field, is_withdrawn=is_withdrawn)
                else:
                    is_answerable = is_withdrawn or writer.contract in answerable
                    is_at_fault = is_answerable and not self._is_added_on_the_way(need, field)
                if is_at_fault:
                    yield _field_fault(need, writer, field, is_withdrawn=is_withdrawn)

    def _answerable_creators(self, need: Need) -> Iterator[Writer]:
        """The creators whose file the consumer means. `epics/**/*.md` may mean the stories and not the index."""
        creators = [writer for writer in need.creators if any(row.fields or row.prose for row in writer.rows)]
        shared = {each.contract: sum(_has_name(field, each.fields) for field in need.fields) for each in creators}
        most_shared = max(shared.values(), default=0)
        exact = {writer.contract for writer in creators if writer.rows[0].glob == need.row.glob}
        for writer in creators:
            count = shared[writer.contract]
            if writer.contract in self._upstream[need.consumer]:
                yield writer
            elif writer.contract in exact:
                if count or not most_shared:  # otherwise it adds a part of its own to a shared file
                    yield writer
            elif not exact and writer.fields and count == most_shared:
                yield writer

    def _is_added_on_the_way(self, need: Need, field: str) -> bool:
        """Whether a skill that updates the file adds the field before the consumer runs."""
        return any(
            writer.only_updates and not _needs_itself(writer, field) and not self._runs_later(writer, need)
            for writer in _suppliers(need, field)
        )

    def _is_updater_at_fault(self, need: Need, updater: Writer, field: str, *, is_withdrawn: bool) -> bool:
        is_declared = updater.contract in self._upstream[need.consumer]
        if is_declared and _other_value(field, updater.fields):
            return not self._runs_later(updater, need)
        if _needs_itself(updater, field) or _suppliers(need, field) or need.creators:
            return False
        return is_withdrawn or (is_declared and bool(updater.fields))

    def _runs_later(self, writer: Writer, need: Need) -> bool:
        """Whether the declared next skills lead from the consumer to the writer."""
        seen = {need.consumer}
        pending = [need.consumer]
        while pending and writer.contract not in seen:
            following = set(self._downstream[pending.pop()]) - seen
            seen |= following
            pending += following
        return writer.contract in seen

    def _unfed(self, need: Need) -> Iterator[PromiseFault]:
        """A declared next skill needs none of its upstream's files, and needs this one, which nothing provides."""
        if need.creators or not self._upstream[need.consumer] or self._is_in_repository(need.row.glob):
            return
        consumer = need.consumer
        for producer in self._upstream[consumer]:
            rows = written_rows(producer)
            if not rows or any(matching_rows(rows, consumer, row) for row in consumer.input.files):
                continue
            # A file in a folder that the upstream writes to is the one that was meant to be handed over.
            folders = {paths.parent(row.glob) for row in rows} - {""}
            beside = [row for row in consumer.input.files if paths.parent(row.glob) in folders and not row.optional]
            only_routes = len(self._downstream[producer]) > 1  # such as a gate, which says what may run next
            if need.row not in beside and (beside or need.is_self_written or only_routes):
                continue
            message = (
                f"needs {need.row.glob}, which no other contract creates and the repository lacks; "
                f"its upstream '{producer.skill}' writes {', '.join(row.glob for row in rows)}"
            )
            yield need.fault(producer.skill, need.row.glob, message)

    def _is_in_repository(self, glob: str) -> bool:
        snapshot = self._index.snapshot
        return snapshot.exists(glob) or bool(snapshot.matching(glob))

    def _lost_writers(self, need: Need, old: Need) -> Iterator[PromiseFault]:
        """The skills that no longer write the file, where no other has taken their place."""
        remaining = {writer.contract.skill for writer in need.writers}
        for writer in old.writers:
            skill = writer.contract.skill
            if skill in remaining:
                continue
            supplied = [field for field in need.fields if _is_promised(field, writer.fields)]
            was_last_creator = not writer.only_updates and not need.creators
            if not was_last_creator and all(_suppliers(need, field) for field in supplied):
                continue
            message = f"needs {need.row.glob}, which '{skill}' no longer writes"
            if skill not in self._contracts:
                message = f"needs {need.row.glob}, and the contract of '{skill}', which guaranteed it, is gone"
            yield need.fault(skill, need.row.glob, message)


def _needs(consumer: Contract, writer_index: WriterIndex) -> Iterator[Need]:
    for row in consumer.input.files:
        writers = writer_index.writers(consumer, row)
        others = [writer for writer in writers if writer.contract is not consumer]
        yield Need(
            consumer=consumer,
            row=row,
            fields=_precondition_fields(consumer, row) | dict.fromkeys(row.fields, row.line),
            writers=others,
            is_self_written=len(others) < len(writers),
        )


def _without_withdrawn_fields(need: Need, old: Need) -> Need:
    """A field that the change took out of a Files Written table is withdrawn, even if "It will read" still names it."""
    old_writers = {writer.contract.skill: writer for writer in old.writers}
    writers = []
    for writer in need.writers:
        old_writer = old_writers.get(writer.contract.skill)
        withdrawn = [field for field in need.fields if old_writer and _is_left_over(field, writer, old_writer)]
        writers.append(replace(writer, rows=[_without_promises(row, withdrawn) for row in writer.rows]))
    return replace(need, writers=writers)


def _is_left_over(field: str, writer: Writer, old_writer: Writer) -> bool:
    """Whether the table and "It will read" both had the field, and the table has it no longer."""
    was_in_both = _is_promised(field, old_writer.listed_fields) and _is_promised(field, old_writer.expected_fields)
    return was_in_both and not _is_promised(field, writer.listed_fields)


def _without_promises(row: FileRow, fields: list[str]) -> FileRow:
    kept = [promise for promise in row.fields if not any(_is_promised(field, [promise]) for field in fields)]
    return replace(row, fields=tuple(kept))


def _precondition_fields(consumer: Contract, row: FileRow) -> dict[str, int]:
    fields = {}
    for rule in consumer.rules:
        match = re.search(_FILE_HAS_FIELD, rule.text) if rule.stage == "input" else None
        if match is None or re.search(_CONDITION, rule.text[: match.start()]):
            continue
        is_whole_path = bool(globs.stem(row.glob)) and contains(row.glob, match["file"])
        if is_whole_path or match["file"] == paths.name(row.glob):
            fields[match["field"]] = rule.line
    return fields


def _field_fault(need: Need, writer: Writer, field: str, *, is_withdrawn: bool) -> PromiseFault:
    producer = writer.contract.skill
    message = f"needs `{field}` in {need.row.glob}, which '{producer}' writes and does not guarantee"
    if other := _other_value(field, writer.fields):
        return need.fault(producer, field, f"{message}: it guarantees `{other}`")
    if parse_field(field) is None or (not is_withdrawn and _is_promised_in_words(field, writer)):
        return need.fault(producer, field, f"unchecked: {message}", "handoff-unchecked")
    if _is_promised(field, writer.expected_fields):
        message += ': the change took it out of Files Written, and only "It will read" still names it'
    return need.fault(producer, field, message)


def _suppliers(need: Need, field: str) -> list[Writer]:
    return [writer for writer in need.writers if _is_promised(field, writer.fields)]


def _needs_itself(updater: Writer, field: str) -> bool:
    return any(_is_promised(field, list(row.fields)) for row in updater.own_inputs)


def _is_promised(field: str, promised: list[str]) -> bool:
    if field in promised:
        return True
    needed = parse_field(field)
    if needed is None:
        return False
    return any(promise and guarantees(promise, needed) for promise in map(parse_field, promised))


def _has_name(field: str, promised: list[str]) -> bool:
    needed = parse_field(field)
    return needed is not None and any(promise and promise.name == needed.name for promise in map(parse_field, promised))


def _other_value(field: str, promised: list[str]) -> str | None:
    """The promise that gives the label another value, such as `Status: Draft` for `Status: Ready`."""
    needed = parse_field(field)
    if needed is None or not needed.value:
        return None
    for text in promised:
        promise = parse_field(text)
        if promise and promise.name == needed.name and promise.value not in ("", needed.value):
            return text
    return None


def _is_promised_in_words(field: str, writer: Writer) -> bool:
    """Whether a sentence of the producer may cover a bare name or a value, as "`Status:` is `Ready` or `Blocked`"."""
    needed = parse_field(field)
    if needed is None or not (needed.kind == "bare" or needed.value):
        return False
    if needed.kind == "bare" and any(_is_pattern_of(field, promise) for promise in writer.fields):
        return True
    sentences = [rule.text for rule in writer.contract.rules if rule.stage != "input"]
    return any(_singulars(field) <= _singulars(sentence) for sentence in sentences)


def _is_pattern_of(name: str, promise: str) -> bool:
    """Whether the promise shows the form of an id that the consumer names, as `TR-[system]-NNN` does for `TR-ID`."""
    return parse_field(promise) is None and words(promise).split()[:1] == words(name).split()[:1]


def _singulars(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words(text).split()}
