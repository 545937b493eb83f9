"""Finding every path at which a repository has a skill."""

import re
from collections.abc import Iterator
from functools import cached_property

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.hosts.table import BY_FOLDER
from skillvow.skills.manifests import manifest_files, read_manifests, read_plugins
from skillvow.skills.model import SKILL, PathFault, PathFaultKind, SkillCopy
from skillvow.skills.placement import SkillLayout

FIXTURES = frozenset(("fixtures", "fixture", "__fixtures__", "test-fixtures", "test_fixtures", "testdata", "test-data"))
_TEST_FOLDERS = FIXTURES | {"test", "tests", "__tests__", "evals"}
_LANGUAGES = "ar bn cs da de el en es fa fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk vi zh"
_LOCALE = re.compile(rf"(?:^|/)(?:{_LANGUAGES.replace(' ', '|')})(?:[-_][A-Za-z]{{2,4}})?/")
_WORKSPACE = r"-workspace/(?:skill-snapshot[^/]*|iteration-\d+)/"
_PART_OF_A_PLUGIN = r"plugins/(?:tests?|evals)/(?:skills|agents|commands|hooks|\.\w+-plugin)/"
_MAX_LINK_BYTES = 500


def is_fixture(path: str, folders: frozenset[str] = _TEST_FOLDERS) -> bool:
    """Whether the path is test material. A skill, a group of skills or a plugin may itself be called `test`.

    >>> is_fixture("tests/repo/skills/a/SKILL.md"), is_fixture("skills/test/SKILL.md")
    (True, False)
    """
    names = path.split("/")[:-1]
    if path.endswith(SKILL):
        names = names[:-1]
    if folders.isdisjoint(names):
        return False
    if re.match(_PART_OF_A_PLUGIN, path):
        names = names[2:]
    parents = ["", *names]
    return any(name in folders and parent != "skills" for parent, name in zip(parents, names, strict=False))


def is_no_place_for_own_cases(path: str) -> bool:
    """Whether the file is a test fixture, vendored code or a saved run's output."""
    return is_fixture(path, FIXTURES) or is_vendored(path) or _is_in_workspace(path)


def _is_in_workspace(path: str) -> bool:
    """Whether skill-creator wrote it beside a skill, as it does `mail-workspace/skill-snapshot/SKILL.md`."""
    return "-workspace/" in path and bool(re.search(_WORKSPACE, path))


def _is_blank_template(path: str) -> bool:
    """Whether it is there to be copied and filled in, as `templates/skill-template/SKILL.md` is."""
    return bool(re.search(r"(?:^|/)templates/(?:.*/)?(?:skill[-_]template|template[-_]skill)/[^/]+$", path))


def _is_in_saved_project(path: str) -> bool:
    """Whether a tool keeps a copy of a project in its own hidden folder, as in `.runs/7/.claude/skills/mail`."""
    top, *folders = path.split("/")
    return top.startswith(".") and top not in BY_FOLDER and any(folder in BY_FOLDER for folder in folders)


def is_translation(path: str) -> bool:
    return bool(_LOCALE.search(path))


def is_vendored(path: str) -> bool:
    return "/vendor/" in f"/{paths.parent(paths.parent(path))}/"


