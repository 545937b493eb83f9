"""The files that a test keeps from the agent: the answer keys and, under `--ablate`, the skill."""

import contextlib
import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from skillvow.cases.discovery import FoundCases
from skillvow.cases.model import Case
from skillvow.core import limits, paths
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import decode
from skillvow.execution.fixtures import grading_files
from skillvow.pages.projection import page_path
from skillvow.skills.catalog import Catalog
from skillvow.skills.discovery import FIXTURES, is_fixture
from skillvow.skills.model import SKILL, Skill

_NAMED_GOLDEN = r"""(?i)golden["'`\s:=\[]{1,40}(?:[^\]\n"]{0,200}\]\()?([^"'`\n)]{1,500})"""
"""The path in `"golden": "evals/want.md"`, or below a `### Golden` heading."""


def answer_keys(catalog: Catalog, found: FoundCases, needed: set[str]) -> frozenset[str]:
    """Every case file, golden and grader, of every skill, with their copies and the links to them.

    `needed` has the files that contracts ask for as input. Such a file is never taken for a copy of a golden.
    """
    snapshot = catalog.snapshot
    keys: set[str] = set()
    for case in found.cases:
        keys.update(_keys_of(case))
        keys.update(_grading_keys(catalog, case))

    unread = {error.path for error in found.errors if error.path}
    unread.update(path for path in snapshot.listing.files if _looks_like_case_file(snapshot, path))
    for path in unread - keys:
        keys.update([path, *_named_goldens(snapshot, path)])

    keys.update(list(_in_mirrors(catalog, keys)))
    keys = _with_targets(snapshot, keys)
    keys.update([path for path, key in _same_bytes(snapshot, keys) if _is_copy(catalog, path, key, needed)])
    keys.update(path for path in snapshot.listing.files if f"/{paths.STATE}/" in f"/{path}")
    return _with_links(snapshot, keys)


def setup_scripts(cases: Iterable[Case]) -> frozenset[str]:
    """Those in a case's own folder. A script elsewhere may be one that the skill uses too."""
    return frozenset(case.setup for case in cases if case.setup and paths.within(case.setup, paths.parent(case.path)))


def skill_files(catalog: Catalog, skill: Skill) -> frozenset[str]:
    """The skill's files in each of its folders, its page, its installed copies, and the links to any of them."""
    snapshot = catalog.snapshot
    sources = {file.path for file in skill.files}
    hidden = {page_path(catalog.config.pages, skill), *sources}
    for file in skill.files:
        hidden.update(catalog.files_of(file))
    copies = [copy.path for copy in skill.copies]
    copies += [path for path, _ in _same_bytes(snapshot, sources)]
    copies += [path for path in snapshot.listing.files if _is_unlisted_copy(catalog, path, skill)]
    for path in copies:
        hidden.add(path)
        folder = paths.parent(path)
        if folder and paths.name(path).upper() == SKILL.upper():
            hidden.update([folder, *snapshot.under(folder, every=True)])
    of_other_skills = {path for path in hidden if catalog.owner(path) not in (None, skill)}
    return _with_links(snapshot, hidden - of_other_skills - _runner_scripts(catalog))


def _keys_of(case: Case) -> Iterator[str]:
    yield case.path
    yield from (path for path in case.sources if path != case.setup)
    for assertion in case.assertions:
        yield from assertion.files


def _grading_keys(catalog: Catalog, case: Case) -> Iterator[str]:
    """The grading fixtures, but for a skill's own script that a grader borrows."""
    for path, _ in grading_files(catalog.snapshot, case):
        if catalog.owner(path) is None or paths.within(path, paths.parent(case.path)):
            yield path


def _looks_like_case_file(snapshot: Snapshot, path: str) -> bool:
    """By its name alone, which also finds the cases of an external, vendored or excluded skill."""
    folder, _, name = path.rpartition("/")
    if name == "TESTS.md":
        is_case_file = snapshot.is_file(paths.join(folder, SKILL))
    elif "/evals/" not in f"/{path}":
        is_case_file = name == "evals.json"
    elif name == "prompt.md":
        is_case_file = snapshot.is_folder(f"{folder}/graders")
    else:
        is_case_file = name in ("evals.json", "case.yaml") or _is_grader(snapshot, path)
    return is_case_file and not is_fixture(path, FIXTURES)


