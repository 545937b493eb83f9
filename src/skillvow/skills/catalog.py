"""The skills of one snapshot, and the names and paths that lead to them."""

from bisect import bisect_left
from collections import defaultdict
from functools import cached_property, partial

from msgspec.structs import replace

from skillvow.core import globs, paths
from skillvow.core.documents import Document, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.markdown import Markdown
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import decode, did_you_mean, encoding_of, join_some
from skillvow.core.yaml_reader import read_yaml
from skillvow.hosts.table import HOSTS
from skillvow.skills.discovery import Discovery, is_vendored
from skillvow.skills.external import locked_names, submodule_names
from skillvow.skills.frontmatter import Frontmatter, read_frontmatter
from skillvow.skills.grouping import CopyGroup, GroupedSkill, find_translation_dirs, group_copies, is_advisory
from skillvow.skills.model import CODEX_SIDECAR_FILE, SKILL, Skill, SkillCopy, SkillFile
from skillvow.skills.non_skills import non_skill_paths
from skillvow.skills.sameness import count_tests, have_same_content

_NEIGHBOURS = 8
"""How many names on each side of a name, in sorted order, count as near it."""
_MIN_HINT_SIMILARITY = 0.85


class Catalog:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.config = snapshot.config
        self._files: dict[str, SkillFile] = {}
        self._hints: dict[str, str] = {}

        discovery = Discovery(snapshot)
        self.manifests = discovery.manifests
        self.plugins = discovery.plugins
        self.plugin_names = {plugin.name for plugin in self.plugins}
        self.errors = list(discovery.errors)
        if snapshot.majordomus and snapshot.majordomus.error:
            self.errors.append(snapshot.majordomus.error)

        self._external_names = set(discovery.installed)
        own_copies = []
        for copy in map(self._with_name, discovery.copies):
            if self._is_external_copy(copy):
                self._external_names |= {copy.name, self._written_name(copy)}
            else:
                own_copies.append(copy)

        non_skills = non_skill_paths(own_copies, self._is_plain_markdown)
        self._external_names |= {copy.name for copy in own_copies if copy.path in non_skills}
        own_copies = [copy for copy in own_copies if copy.path not in non_skills]

        are_same = partial(have_same_content, snapshot, self.plugins)
        groups = group_copies(own_copies, self._body, are_same, partial(count_tests, snapshot))
        self._translation_dirs = find_translation_dirs(grouped.copies for grouped in groups.values())
        self.skills = [self._skill(skill_id, groups[skill_id]) for skill_id in sorted(groups)]
        self.by_id = {skill.id: skill for skill in self.skills}
        self.by_path = {copy.path: skill for skill in self.skills for copy in skill.copies}
        self._by_folder = {file.folder: skill for skill in self.skills for file in skill.files if file.is_skill_md}

    def _file(self, path: str) -> SkillFile:
        if path not in self._files:
            self._files[path] = _read_skill_file(self.snapshot, path)
        return self._files[path]

    def _written_name(self, copy: SkillCopy) -> str:
        return self._file(copy.file).frontmatter.text("name") if copy.file else ""

    def _body(self, copy: SkillCopy) -> str:
        return self._file(copy.file).body if copy.file else ""

    def _is_plain_markdown(self, copy: SkillCopy) -> bool:
        if not copy.file:
            return False
        file = self._file(copy.file)
        return not file.error and file.frontmatter.is_absent

    def _with_name(self, copy: SkillCopy) -> SkillCopy:
        """A skill at the repository's root has no folder, so it takes its frontmatter's name, or the repository's."""
        if copy.name:
            return copy
        repository_name = paths.name(self.snapshot.root.replace("\\", "/"))
        return replace(copy, name=self._written_name(copy) or repository_name)

    def _is_external_copy(self, copy: SkillCopy) -> bool:
        if is_vendored(copy.file or copy.path):
            return True
        return self._is_configured_external(copy.name) or globs.covers(self.config.external, copy.path)

    def _is_configured_external(self, name: str) -> bool:
        return any(globs.matches(glob, name) for glob in self.config.external)

    def _skill(self, skill_id: str, grouped: GroupedSkill) -> Skill:
        group = grouped.copies
        file_paths = dict.fromkeys(copy.file for copy in group if copy.file)
        files = tuple(self._file_with_hosts(path, group) for path in file_paths)
        frontmatter = files[0].frontmatter if files else Frontmatter(Document({}, group[0].path))
        return Skill(
            id=skill_id,
            copies=tuple(group),
            files=files,
            frontmatter=frontmatter,
            aliases=grouped.aliases,
            identical_folders=grouped.identical_folders,
        )

    def _file_with_hosts(self, path: str, group: CopyGroup) -> SkillFile:
        copies = [copy for copy in group if copy.file == path]
        advisory = all(is_advisory(copy, group, self._translation_dirs) for copy in copies)
        hosts = [host for copy in copies for host in copy.hosts]
        if not advisory:
            hosts += [HOSTS[name] for name in self.config.hosts]
        return replace(self._file(path), hosts=tuple(dict.fromkeys(hosts)), advisory=advisory)

    @cached_property
    def names(self) -> dict[str, list[Skill]]:
        """The skills that answer to each name."""
        names: dict[str, list[Skill]] = defaultdict(list)
        for skill in self.skills:
            for name in _names_of(skill):
                names[name].append(skill)
        return dict(names)

    def resolve(self, name: str, seen_from: str = "") -> list[Skill]:
        """The skills that a name may mean. Of several, those in the folder or plugin of `seen_from` win."""
        skills = self.names.get(name, [])
        if len(skills) <= 1:
            return skills
        skills = [skill for skill in skills if name in (skill.id, skill.name)] or skills
        if nearby := [skill for skill in skills if _shares_project(skill, seen_from)]:
            return nearby
        if name in self.by_id:
            return [self.by_id[name]]
        return skills

    def get(self, name: str) -> Skill:
        """The skill that a user named, by id or by path."""
        skills = self.resolve(name)
        if len(skills) > 1:
            raise SkillvowError(f"'{name}' could be {join_some(skill.id for skill in skills)}; name one")
        if skills:
            return skills[0]
        at_path = self.by_path.get(paths.join("", name)) or self.by_path.get(paths.join(name, SKILL))
        if at_path is None:
            raise SkillvowError(f"there is no skill '{name}'{did_you_mean(name, self.names)}")
        return at_path

    def names_near(self, name: str) -> set[str]:
        """The names that start or end most like this one. Their number is fixed, so that many misses stay cheap."""
        same_start = _neighbours(self._sorted_names, name)
        same_end = [other[::-1] for other in _neighbours(self._sorted_reversed_names, name[::-1])]
        return {*same_start, *same_end}

    @cached_property
    def _sorted_names(self) -> list[str]:
        return sorted(self.names)

    @cached_property
    def _sorted_reversed_names(self) -> list[str]:
        return sorted(name[::-1] for name in self.names)

    def hint(self, name: str) -> str:
        """The "did you mean" that ends a message about a name that no skill has. It may be empty."""
        if name not in self._hints:
            typo = did_you_mean(name, self.names_near(name), _MIN_HINT_SIMILARITY)
            self._hints[name] = typo or self._hint_of_another_prefix(name) or self._hint_of_a_longer_name(name)
        return self._hints[name]

    def _hint_of_another_prefix(self, name: str) -> str:
        """For `mail:sort`, once the plugin has another name."""
        prefix, _, bare = name.rpartition(":")
        if not prefix:
            return ""
        others = [known for known in self.names if known.endswith(f":{bare}")]
        return f"; did you mean '{others[0]}'?" if len(others) == 1 else ""

    def _hint_of_a_longer_name(self, name: str) -> str:
        """For `sort`, if only `sort-mail` starts with that word. For `sort-mail`, `bulk-sort-mail` will do too."""
        near = self.names_near(name)
        longer = [known for known in near if known.startswith(f"{name}-")]
        if not longer and "-" in name:
            longer = [known for known in near if known.endswith(f"-{name}") and ":" not in known]
        return f"; did you mean '{longer[0]}'?" if len(longer) == 1 else ""

    def is_external(self, name: str) -> bool:
        """Whether the name is that of a skill which lives elsewhere and is not judged."""
        bare = name.rpartition(":")[2]
        if self._is_configured_external(name) or self._is_configured_external(bare):
            return True
        return bare in self._external_names or bare in self._submodule_names or bare in self.installed_names

    @cached_property
    def _submodule_names(self) -> set[str]:
        return submodule_names(self.snapshot)

    @cached_property
    def installed_names(self) -> set[str]:
        """The skills that a lock file, such as `skills-lock.json`, installs from elsewhere."""
        return locked_names(self.snapshot, self.skills)

    def owner(self, path: str) -> Skill | None:
        """The skill whose folder holds the file."""
        if skill := self.by_path.get(path):
            return skill
        for folder in paths.ancestors(path):
            skill = self._by_folder.get(folder)
            if skill and (folder or path in self._root_skill_files):
                return skill
        return None

    def files_of(self, file: SkillFile) -> list[str]:
        """The files that belong with one SKILL.md, without those of skills nested in its folder."""
        if not file.folder:
            return self._root_skill_files
        if file.folder not in self._by_folder:
            return [file.path]
        skill = self._by_folder[file.folder]
        return [path for path in self.snapshot.under(file.folder) if self.owner(path) is skill]

    @cached_property
    def _root_skill_files(self) -> list[str]:
        """A skill at the repository's root owns only its contract and the files that it links to."""
        from urllib.parse import unquote

        owned = {SKILL, "CONTRACT.md"}
        if file := self._files.get(SKILL):
            for link, _ in file.markdown.as_commonmark.links():
                owned.add(paths.join("", unquote(link.partition("#")[0])))
        return [path for path in self.snapshot.files if path in owned]


