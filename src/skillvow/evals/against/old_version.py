"""Today's project, with one skill put back as it was. Nothing is written to the work tree."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from skillvow.cases.discovery import bind_case
from skillvow.contracts.model import CONTRACT
from skillvow.core import history, paths
from skillvow.core.snapshot import Snapshot
from skillvow.core.worktree import Listing
from skillvow.project import Project
from skillvow.skills.model import Skill

_NAME_LINE = re.compile(rb"^name:[^\r\n]*", re.MULTILINE)


class _Overlay:
    """The files of `today`, with some taken from `earlier`."""

    def __init__(self, today: Snapshot, earlier: Snapshot, origins: dict[str, str | None], texts: dict[str, bytes]):
        """`origins` has the earlier path of each such file, or None to remove it. `texts` stand in for some of them."""
        self._today = today
        self._earlier = earlier
        self._removed = frozenset(origins)
        self._origins = {path: origin for path, origin in origins.items() if origin}
        self._texts = texts

    def listing(self) -> Listing:
        today = self._today.listing
        was_executable = self._earlier.listing.executable
        executable = {path for path, origin in self._origins.items() if self._earlier.resolve(origin) in was_executable}
        return replace(
            today,
            files=sorted(set(today.files) - self._removed | set(self._origins)),
            links={path: target for path, target in today.links.items() if path not in self._removed},
            executable=today.executable - self._removed | executable,
            hidden=today.hidden - self._removed | set(self._origins),  # so that they are not copied from the disk
            unfetched=today.unfetched - self._removed,
        )

    def read(self, path: str, limit: int) -> bytes:
        if path in self._texts:
            return self._texts[path]
        if path in self._origins:
            return self._earlier.read(self._origins[path], limit, keep=False)
        return self._today.source.read(path, limit)

    def chunks(self, path: str) -> Iterator[bytes]:
        if path in self._texts:
            return iter([self._texts[path]])
        if path in self._origins:
            return self._earlier.chunks(self._origins[path])
        return self._today.source.chunks(path)


def earlier_skill(skill: Skill, today: Project, earlier: Project) -> Skill | None:
    """The earlier skill with the same path or id, or else a removed one that git or its text shows was renamed."""
    candidates = [old for old in earlier.catalog.skills if old.files]
    for old in candidates:
        if old.source == skill.source:
            return old
    ids = {other.id for other in today.catalog.skills if other is not skill}
    gone = [old for old in candidates if old.id not in ids]
    for old in gone:
        if old.id == skill.id:
            return old
    gone = [old for old in gone if not today.snapshot.is_file(old.source)]
    if not gone:
        return None
    moves = history.renames(earlier.snapshot, today.snapshot)
    for old in gone:
        if moves.get(old.source) == skill.source:
            return old
    closest = max(gone, key=lambda old: _likeness(old, skill))
    return closest if _likeness(closest, skill) >= 0.5 else None


def _likeness(old: Skill, skill: Skill) -> float:
    """The share of lines that the two skills have in common. Git counts a half or more as a rename."""
    old_lines, lines = ({*filter(str.strip, each.body.splitlines()), each.description} for each in (old, skill))
    return len(old_lines & lines) / max(len(old_lines), len(lines))


def with_old_version(skill: Skill, old: Skill, today: Project, earlier: Project) -> Project | None:
    """The old files take the skill's present place and name, which its cases use. None if they are the same."""
    test_material = _test_material(skill, today)
    origins = {
        path: origin if origin and earlier.snapshot.is_file(origin) else None
        for path, origin in _origins(skill, old, today, earlier).items()
        if path not in test_material and not _is_test_file(path, skill) and _has_room_for(path, today.snapshot)
    }
    texts = _under_new_name(skill, origins, today, earlier) if old.name != skill.name else {}
    project = Project(Snapshot(today.snapshot.root, _Overlay(today.snapshot, earlier.snapshot, origins, texts)))
    return None if project.digests.take(origins) == today.digests.take(origins) else project


def _origins(skill: Skill, old: Skill, today: Project, earlier: Project) -> dict[str, str | None]:
    """Where each file of either version was, by its path of today."""
    origins: dict[str, str | None] = dict.fromkeys(_files_of(skill, today))
    origins |= {path: path for path in _shared_files(skill, today) | _shared_files(old, earlier)}
    for file in skill.files:
        old_file = next((each for each in old.files if each.path == file.path), old.files[0])
        for path in earlier.catalog.files_of(old_file):
            if path != old_file.path:
                origins[paths.join(file.folder, path[len(old_file.folder) :].lstrip("/"))] = path
        origins[file.path] = old_file.path
    return origins


def _under_new_name(skill: Skill, origins: dict[str, str | None], today: Project, earlier: Project) -> dict[str, bytes]:
    texts = {}
    for file in skill.files:
        origin = origins.get(file.path)
        text = earlier.snapshot.read(origin) if origin else b""
        old_name = _NAME_LINE.search(text)
        name = _NAME_LINE.search(today.snapshot.read(file.path))
        if old_name and name:
            texts[file.path] = text[: old_name.start()] + name[0] + text[old_name.end() :]
    return texts


def _is_test_file(path: str, skill: Skill) -> bool:
    """Whether its name marks it as a test file. Those are left out, so the agent sees no old answer key."""
    is_in_evals = any(paths.within(path, paths.join(file.folder, "evals")) for file in skill.files)
    return is_in_evals or paths.name(path) in (CONTRACT, "TESTS.md")


def _has_room_for(path: str, today: Snapshot) -> bool:
    """A file cannot replace a folder, nor go below a file or a link."""
    if today.is_folder(path):
        return False
    return not any(today.is_file(folder) or folder in today.listing.links for folder in paths.ancestors(path))


def _files_of(skill: Skill, project: Project) -> set[str]:
    return {path for file in skill.files for path in project.catalog.files_of(file)}


def _shared_files(skill: Skill, project: Project) -> set[str]:
    """Its required contexts, and what it names or links in its plugin or its host's folder, outside every skill."""
    digests = project.digests
    skills_dir = skill.copies[0].skills_dir
    home = paths.parent(skills_dir) or skills_dir
    own = {path for key in digests.inputs_of(skill) for path in digests.files(key)}
    named = {path for key in digests.dependencies.of_skill(skill) for path in digests.files(key)}
    shared = own | {path for path in named if home and paths.within(path, home)}
    real = {project.snapshot.resolve(path) or path for path in shared}
    return {path for path in real if project.catalog.owner(path) is None and project.snapshot.is_file(path)}


def _test_material(skill: Skill, today: Project) -> set[str]:
    """The files that stay as they are today: cases, fixtures, graders, the contract's schemas and the runner."""
    index = today.contract_index
    keys: set[str] = set()
    for case in today.cases.valid:
        if skill in case.skills:
            keys.update([case.path, *bind_case(case, index).also], [case.setup] if case.setup else [])
    if contract := index.contracts.get(skill):
        keys.update(index.files(contract))
    if runner := today.config.runner:
        keys.update(paths.join("", word) for word in (*runner.command, *runner.args) if not word.endswith(".md"))
    return {path for key in keys for path in today.digests.files(key)} - {file.path for file in skill.files}
