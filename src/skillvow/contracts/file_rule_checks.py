"""Checking files against the rules that were compiled from a contract's prose."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from fnmatch import fnmatchcase

from msgspec import Struct
from msgspec.structs import replace

from skillvow.contracts import file_checks
from skillvow.contracts.boundary import names, specificity
from skillvow.contracts.checker import Evaluation, not_checked
from skillvow.contracts.fields import FieldProblem, FileFields
from skillvow.contracts.file_checks import is_file
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract, ContractRule, Side
from skillvow.contracts.prose.file_model import (
    FileContent,
    FileRule,
    InputReadOnly,
    InputRow,
    NeverWrites,
    UniqueNumber,
)
from skillvow.contracts.prose.file_requirements import CheckedFile
from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import finding, unreadable
from skillvow.core.verdict import Unchecked

_FileProblems = list[tuple[str, FieldProblem]]
"""Each with the path of its file."""


class Work(Struct, frozen=True, kw_only=True):
    """What a skill did, as far as it is known."""

    texts: Mapping[str, str]
    """The output files, by path."""
    changed: Collection[str] | None
    inputs: Collection[str]
    """The paths of the files that it was given as its input."""
    exists: Callable[[str], bool]
    existed: Callable[[str], bool]
    """Whether a path is known to have been a file before the work began."""
    stand_in: str | None = None
    """The file that the user named as the output. It may lie anywhere."""


class FileRuleChecker:
    def __init__(self, contract_index: ContractIndex, contract: Contract, fix: str) -> None:
        self._contract_index = contract_index
        self._root = contract_index.snapshot.root
        self._contract = contract
        self._fix = fix

    def _rules(self, side: Side) -> Iterator[tuple[ContractRule, FileRule]]:
        for rule in self._contract.rules:
            compiled = self._contract_index.compiled(self._contract, rule)
            if rule.stage == side and compiled and compiled.file_rule:
                yield replace(rule, recover=rule.recover or compiled.file_rule.recover), compiled.file_rule

    def preconditions(self, given: Mapping[str, str], *, reads_disk: bool) -> Evaluation:
        """Check the `given` input files. With `reads_disk`, other files are looked for in the repository."""
        evaluation = Evaluation()
        for rule, file_rule in self._rules("input"):
            try:
                evaluation.merge(self._precondition(rule, file_rule, given, reads_disk=reads_disk))
                evaluation.add(_unchecked_rest(rule, file_rule, evaluation))
            except SkillvowError as error:
                evaluation.add([unreadable(error, self._contract.skill)])
        return evaluation

    def _precondition(
        self, rule: ContractRule, file_rule: FileRule, given: Mapping[str, str], *, reads_disk: bool
    ) -> Evaluation:
        check = file_rule.check
        if isinstance(check, InputRow):
            if check.optional or reads_disk or any(names(check.glob, path) for path in given):
                return Evaluation()  # the file table does the checking
            return not_checked(rule, f"there is no {check.glob} to look at")
        assert isinstance(check, FileContent)
        texts = {}
        if reads_disk:
            found = file_checks.files_matching(self._root, check.glob)
            texts = {
                path: file_checks.read_file(self._root, path) for path in found if self._is_of("input", check, path)
            }
        named = {path: text for path, text in given.items() if self._may_stand_for("input", check, path)}
        if check.is_every:
            texts |= named
        elif named:
            texts = named
        if not texts and reads_disk and not check.requirements:
            missing = (self._contract.path, FieldProblem(f"no file matches {check.glob}", rule.line))
            return self._result(rule, [missing], is_reported=bool(file_rule.covered))
        if not texts:
            return not_checked(rule, f"there is no {check.glob} to look at")

        by_file = [_faults(check, path, text, lambda path: is_file(self._root, path)) for path, text in texts.items()]
        faults = [fault for file_faults in by_file for fault in file_faults]
        if not check.is_every and not named:  # one file that is ready is enough, so the closest is reported
            faults = min(by_file, key=len)
        return self._result(rule, faults, is_reported=file_rule.covered and reads_disk and not named)

    def guarantees(self, work: Work) -> Evaluation:
        evaluation = Evaluation()
        for rule, file_rule in self._rules("output"):
            if isinstance(file_rule.check, FileContent) and file_rule.check.other_globs:
                evaluation.merge(self._content_of_some_output(rule, file_rule.check, work))
            elif isinstance(file_rule.check, FileContent):
                evaluation.merge(self._content(rule, file_rule.check, work, is_covered=file_rule.covered))
            elif isinstance(file_rule.check, UniqueNumber):
                evaluation.merge(self._unique_number(rule, file_rule.check, work))
            else:
                evaluation.merge(self._write_ban(rule, file_rule, work))
            evaluation.add(_unchecked_rest(rule, file_rule, evaluation))
        return evaluation

    def _unique_number(self, rule: ContractRule, check: UniqueNumber, work: Work) -> Evaluation:
        written = [path for path in work.texts if names(check.glob, path) and _numbered_place(check, path)]
        if not written:
            return not_checked(rule, f"there is no written {check.glob} with a number to look at")
        on_disk = [path for path in file_checks.files_matching(self._root, check.glob) if work.exists(path)]
        places = {path: _numbered_place(check, path) for path in [*on_disk, *written]}
        faults = []
        for path in written:
            twins = [other for other, place in places.items() if other != path and place == places[path]]
            if twins and not work.existed(path):
                faults.append((path, FieldProblem(f"{twins[0]} has the same number")))
        return self._result(rule, faults, is_reported=False)

    def _content(self, rule: ContractRule, check: FileContent, work: Work, *, is_covered: bool) -> Evaluation:
        own = [path for path in work.texts if self._is_of("output", check, path)]
        if work.stand_in and work.stand_in not in own and self._is_the_output(check, work.stand_in):
            own.append(work.stand_in)
            is_covered = False  # the file table does not look at a file that it does not name
        if not own:
            return not_checked(rule, f"there is no written {check.glob} to look at")
        faults = [fault for path in own for fault in _faults(check, path, work.texts[path], work.exists)]
        # The table accepts `Ready for review` as `Ready`, and any `Status:` of the file, so it may have passed this.
        is_reported = is_covered and all(self._table_objects(path, work.texts[path]) for path, _ in faults)
        return self._result(rule, faults, is_reported=is_reported)

    def _content_of_some_output(self, rule: ContractRule, check: FileContent, work: Work) -> Evaluation:
        """The rule is about the output that has its field. It is broken only if it is so whichever output is meant."""
        outputs = [
            [path for path in work.texts if self._is_of("output", replace(check, glob=glob), path)]
            for glob in check.globs
        ]
        meant = [own for own in outputs if any(_has_a_part(check, path, work.texts[path]) for path in own)]
        if not meant and not all(outputs):
            return not_checked(rule, "it names no file, and may be about an output that was not written")
        by_output = [
            [fault for path in own for fault in _faults(check, path, work.texts[path], work.exists)]
            for own in meant or outputs
        ]
        if any(by_output) and not all(by_output):
            return not_checked(rule, "it names no file, and only some of the outputs with its field meet it")
        return self._result(rule, by_output[0], is_reported=False)

    def _table_objects(self, path: str, text: str) -> bool:
        results = file_checks.payload_fields(self._contract, "output", path, text, self._fix)
        return any(not isinstance(result, Unchecked) for result in results)

    def _write_ban(self, rule: ContractRule, file_rule: FileRule, work: Work) -> Evaluation:
        check = file_rule.check
        if work.changed is None:
            return not_checked(rule, "it needs the changed files, which `--since` gives")
        changed = [path for path in work.changed if not paths.within(path, paths.STATE)]
        banned = []
        if isinstance(check, NeverWrites):
            banned = [path for path in changed if any(names(glob, path) for glob in check.globs)]
        elif isinstance(check, InputReadOnly):
            if not work.inputs and not check.globs:
                return not_checked(rule, "no input is named that was there before the changes")
            banned = [path for path in changed if path in work.inputs or self._is_needed_file(check, path)]
        faults = [(path, FieldProblem("this file was changed")) for path in banned]
        is_refused = all(self._contract.boundary.objection(path) for path in banned)
        return self._result(rule, faults, is_reported=file_rule.covered and is_refused)

    def _is_needed_file(self, check: InputReadOnly, path: str) -> bool:
        return any(names(glob, path) for glob in check.globs) and not file_checks.output_rows(self._contract, path)

    def _is_of(self, side: Side, check: FileContent, path: str) -> bool:
        """`docs/index.md` is not one of `docs/*.md` if it has a row of its own."""
        if not names(check.glob, path):
            return False
        rows = self._contract.for_side(side).files
        return not any(names(row.glob, path) and specificity(row.glob) > specificity(check.glob) for row in rows)

    def _may_stand_for(self, side: Side, check: FileContent, path: str) -> bool:
        """A copy stands for the file whose name it has, as `evals/brief.md` does for `notes/brief.md`."""
        if any(names(row.glob, path) for row in self._contract.for_side(side).files):
            return self._is_of(side, check, path)
        pattern = paths.name(check.glob)
        return not pattern.startswith("*") and fnmatchcase(paths.name(path), pattern)

    def _is_the_output(self, check: FileContent, path: str) -> bool:
        is_only_output = {row.glob for row in self._contract.output.files} == {check.glob}
        return is_only_output or self._may_stand_for("output", check, path)

    def _result(self, rule: ContractRule, faults: _FileProblems, *, is_reported: bool) -> Evaluation:
        """`is_reported` says that the file table or the boundary has a finding for these faults already."""
        evaluation = Evaluation(checks=1)
        if is_reported or not faults:
            return evaluation
        if rule.severity == "soft":
            evaluation.broken_soft.append(rule)
        contract = self._contract
        code = f"{rule.severity}-constraint"
        for path, problem in faults:
            message = f'breaks "{rule.text}" ({contract.path}:{rule.line}): {problem.reason}'
            evaluation.findings.append(
                finding(code, path, problem.line, message, skill=contract.skill, subject=rule.text, fix=self._fix)
            )
        return evaluation


def _unchecked_rest(rule: ContractRule, file_rule: FileRule, so_far: Evaluation) -> list[Unchecked]:
    """The part of a rule that has no check, unless the whole rule is listed as unchecked already."""
    if not file_rule.rest or any(unchecked.text == rule.text for unchecked in so_far.unchecked):
        return []
    return [Unchecked(rule.text, f"this part has no check: {file_rule.rest}")]


def _numbered_place(check: UniqueNumber, path: str) -> tuple[str, str] | None:
    """The file's folder and its number. None if its name has no number."""
    found = re.match(rf"{re.escape(check.prefix)}0*(\d+)(?:[-_]|\.\D)", paths.name(path))
    return (paths.parent(path), found[1]) if found else None


def _has_a_part(check: FileContent, path: str, text: str) -> bool:
    file = CheckedFile(path, FileFields(text), exists=lambda _: False)
    return any(each.part.value_in(file) for each in check.requirements if each.part)


def _faults(check: FileContent, path: str, text: str, exists: Callable[[str], bool]) -> _FileProblems:
    file = CheckedFile(path, FileFields(text), exists)
    problems = [requirement.problem(file) for requirement in check.requirements]
    return [(path, problem) for problem in dict.fromkeys(problems) if problem]
