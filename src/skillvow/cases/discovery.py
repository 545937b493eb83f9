"""Finding every case of a project, and the inputs that each one's evidence depends on."""

from importlib import import_module
from typing import NamedTuple, cast

from skillvow.cases.fixtures import check_targets
from skillvow.cases.formats import FORMATS, CaseFormat
from skillvow.cases.model import Case
from skillvow.contracts.index import ContractIndex
from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.evidence.bindings import BoundTest, TestKind
from skillvow.evidence.hashing import SETTINGS
from skillvow.skills.catalog import Catalog
from skillvow.skills.discovery import is_no_place_for_own_cases


class FoundCases(NamedTuple):
    cases: list[Case]
    errors: list[SkillvowError]
    """One for each file that cannot be read. None of such a file's cases is in `cases`."""


def find_cases(catalog: Catalog) -> FoundCases:
    cases: list[Case] = []
    errors = []
    formats = _formats_by_path(catalog)
    for path in sorted(formats):
        try:
            cases += _read_file(catalog, path, formats[path])
        except SkillvowError as error:
            errors.append(error)
    return FoundCases(_without_repeats(cases), errors)


def _without_repeats(cases: list[Case]) -> list[Case]:
    """Two suites may list the same file of cases. The first one's reading counts."""
    first: dict[tuple[str, str, str], Case] = {}
    for case in cases:
        first.setdefault((case.path, case.id, case.skill.id), case)
    return list(first.values())


def _formats_by_path(catalog: Catalog) -> dict[str, CaseFormat]:
    formats: dict[str, CaseFormat] = {}
    for module, path_hint in FORMATS.items():
        hints = (path_hint,) if isinstance(path_hint, str) else path_hint
        candidates = [path for hint in hints for path in catalog.snapshot.files if hint in path]
        if not candidates:
            continue
        case_format = cast(CaseFormat, import_module(module))
        for path in candidates:
            if path not in formats and case_format.claims(catalog, path) and _is_own_file(catalog, path):
                formats[path] = case_format
    return formats


def _is_own_file(catalog: Catalog, path: str) -> bool:
    """False for a test fixture, for vendored code, for a saved run's output, and for the copy of a file in a skill's mirror."""
    if is_no_place_for_own_cases(path):
        return False
    owner = catalog.owner(path)
    return owner is None or paths.within(path, owner.folder)


def _read_file(catalog: Catalog, path: str, case_format: CaseFormat) -> list[Case]:
    cases = list(case_format.read(catalog, path))
    ids: set[str] = set()
    for case in cases:
        if case.id in ids:
            raise SkillvowError(f"a second case is called '{case.id}'", path, case.line)
        ids.add(case.id)
        check_targets(case)
    return cases


def bind_case(case: Case, contract_index: ContractIndex) -> BoundTest:
    """The case as a test, with its fixtures, the contracts downstream and the runner's and judge's settings."""
    snapshot = contract_index.snapshot
    inputs = list(case.sources)
    if case.input:
        inputs.append(case.input.path)
    for assertion in case.assertions:
        inputs += assertion.files
    inputs += fixture_inputs(case, snapshot)
    if not case.is_trigger_query:
        inputs += [contract.path for contract in contract_index.consumers(case.skill)]
    inputs += [f"{SETTINGS}runner", f"{SETTINGS}judge"]
    kind: TestKind = "trigger_query" if case.is_trigger_query else "case"
    return BoundTest(
        case.path,
        case.skills,
        case.id,
        also=tuple(inputs),
        setup=case.setup,
        empty_workspace=case.empty_workspace,
        kind=kind,
        format=case.format,
        names_skills=case.names_skills,
    )


def fixture_inputs(case: Case, snapshot: Snapshot) -> list[str]:
    """The case's fixtures as `Digests` names them: a folder ends with `/`."""
    fixtures = (*case.fixtures, *case.grading_fixtures)
    return [f"{source}/" if snapshot.is_folder(source) else source for source, _ in fixtures]