def _read_skill_file(snapshot: Snapshot, path: str) -> SkillFile:
    """Never raises: after a fault, the result holds the fault and whatever could be read."""
    markdown = Markdown("")
    encoding = "utf-8"
    error = None
    try:
        data = snapshot.read(path)
        markdown = snapshot.markdown(path)
        encoding = encoding_of(data)
        if not encoding.startswith("utf-8"):
            raise SkillvowError(f"is saved as {encoding[:6].upper()}, and hosts read UTF-8", path)
        if "\ufffd" in markdown.text:
            decode(data, path)  # Raises if the replacement character stands for bytes that are not UTF-8.
    except SkillvowError as unreadable:
        error = unreadable
    frontmatter = read_frontmatter(markdown.text, path)
    is_in_layout = snapshot.majordomus is not None and snapshot.majordomus.holds_skill(path)
    return SkillFile(
        path=path,
        markdown=markdown,
        frontmatter=frontmatter,
        bom=encoding == "utf-8-sig",
        error=error,
        is_named_by_id=is_in_layout and ("id" in frontmatter.data or "name" not in frontmatter.data),
        forbids_implicit_invocation=_forbids_implicit_invocation(snapshot, path),
    )


def _forbids_implicit_invocation(snapshot: Snapshot, skill_file: str) -> bool:
    """Whether the skill's `agents/openai.yaml` keeps it out of Codex's listing."""
    path = paths.join(paths.parent(skill_file), CODEX_SIDECAR_FILE)
    if not snapshot.is_file(path):
        return False
    try:
        text = snapshot.text(path)
        if "allow_implicit_invocation" not in text:
            return False
        policy = mapping(mapping(read_yaml(text, path).data).get("policy"))
    except SkillvowError:
        return False
    return policy.get("allow_implicit_invocation") is False


def _names_of(skill: Skill) -> set[str]:
    """Its id, and the names of its folders and in its frontmatter, each also as `plugin:name`."""
    bare = {copy.name for copy in skill.copies}
    bare |= {file.frontmatter.text("name") for file in skill.files if not file.advisory}
    plugins = {shipment.plugin.name for copy in skill.copies for shipment in copy.shipped}
    prefixed = {f"{plugin}:{name}" for plugin in plugins for name in bare}
    return {skill.id, *skill.aliases, *bare, *prefixed} - {""}


def _shares_project(skill: Skill, path: str) -> bool:
    """Whether `path` is in the plugin or subfolder that holds the skill's folder of skills."""
    copies = skill.copies if skill.aliases else skill.copies[:1]
    projects = (paths.parent(copy.skills_dir) for copy in copies)
    return any(project and paths.within(path, project) for project in projects)


def _neighbours(sorted_names: list[str], name: str) -> list[str]:
    index = bisect_left(sorted_names, name)
    return sorted_names[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS]
