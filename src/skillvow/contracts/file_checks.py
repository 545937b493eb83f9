"""A contract held against the files of a folder: are the inputs there, and did the changes stay inside?"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping

from skillvow.contracts.boundary import literals, names, real_path
from skillvow.contracts.fields import FileFields, parse_field
from skillvow.contracts.model import Contract, FileRow, Side
from skillvow.core import files, globs, limits, paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding, unreadable
from skillvow.core.text import command_line, count, decode
from skillvow.core.verdict import Unchecked
from skillvow.core.worktree import walk

FindingOrUnchecked = Finding | Unchecked


def on_disk(root: str, glob: str) -> list[str]:
    """Files that git ignores count too, since a skill reads what is there."""
    stem = globs.stem(glob)
    if paths.escapes(paths.join("", stem)):
        return []
    found = (
        [stem]
        if os.path.isfile(os.path.join(root, stem))
        else [paths.join(stem, p) for p in walk(os.path.join(root, stem))]
    )
    return sorted(path for path in found if names(glob, path) and real_path(root, path) is not None)


def row_files(root: str, rows: Iterable[FileRow]) -> set[str]:
    """The files on disk that these rows name. A glob that starts with `*` is skipped: it would walk everything."""
    anchored = {row.glob for row in rows if not row.glob.startswith("*")}
    return {path for glob in anchored for path in on_disk(root, glob)}


def read_file(root: str, path: str) -> str:
    return decode(files.read_bytes(files.inside(root, path), path, limits.PAYLOAD_BYTES), path, lossy=True)


def _lacking(path: str, text: str, row: FileRow, contract: Contract, fix: str) -> Iterator[FindingOrUnchecked]:
    if row.prose:
        yield Unchecked(f"{row.glob}: {row.prose}", "it names no field")
    held = FileFields(text if row.fields else "")
    for asked in row.fields:
        field = parse_field(asked)
        lack = held.lacks(field) if field else None
        # A bare word like `TR-ID` may name a kind of value, where a word like `Layer` names a label.
        if field is None or (
            lack and field.kind == "bare" and not re.fullmatch(r"[^\W_]?[a-z_]+(?: [^\W_]?[a-z]+)*", asked)
        ):
            yield Unchecked(f"{row.glob}: {asked}", "this field cannot be located reliably")
        elif lack:
            message = f"lacks `{asked}` ({lack[0]}), which {contract.path}:{row.line} asks for"
            yield finding("field-missing", path, lack[1], message, skill=contract.skill, subject=asked, fix=fix)


def needed_files(contract: Contract, row: FileRow, texts: Mapping[str, str], fix: str) -> Iterator[FindingOrUnchecked]:
    """Of the files that match a row, one with all the fields is enough: the others may be done, or not yet begun."""
    lacks = [list(_lacking(path, text, row, contract, fix)) for path, text in texts.items() if names(row.glob, path)]
    if lacks:
        yield from min(lacks, key=lambda remarks: sum(isinstance(remark, Finding) for remark in remarks))
    elif not row.optional:
        message = f"needs {row.glob}, and no file matches"
        yield finding(
            "input-missing", contract.path, row.line, message, skill=contract.skill, subject=row.glob, fix=fix
        )


def readiness(root: str, contract: Contract) -> Iterator[FindingOrUnchecked]:
    fix = command_line("contract", "check", contract.skill, "--ready")
    for row in contract.input.files:
        try:
            texts = {path: read_file(root, path) if row.fields else "" for path in on_disk(root, row.glob)}
            yield from needed_files(contract, row, texts, fix)
        except SkillvowError as error:
            yield unreadable(error, contract.skill)


def output_rows(contract: Contract, path: str) -> list[FileRow]:
    """The most specific rows of Files Written that name the path."""
    rows = [row for row in contract.output.files if names(row.glob, path)]
    most = max((literals(row.glob) for row in rows), default=0)
    return [row for row in rows if literals(row.glob) == most]


def trespasses(root: str, contract: Contract, changed: Iterable[str], fix: str) -> Iterator[Finding]:
    boundary = contract.boundary
    for path in changed:
        lands = real_path(root, path)
        refusal = boundary.refusal(contract.skill, path) or (lands and boundary.refusal(contract.skill, lands))
        if lands is None:
            refusal = refusal or f"{path} is a link that leaves the repository"
        if refusal:
            yield finding("boundary", path, 1, refusal, skill=contract.skill, fix=fix)


def written(root: str, contract: Contract, changed: Iterable[str]) -> dict[str, str]:
    """The text of each changed file that is one of the contract's outputs."""
    present = (path for path in changed if os.path.isfile(os.path.join(root, path)) and real_path(root, path))
    return {path: read_file(root, path) for path in present if output_rows(contract, path)}


def unkept_guarantees(contract: Contract, texts: Mapping[str, str], fix: str) -> Iterator[FindingOrUnchecked]:
    for path, text in texts.items():
        for row in output_rows(contract, path):
            yield from _lacking(path, text, row, contract, fix)
    for row in contract.output.files:
        if row.fields and not any(names(row.glob, path) for path in texts):
            yield Unchecked(f"{row.glob}: {count(len(row.fields), 'field')}", "no such file was written")


def named_file(contract: Contract, side: Side, path: str, text: str, fix: str) -> Iterator[FindingOrUnchecked]:
    """The fields of a payload's file, when a row of the contract's table names it."""
    half = contract.for_side(side)
    rows = output_rows(contract, path) if side == "output" else [row for row in half.files if names(row.glob, path)]
    for row in rows:
        yield from _lacking(path, text, row, contract, fix)
    if not rows and half.schema is None and any(row.fields for row in half.files):
        yield Unchecked(f"the {side}'s fields", "no row of the contract's file table names this file")
