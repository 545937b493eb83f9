"""Which of the files that a run touched count as its writes."""

from skillvow.cases.assertions import FileExists, WorkspaceFiles, leaves
from skillvow.cases.model import Case
from skillvow.contracts import boundary
from skillvow.contracts.file_checks import output_rows
from skillvow.contracts.model import Contract
from skillvow.core import globs, paths
from skillvow.execution.workspace import Workspace

_CACHE_NAMES = frozenset(
    (
        *("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox", ".coverage"),
        *(".ipynb_checkpoints", ".eslintcache", ".parcel-cache", ".turbo", ".npm", ".gradle", ".DS_Store"),
    )
)
_CACHE_SUFFIXES = (".pyc", ".tsbuildinfo")
_CACHE_MARKERS = frozenset(
    ("CACHEDIR.TAG", "pyvenv.cfg", ".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml")
)
"""A tool leaves one of these in a folder that it can fill again, such as `target`, `.venv` or `node_modules`."""
_HOOK_STATE = ("runs", "cache", "drift", ".gitignore", ".gitattributes")
"""What skillvow's own hook writes under `.skillvow/` while an agent works."""


def counted_writes(workspace: Workspace, contract: Contract, case: Case | None) -> list[str]:
    """The touched paths, without new caches, and without files that are as before and are not outputs."""
    touched = workspace.touched_paths()
    caches = _caches(workspace, [path for path in touched if not workspace.had(path)], contract)
    counted = []
    for path in touched:
        if path in caches or _is_hook_state(path):
            continue
        if not workspace.is_as_before(path) or _is_output(path, contract, case):
            counted.append(path)
    return counted


def _is_hook_state(path: str) -> bool:
    return any(paths.within(path, f"{paths.STATE}/{name}") for name in _HOOK_STATE)


def _caches(workspace: Workspace, new_paths: list[str], contract: Contract) -> set[str]:
    """A cache that the contract names outright, as in "Cannot Touch: `.venv/`", is a file like any other."""
    patterns = [*contract.writes, *contract.forbidden, *contract.reads]
    named = {name for pattern in patterns for name in pattern.split("/")}
    marked_folders = {paths.parent(path) for path in new_paths if paths.name(path) in _CACHE_MARKERS}
    tool_folders = {
        folder
        for folder in marked_folders
        if paths.name(folder) not in named and not workspace.repository.under(folder)
    }
    cache_names = _CACHE_NAMES - named
    caches = set()
    for path in new_paths:
        has_cache_name = path.endswith(_CACHE_SUFFIXES) or not cache_names.isdisjoint(path.split("/"))
        if has_cache_name or not tool_folders.isdisjoint(paths.ancestors(path)):
            caches.add(path)
    if ".cache" not in named:  # a team may keep its own files under this name, so git must ignore it too
        caches |= workspace.repository.snapshot.ignored(path for path in new_paths if ".cache" in path.split("/"))
    return caches


def _is_output(path: str, contract: Contract, case: Case | None) -> bool:
    """Whether the skill may write the file, and its contract or the case expects that."""
    if contract.boundary.objection(path):
        return False
    if output_rows(contract, path) or any(boundary.names(glob, path) for glob in contract.writes):
        return True
    return case is not None and any(globs.matches(glob, path) for glob in _graded_globs(case))


def _graded_globs(case: Case) -> list[str]:
    graded = []
    for assertion in leaves(case.assertions):
        if isinstance(assertion, FileExists) and assertion.expected:
            graded.append(assertion.glob)
        elif hasattr(assertion, "target") and isinstance(assertion.target, WorkspaceFiles):
            graded.append(assertion.target.glob)
    return graded