def _is_grader(snapshot: Snapshot, path: str) -> bool:
    folder, separator, _ = path.rpartition("/graders/")
    return bool(separator) and any(snapshot.is_file(f"{folder}/{name}") for name in ("case.yaml", "prompt.md"))


def _named_goldens(snapshot: Snapshot, path: str) -> Iterator[str]:
    """The goldens of a case file that no reader has parsed. A path may start at any folder above the file."""
    try:
        text = decode(snapshot.read(path, limits.PAYLOAD_BYTES, keep=False), path, lossy=True)
    except SkillvowError:
        return
    for written in re.findall(_NAMED_GOLDEN, text):
        candidates = (paths.join(folder, written.strip()) for folder in paths.ancestors(path))
        if golden := next(filter(snapshot.is_file, candidates), None):
            yield golden


def _in_mirrors(catalog: Catalog, keys: set[str]) -> Iterator[str]:
    """The same place in each other folder of the skill, whether or not the mirror is up to date."""
    for path in keys:
        owner = catalog.owner(path)
        if owner is None or not paths.within(path, owner.folder):
            continue
        relative_path = path[len(owner.folder) :].lstrip("/")
        for file in owner.files:
            if file.is_skill_md:
                yield paths.join(file.folder, relative_path)


def _same_bytes(snapshot: Snapshot, originals: set[str]) -> list[tuple[str, str]]:
    """Each other file that has the bytes of one of the originals, with that original."""
    by_size = defaultdict(list)
    for original in originals:
        if size := _size(snapshot, original):
            by_size[size].append(original)
    pairs = []
    for path in snapshot.listing.files:
        if path in originals:
            continue
        for original in by_size.get(_size(snapshot, path), ()):
            with contextlib.suppress(OSError, SkillvowError):
                if _digest(snapshot, path) == _digest(snapshot, original):
                    pairs.append((path, original))
    return pairs


def _digest(snapshot: Snapshot, path: str) -> bytes:
    digest = hashlib.sha256()
    for chunk in snapshot.chunks(path):
        digest.update(chunk)
    return digest.digest()


def _size(snapshot: Snapshot, path: str) -> int:
    """0 for a link, and for a file that is not there."""
    if path in snapshot.listing.links:
        return 0
    try:
        if path in snapshot.listing.hidden:
            return sum(map(len, snapshot.chunks(path)))
        return os.lstat(f"{snapshot.root}/{path}").st_size
    except (OSError, SkillvowError):
        return 0


def _is_copy(catalog: Catalog, path: str, key: str, needed: set[str]) -> bool:
    """Whether a file with the bytes of a key is a copy of it, and not a file of the project that happens to agree."""
    if path in needed or path in catalog.by_path:
        return False
    if paths.name(path) == paths.name(key) or "/evals/" in f"/{path}":
        return True
    owner = catalog.owner(path)
    return owner is not None and not paths.within(path, owner.folder)


def _is_unlisted_copy(catalog: Catalog, path: str, skill: Skill) -> bool:
    """A vendored or excluded copy, which may be of another version."""
    has_its_name = f"/{path}".endswith(f"/{skill.name}/{SKILL}")
    return has_its_name and path not in catalog.by_path and not is_fixture(path)


def _runner_scripts(catalog: Catalog) -> set[str]:
    settings = catalog.config.runner
    if settings is None:
        return set()
    return {paths.join("", word) for word in (*settings.command, *settings.args) if not word.endswith(".md")}


def _with_targets(snapshot: Snapshot, written_paths: set[str]) -> set[str]:
    """The paths that are files, and the files that they lead to through symlinks."""
    present = set(filter(snapshot.is_file, written_paths))
    return present | {snapshot.resolve(path) or path for path in present}


def _with_links(snapshot: Snapshot, hidden: set[str]) -> frozenset[str]:
    return frozenset(hidden | {link for link in snapshot.listing.links if snapshot.resolve(link) in hidden})
