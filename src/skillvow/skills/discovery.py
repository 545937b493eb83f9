"""Every path at which a skill stands, and which host loads it there."""

import re
from collections import defaultdict
from collections.abc import Iterator

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.hosts.table import BY_FOLDER, Host
from skillvow.skills.manifests import ManifestEntry, Plugin, read_plugins
from skillvow.skills.model import SKILL, SkillCopy

FIXTURES = frozenset(("fixtures", "fixture", "__fixtures__", "test-fixtures", "test_fixtures", "testdata", "test-data"))
_TEST_FOLDERS = FIXTURES | {"test", "tests", "__tests__", "evals"}
_LANGUAGES = "ar bn cs da de el en es fa fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk vi zh"
_LOCALE = re.compile(rf"(?:^|/)(?:{_LANGUAGES.replace(' ', '|')})(?:[-_][A-Za-z]{{2,4}})?/")


def is_fixture(path: str, folders: frozenset[str] = _TEST_FOLDERS) -> bool:
    """Whether the path is test material. A skill, or a group of skills, may itself be called `test`.

    >>> is_fixture("tests/repo/skills/a/SKILL.md"), is_fixture("skills/test/SKILL.md")
    (True, False)
    """
    names = path.split("/")[: -2 if path.endswith(SKILL) else -1]
    if folders.isdisjoint(names):
        return False
    return any(name in folders and (at == 0 or names[at - 1] != "skills") for at, name in enumerate(names))


def is_translation(path: str) -> bool:
    return bool(_LOCALE.search(path))


def is_vendored(path: str) -> bool:
    return "/vendor/" in f"/{paths.parent(paths.parent(path))}/"