class Discovery:
    """The plugins of one snapshot, and a `SkillCopy` for each path that leads to a skill."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._links = snapshot.listing.links
        manifests = [path for path in manifest_files(snapshot) if not is_fixture(path) and not is_vendored(path)]
        self.manifests, self.errors = read_manifests(snapshot, manifests)
        self.plugins = read_plugins(snapshot, self.manifests)

        any_case = [path for path in snapshot.files if path[-9:].lower() in ("/skill.md", "skill.md")]
        candidates = [path for path in any_case if not is_fixture(path) and not _is_in_workspace(path)]
        candidates = [path for path in candidates if not _is_blank_template(path)]
        skill_folders = {paths.parent(path) for path in candidates if paths.name(path) == SKILL}
        self._layout = SkillLayout(skill_folders, self.plugins, snapshot.root)

        self.installed: set[str] = set()
        """Names of skills that are linked in from a folder that git ignores, or that a submodule holds."""
        self.copies = [*self._from_files(candidates), *self._from_folder_links(), *self._from_flattened_links()]

    def _from_files(self, candidates: list[str]) -> Iterator[SkillCopy]:
        for path in candidates:
            folder = paths.parent(path)
            if paths.name(path) != SKILL:
                if self._lacks_skill_file(folder) and not self._is_folder_of_a_skill(folder):
                    message = f"is named {paths.name(path)}; hosts look for {SKILL} only"
                    yield self._copy(path, file=path, fault=PathFault(PathFaultKind.WRONG_CASE, message))
            elif path in self._links:
                yield from self._from_link(path, paths.name(folder))
            elif self._is_flattened_link(path):
                yield self._flattened_copy(path, paths.name(folder))
            else:
                yield self._copy(path, file=path)

    def _is_folder_of_a_skill(self, folder: str) -> bool:
        """A skill named `skills` or `claude-skills` makes its `templates` folder look like the place of another."""
        parent = paths.parent(folder)
        return bool(parent) and self._snapshot.is_file(paths.join(parent, SKILL))

    def _lacks_skill_file(self, folder: str) -> bool:
        """Whether the folder lies where a skill would, but has no SKILL.md."""
        return folder not in self._layout.skill_folders and self._layout.is_skills_dir(paths.parent(folder))

    def _from_folder_links(self) -> Iterator[SkillCopy]:
        """Skills behind a symlink to a folder: one skill, a folder of skills, or a host's folder."""
        if not self._links:
            return
        own_files = set(self._snapshot.files)
        for link in self._links:
            if link in own_files and not is_fixture(link):
                yield from self._from_folder_link(link)

    def _from_folder_link(self, link: str) -> Iterator[SkillCopy]:
        name = paths.name(link)
        in_skills_dir = self._layout.is_skills_dir(paths.parent(link))
        if not (in_skills_dir or self._layout.is_skills_dir(link) or name in BY_FOLDER):
            return
        target = self._snapshot.resolve(link)
        if target is None or not self._snapshot.exists(target):
            if in_skills_dir and "." not in name and not _is_in_saved_project(link):
                yield from self._from_link(link, name)
            return
        if paths.within(link, target):
            return
        for path in self._snapshot.under(target):
            if paths.name(path) != SKILL or is_fixture(path) or _is_in_workspace(path):
                continue
            if self._snapshot.is_file(path):
                yield self._copy(link + path[len(target) :], file=self._snapshot.resolve(path))

    def _from_link(self, link: str, name: str) -> Iterator[SkillCopy]:
        """The copy for a symlink to a file or to nothing. A link to an installed skill gives none."""
        target = self._snapshot.resolve(link)
        kind = PathFaultKind.BROKEN_LINK
        if target is None:
            message = "is a symlink that leads back to itself"
        elif paths.escapes(target):
            kind = PathFaultKind.OUTSIDE_LINK
            message = f"is a symlink to {self._links[link]}, outside the repository, so a fresh clone does not have it"
        elif self._snapshot.is_file(target):
            yield self._copy(link, file=target)
            return
        elif target in self._ignored_targets or self._snapshot.exists(target):
            self.installed.add(name)
            return
        else:
            message = f"is a symlink to {self._links[link]}, which does not exist"
        yield self._copy(link, file=None, fault=PathFault(kind, message), name=name)

    @cached_property
    def _ignored_targets(self) -> set[str]:
        targets = map(self._snapshot.resolve, self._links)
        return self._snapshot.ignored(target for target in targets if target and not self._snapshot.exists(target))

    def _from_flattened_links(self) -> Iterator[SkillCopy]:
        """Symlinks to a skill's folder that git checked out as text files."""
        for path in self._snapshot.files:
            folder, _, name = path.rpartition("/")
            if "." in name or not folder.endswith("skills") or path in self._links:
                continue
            if not is_fixture(path) and self._is_flattened_link(path):
                yield self._flattened_copy(path, name)

    def _is_flattened_link(self, path: str) -> bool:
        """Whether git says that the file is a symlink, or it holds nothing but a path such as `../../shared/mail`."""
        if path in self._snapshot.listing.flattened:
            return True
        if paths.name(path).startswith("symlink_"):
            return False  # chezmoi keeps a link so, and makes it when it is applied
        try:
            data = self._snapshot.read(path)
        except SkillvowError:
            return False
        return data.startswith(b"../") and len(data) < _MAX_LINK_BYTES and b"\n" not in data.rstrip()

    def _flattened_copy(self, path: str, name: str) -> SkillCopy:
        message = "is a symlink that was checked out as a text file; set `git config core.symlinks true`"
        if self._snapshot.is_tracked(path) and path not in self._snapshot.listing.flattened:
            message = "is a symlink that was committed as a text file; make the link again with `ln -s`"
        return self._copy(path, file=None, fault=PathFault(PathFaultKind.FLATTENED_LINK, message), name=name)

    def _copy(self, path: str, *, file: str | None, fault: PathFault | None = None, name: str = "") -> SkillCopy:
        """`path` is that of a SKILL.md, or of a broken link to a skill's folder."""
        folder = paths.parent(path) if paths.name(path).lower() == "skill.md" else path
        placement = self._layout.place(folder, link_target=None if file == path else file)
        translated = not placement.hosts and not placement.shipped and is_translation(paths.parent(folder) + "/")
        scope = placement.scope
        if translated and not placement.is_inside_skill:
            # In `skills/zh-CN/mail`, the language is no group. With no scope, the copy joins its original.
            scope = ""
        return SkillCopy(
            path=path,
            name=name or paths.name(folder),
            file=file,
            skills_dir=placement.skills_dir,
            hosts=placement.hosts,
            shipped=placement.shipped,
            scope=scope,
            fault=fault or placement.fault,
            translated=translated,
            is_link=path in self._links,
            is_inside_skill=placement.is_inside_skill,
            host_dir=placement.host_dir,
        )
