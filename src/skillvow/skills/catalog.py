"""The skills of one snapshot, and the names that lead to them."""

from bisect import bisect_left
from collections import defaultdict
from functools import cached_property

import msgspec

from skillvow.core import globs, paths
from skillvow.core.documents import Document, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.markdown import Markdown
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import decode, did_you_mean, encoding_of, join_some
from skillvow.core.worktree import walk
from skillvow.hosts.table import HOSTS
from skillvow.skills.discovery import Discovery, is_vendored
from skillvow.skills.frontmatter import Frontmatter, read_frontmatter
from skillvow.skills.grouping import group_copies, is_advisory, translated_shelves
from skillvow.skills.model import SKILL, Skill, SkillCopy, SkillFile


class Catalog:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.config = snapshot, snapshot.config
        found = Discovery(snapshot)
        self.plugins, self.errors = found.plugins, found.errors
        self._read: dict[str, SkillFile] = {}
        self._hints: dict[str, str] = {}
        self._external = found.installed
        copies = []
        for copy in map(self._named, found.copies):
            if is_vendored(copy.file or copy.path) or self._is_listed_external(copy):
                self._external |= {copy.name, self._file(copy.file).frontmatter.text("name") if copy.file else ""}
            else:
                copies.append(copy)
        groups = dict(group_copies(copies, lambda copy: self._file(copy.file).body if copy.file else ""))
        self._spare_shelves = translated_shelves(groups.values())
        self.skills = [self._skill(skill_id, groups[skill_id]) for skill_id in sorted(groups)]
        self.by_id = {skill.id: skill for skill in self.skills}
        self.by_path = {copy.path: skill for skill in self.skills for copy in skill.copies}
        self._by_folder = {
            file.folder: s for s in self.skills for file in s.files if file.path.lower().endswith("skill.md")
        }

    def _named(self, copy: SkillCopy) -> SkillCopy:
        """A skill at the repository's root has no folder, and takes its frontmatter name."""
        if copy.name:
            return copy
        name = self._file(copy.file).frontmatter.text("name") if copy.file else ""
        return msgspec.structs.replace(copy, name=name or paths.name(self.snapshot.root.replace("\\", "/")))

    def _is_listed_external(self, copy: SkillCopy) -> bool:
        listed = self.config.external
        return any(globs.matches(glob, copy.name) for glob in listed) or globs.covers(listed, copy.path)

    def _file(self, path: str) -> SkillFile:
        if path not in self._read:
            markdown, encoding, error = Markdown(""), "utf-8", None
            try:
                data = self.snapshot.read(path)
                markdown, encoding = self.snapshot.markdown(path), encoding_of(data)
                if not encoding.startswith("utf-8"):
                    raise SkillvowError(f"is saved as {encoding[:6].upper()}, and hosts read UTF-8", path)
                if "\ufffd" in markdown.text:
                    decode(data, path)
            except SkillvowError as fault:
                error = fault
            frontmatter = read_frontmatter(markdown.text, path)
            self._read[path] = SkillFile(path, markdown, frontmatter, (), False, encoding == "utf-8-sig", error)
        return self._read[path]

    def _skill(self, skill_id: str, group: list[SkillCopy]) -> Skill:
        files = []
        for path in dict.fromkeys(copy.file for copy in group if copy.file):
            leading = [copy for copy in group if copy.file == path]
            advisory = all(is_advisory(copy, group, self._spare_shelves) for copy in leading)
            added = () if advisory else (HOSTS[name] for name in self.config.hosts)
            hosts = tuple(dict.fromkeys([*(host for copy in leading for host in copy.hosts), *added]))
            files.append(msgspec.structs.replace(self._file(path), hosts=hosts, advisory=advisory))
        frontmatter = files[0].frontmatter if files else Frontmatter(Document({}, group[0].path))
        return Skill(skill_id, tuple(group), tuple(files), frontmatter)

    @cached_property
    def names(self) -> dict[str, list[Skill]]:
        """Every name that a skill answers to: its id, folders, frontmatter name, and each with its plugin."""
        names: dict[str, list[Skill]] = defaultdict(list)
        for skill in self.skills:
            bare = {copy.name for copy in skill.copies} | {
                f.frontmatter.text("name") for f in skill.files if not f.advisory
            }
            scopes = {plugin.name for copy in skill.copies for plugin, _ in copy.shipped}
            for name in {skill.id, *bare, *(f"{scope}:{name}" for scope in scopes for name in bare)} - {""}:
                names[name].append(skill)
        return dict(names)

    def resolve(self, name: str, seen_from: str = "") -> list[Skill]:
        """The skills that a name may mean. Of several, those in the folder or plugin of `seen_from` win."""
        found = self.names.get(name, [])
        if len(found) > 1:
            found = [skill for skill in found if name in (skill.id, skill.name)] or found
            near = [
                s for s in found if (base := paths.parent(s.copies[0].skills_dir)) and paths.within(seen_from, base)
            ]
            return near or ([self.by_id[name]] if name in self.by_id else found)
        return found

    @cached_property
    def _sorted_names(self) -> tuple[list[str], list[str]]:
        return sorted(self.names), sorted(name[::-1] for name in self.names)

    def names_near(self, name: str) -> set[str]:
        """The names that start or end most like this one. A fixed number, so that many misses stay linear."""
        forwards, backwards = self._sorted_names
        start, end = bisect_left(forwards, name), bisect_left(backwards, name[::-1])
        return {
            *forwards[max(start - 8, 0) : start + 8],
            *(other[::-1] for other in backwards[max(end - 8, 0) : end + 8]),
        }

    def hint(self, name: str) -> str:
        """A message's tail for a name that no skill has."""
        if name not in self._hints:
            self._hints[name] = did_you_mean(name, self.names_near(name), 0.85)
        return self._hints[name]

    def get(self, name: str) -> Skill:
        """The skill that a user named, by id or by path."""
        at_path = self.by_path.get(paths.join("", name)) or self.by_path.get(paths.join(name, SKILL))
        found = self.resolve(name) or ([at_path] if at_path else [])
        if not found:
            raise SkillvowError(f"there is no skill '{name}'{did_you_mean(name, self.names)}")
        if len(found) > 1:
            raise SkillvowError(f"'{name}' could be {join_some(skill.id for skill in found)}; name one")
        return found[0]

    def is_external(self, name: str) -> bool:
        """Whether the name is that of a skill which lives elsewhere and is not judged."""
        bare = name.rpartition(":")[2]
        listed = any(globs.matches(glob, name) or globs.matches(glob, bare) for glob in self.config.external)
        return listed or bare in self._external or bare in self._in_submodules or bare in self._locked

    @cached_property
    def _locked(self) -> set[str]:
        """The skills that the `skills` installer fetches. Teams commit its lock file and ignore the folders."""
        try:
            locked = mapping(mapping(self.snapshot.document("skills-lock.json", repeats=True).data).get("skills"))
        except SkillvowError:
            return set()
        sources = {name: str(mapping(entry).get("source")) for name, entry in locked.items()}
        authored = (skill.name for skill in self.skills if not skill.source.startswith("."))
        own = {sources[name] for name in authored if name in sources}  # a repository may install from itself
        fetched = (name for name, entry in locked.items() if mapping(entry).get("sourceType") != "local")
        return {name for name in fetched if sources[name] not in own}

    @cached_property
    def _in_submodules(self) -> set[str]:
        found = (f"{s}/{path}" for s in self.snapshot.listing.submodules for path in walk(f"{self.snapshot.root}/{s}"))
        return {paths.name(paths.parent(path)) for path in found if paths.name(path) == SKILL}

    def owner(self, path: str) -> Skill | None:
        """The skill whose folder holds the file."""
        if skill := self.by_path.get(path):
            return skill
        for folder in paths.ancestors(path):
            if (skill := self._by_folder.get(folder)) and (folder or path in self._linked_from_root):
                return skill
        return None

    def files_of(self, file: SkillFile) -> list[str]:
        """The files that belong with one SKILL.md, without those of skills nested in its folder."""
        if not file.folder:
            return self._linked_from_root
        if file.folder not in self._by_folder:
            return [file.path]
        skill = self._by_folder[file.folder]
        return [path for path in self.snapshot.under(file.folder) if self.owner(path) is skill]

    @cached_property
    def _linked_from_root(self) -> list[str]:
        from urllib.parse import unquote

        file = self._read.get(SKILL)
        links = file.markdown.links() if file else ()
        targets = {SKILL, "CONTRACT.md", *(paths.join("", unquote(link.partition("#")[0])) for link, _ in links)}
        return [path for path in self.snapshot.files if path in targets]