class Discovery:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        manifests = snapshot.named("plugin.json", "marketplace.json", "gemini-extension.json")
        own = [path for path in manifests if not is_fixture(path) and not is_vendored(path)]
        self.plugins, self.errors = read_plugins(snapshot, own)
        self.shipped: dict[str, list[tuple[Plugin, ManifestEntry]]] = defaultdict(list)
        for plugin in self.plugins:
            for entry in plugin.entries:
                if entry.folder is not None:
                    self.shipped[entry.folder].append((plugin, entry))
        candidates = [p for p in snapshot.files if p[-9:].lower() in ("/skill.md", "skill.md") and not is_fixture(p)]
        self.folders = {paths.parent(path) for path in candidates if paths.name(path) == SKILL}
        self.installed: set[str] = set()
        """Names of skills that are linked in from a folder that git ignores, or that a submodule holds."""
        self._ignored: set[str] | None = None
        self.copies = [*self._files(candidates), *self._links(), *self._links_as_text()]

    def _files(self, candidates: list[str]) -> Iterator[SkillCopy]:
        for path in candidates:
            folder, file_name = paths.parent(path), paths.name(path)
            if file_name != SKILL:
                if folder not in self.folders and self._is_shelf(paths.parent(folder)):
                    yield self._copy(path, path, f"is named {file_name}; hosts look for {SKILL} only")
            elif path in self.snapshot.listing.links:
                yield from self._link(path, paths.name(folder))
            elif path in self.snapshot.listing.flattened or self._holds_only_a_path(path):
                yield self._flattened(path, paths.name(folder))
            else:
                yield self._copy(path, path)

    def _links(self) -> Iterator[SkillCopy]:
        """Skills behind a symlink to a folder: one skill, a whole shelf, or a host's folder."""
        own = set(self.snapshot.files) if self.snapshot.listing.links else set()
        for link in self.snapshot.listing.links:
            name, on_shelf = paths.name(link), self._is_shelf(paths.parent(link))
            if link not in own or is_fixture(link) or not (on_shelf or self._is_shelf(link) or name in BY_FOLDER):
                continue
            target = self.snapshot.resolve(link)
            if target is None or not self.snapshot.exists(target):
                if on_shelf and "." not in name:
                    yield from self._link(link, name)
            elif not paths.within(link, target):
                for inner in self.snapshot.under(target):
                    if paths.name(inner) == SKILL and self.snapshot.is_file(inner) and not is_fixture(inner):
                        yield self._copy(link + inner[len(target) :], self.snapshot.resolve(inner))

    def _link(self, link: str, name: str) -> Iterator[SkillCopy]:
        target, written = self.snapshot.resolve(link), self.snapshot.listing.links[link]
        if target is None:
            fault = "is a symlink that leads back to itself"
        elif paths.escapes(target):
            fault = f"is a symlink to {written}, outside the repository, so a fresh clone does not have it"
        elif self.snapshot.is_file(target):
            yield self._copy(link, target)
            return
        elif target in self._ignored_targets() or self.snapshot.exists(target):
            self.installed.add(name)
            return
        else:
            fault = f"is a symlink to {written}, which does not exist"
        yield self._copy(link, None, fault, name)

    def _ignored_targets(self) -> set[str]:
        if self._ignored is None:
            targets = map(self.snapshot.resolve, self.snapshot.listing.links)
            self._ignored = self.snapshot.ignored(t for t in targets if t and not self.snapshot.exists(t))
        return self._ignored

    def _links_as_text(self) -> Iterator[SkillCopy]:
        for path in self.snapshot.files:
            folder, _, name = path.rpartition("/")
            if "." in name or not folder.endswith("skills") or path in self.snapshot.listing.links:
                continue
            if not is_fixture(path) and (path in self.snapshot.listing.flattened or self._holds_only_a_path(path)):
                yield self._flattened(path, name)

    def _holds_only_a_path(self, path: str) -> bool:
        try:
            data = self.snapshot.read(path)
        except SkillvowError:
            return False
        return data.startswith(b"../") and len(data) < 500 and b"\n" not in data.rstrip()

    def _flattened(self, path: str, name: str) -> SkillCopy:
        fault = "is a symlink that was checked out as a text file; set `git config core.symlinks true`"
        return self._copy(path, None, fault, name)

    def _is_shelf(self, folder: str) -> bool:
        return paths.name(folder) == "skills" or folder in self.shipped

    def _copy(self, path: str, file: str | None, fault: str | None = None, name: str | None = None) -> SkillCopy:
        folder = paths.parent(path) if paths.name(path).lower() == "skill.md" else path
        above = list(paths.ancestors(folder))
        skills_dir = next((f for f in above if self._is_shelf(f)), paths.parent(folder))
        holder = next((f for f in above if f and f in self.folders), None)
        if holder is not None and (len(holder) < len(skills_dir) and skills_dir in self.shipped):
            holder = None  # a plugin with a SKILL.md of its own is no parent to its skills
        if holder is None and file and file != path and paths.name(file) == SKILL:
            in_real = paths.ancestors(paths.parent(file))
            holder = next((f for f in in_real if f in self.folders and paths.name(f) in folder.split("/")[:-1]), None)
        groups = paths.parent(folder)[len(skills_dir) :].strip("/")
        base = paths.parent(skills_dir)
        location = BY_FOLDER.get(paths.name(base)) if paths.name(skills_dir) == "skills" else None
        own = self.shipped.get(folder, [])
        shipped = [*own, *(self.shipped.get(skills_dir, []) if folder else [])]
        hosts = [host for host in (location, *(plugin.host for plugin, _ in shipped)) if host]
        if groups:
            listing = [plugin.host for plugin, _ in own]
            blind = [host for host in hosts if not host.nests and host not in listing]
            # A manifest that picks its skills out of groups leaves the others out on purpose.
            is_left_out = any(_picks_from_groups(plugin, skills_dir) for plugin, _ in shipped)
            hosts = [host for host in hosts if host not in blind]
            shipped = [(plugin, entry) for plugin, entry in shipped if plugin.host not in blind]
            if holder is not None and not own:
                hosts, shipped = [], []
            elif blind and not fault and not is_left_out:
                fault = _too_deep(blind[0], skills_dir)
        scope = paths.name(holder) if holder else shipped[0][0].name if shipped else groups.replace("/", "-")
        if not scope and location:
            scope = paths.name(paths.parent(base))
        translated = not hosts and not shipped and is_translation(paths.parent(folder) + "/")
        return SkillCopy(
            path,
            name or paths.name(folder),
            file,
            skills_dir,
            tuple(dict.fromkeys(hosts)),
            tuple(shipped),
            "" if translated and not holder else scope,
            fault,
            translated,
        )


def _too_deep(host: Host, skills_dir: str) -> str:
    return f"is nested too deep: {host.title} looks only at {skills_dir}/<name>/{SKILL}"


def _picks_from_groups(plugin: Plugin, skills_dir: str) -> bool:
    return any(entry.folder and entry.folder.startswith(skills_dir + "/") for entry in plugin.entries)
