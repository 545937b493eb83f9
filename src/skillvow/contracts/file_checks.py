"""Checking files against a contract: are the inputs there, and did the changes stay inside the boundary?"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from skillvow.contracts.boundary import Boundary, names, real_path, specificity
from skillvow.contracts.fields import FileFields, parse_field
from skillvow.contracts.model import Contract, FileRow, Side
from skillvow.core import files, globs, limits, paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding, unreadable
from skillvow.core.text import command_line, count, decode
from skillvow.core.verdict import Unchecked
from skillvow.core.worktree import walk

FindingOrUnchecked = Finding | Unchecked


def files_matching(root: str, glob: str) -> list[str]:
    """The files on disk that the glob names. Files that git ignores count too, since a skill reads what is there."""
    stem = globs.stem(glob)
    if paths.escapes(paths.join("", stem)):
        return []
    start = os.path.join(root, stem)
    candidates = [stem] if os.path.isfile(start) else [paths.join(stem, path) for path in walk(start)]
    return sorted(path for path in candidates if names(glob, path) and real_path(root, path) is not None)


def row_files(root: str, rows: Iterable[FileRow]) -> set[str]:
    """The files on disk that these rows name. A glob that starts with `*` is skipped: it would walk everything."""
    anchored = {row.glob for row in rows if not row.glob.startswith("*")}
    return {path for glob in anchored for path in files_matching(root, glob)}


def is_file(root: str, path: str) -> bool:
    return "\0" not in path and os.path.isfile(os.path.join(root, path)) and real_path(root, path) is not None


def read_file(root: str, path: str) -> str:
    data = files.read_bytes(files.inside(root, path), path, limits.PAYLOAD_BYTES)
    return decode(data, path, lossy=True)


def _check_fields(contract: Contract, row: FileRow, path: str, text: str, fix: str) -> Iterator[FindingOrUnchecked]:
    """Check one file for the fields that a row lists."""
    if row.prose:
        yield Unchecked(f"{row.glob}: {row.prose}", "it names no field")
    if not row.fields:
        return
    file_fields = FileFields(text)
    for name in row.fields:
        unreliable = Unchecked(f"{row.glob}: {name}", "this field cannot be located reliably")
        field = parse_field(name)
        if field is None:
            yield unreliable
            continue
        problem = file_fields.lacks(field)
        if problem is None:
            continue
        if field.kind == "bare" and not _is_plain_words(name):
            yield unreliable
            continue
        message = f"lacks `{name}` ({problem.reason}), which {contract.path}:{row.line} asks for"
        yield finding("field-missing", path, problem.line, message, skill=contract.skill, subject=name, fix=fix)


def _is_plain_words(name: str) -> bool:
    """Plain words such as `Layer` name a label. Anything else, such as `TR-ID`, may name a kind of value."""
    return bool(re.fullmatch(r"[^\W_]?[a-z_]+(?: [^\W_]?[a-z]+)*", name))


def needed_files(contract: Contract, row: FileRow, texts: Mapping[str, str], fix: str) -> Iterator[FindingOrUnchecked]:
    """Check that some file in `texts` meets an input row, and report on the closest one.

    One file with all the fields is enough: the others may be done, or not yet begun.
    """
    results_by_file = [
        list(_check_fields(contract, row, path, text, fix)) for path, text in texts.items() if names(row.glob, path)
    ]
    if results_by_file:
        yield from min(results_by_file, key=_count_findings)
    elif not row.optional:
        message = f"needs {row.glob}, and no file matches"
        yield finding(
            "input-missing", contract.path, row.line, message, skill=contract.skill, subject=row.glob, fix=fix
        )


def _count_findings(results: list[FindingOrUnchecked]) -> int:
    return sum(isinstance(result, Finding) for result in results)


def readiness(root: str, contract: Contract) -> Iterator[FindingOrUnchecked]:
    """Check that the files which the skill needs are on disk, and have their fields."""
    fix = command_line("contract", "check", contract.skill, "--ready")
    for row in contract.input.files:
        try:
            texts = dict.fromkeys(files_matching(root, row.glob), "")
            if row.fields:
                texts = {path: read_file(root, path) for path in texts}
            yield from needed_files(contract, row, texts, fix)
        except SkillvowError as error:
            yield unreadable(error, contract.skill)


def output_rows(contract: Contract, path: str) -> list[FileRow]:
    """The most specific rows of Files Written that name the path."""
    rows = [row for row in contract.output.files if names(row.glob, path)]
    highest = max((specificity(row.glob) for row in rows), default=0)
    return [row for row in rows if specificity(row.glob) == highest]


def trespasses(root: str, contract: Contract, changed: Iterable[str], fix: str) -> Iterator[Finding]:
    """A finding for each changed path that is outside the boundary, or that links to a place outside it."""
    boundary = contract.boundary
    for path in changed:
        if refusal := _refusal(root, boundary, contract.skill, path):
            yield finding("boundary", path, 1, refusal, skill=contract.skill, fix=fix)


def _refusal(root: str, boundary: Boundary, skill: str, path: str) -> str | None:
    if refusal := boundary.refusal(skill, path):
        return refusal
    target = real_path(root, path)
    if target is None:
        return f"{path} is a link that leaves the repository"
    return boundary.refusal(skill, target)


def read_outputs(root: str, contract: Contract, changed: Iterable[str]) -> dict[str, str]:
    """The text of each changed file that is one of the contract's outputs."""
    return {path: read_file(root, path) for path in changed if is_file(root, path) and output_rows(contract, path)}


def unkept_guarantees(contract: Contract, texts: Mapping[str, str], fix: str) -> Iterator[FindingOrUnchecked]:
    """Check the files that were written for the fields that Files Written promises."""
    for path, text in texts.items():
        for row in output_rows(contract, path):
            yield from _check_fields(contract, row, path, text, fix)
    for row in contract.output.files:
        if row.fields and not any(names(row.glob, path) for path in texts):
            yield Unchecked(f"{row.glob}: {count(len(row.fields), 'field')}", "no such file was written")


def has_fields(contract: Contract, row: FileRow, text: str) -> bool:
    """Whether the text was seen to have some of the row's fields, and lacks none."""
    results = list(_check_fields(contract, replace(row, prose=""), row.glob, text, ""))
    return len(results) < len(row.fields) and not _count_findings(results)


def payload_fields(contract: Contract, side: Side, path: str, text: str, fix: str) -> Iterator[FindingOrUnchecked]:
    """Check a payload's file for its fields, if a row of the contract's file table names it."""
    contract_side = contract.for_side(side)
    if side == "output":
        rows = output_rows(contract, path)
    else:
        rows = [row for row in contract_side.files if names(row.glob, path)]
    for row in rows:
        yield from _check_fields(contract, row, path, text, fix)
    has_only_fields = contract_side.schema is None and any(row.fields for row in contract_side.files)
    if has_only_fields and not rows:
        yield Unchecked(f"the {side}'s fields", "no row of the contract's file table names this file")
