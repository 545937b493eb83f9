"""Faults that are not this repository's to mend: in an archive, a sample, an installed skill or a program's own skill."""

import re
from functools import cached_property

from skillvow.checks.origins import Origins
from skillvow.core import paths
from skillvow.core.findings import Finding
from skillvow.core.rules import RULES
from skillvow.core.snapshot import Snapshot
from skillvow.references.links import file_part, parsable_markdown
from skillvow.references.paths import enclosing_plugin_root
from skillvow.skills.catalog import Catalog
from skillvow.skills.loading import loading
from skillvow.skills.model import Skill

_ARCHIVE = r"(?i)(?:^|/)[._]?(?:archive[ds]?|attic|deprecated|retired|(?<=[._])(?:frozen|disabled|legacy|old)|upstream-snapshots?|claude/worktrees)(?:[-_](?:skills|plugins))?/"
_FAULTS_OF_LINKS = ("link-broken", "link-unresolved", "anchor-missing")
_FAULTS_OF_A_DOWNLOAD = (*_FAULTS_OF_LINKS, "unknown-skill-mentioned")
_FAULTS_OF_THE_TEXT = (
    *_FAULTS_OF_LINKS,
    *("file-missing", "file-not-shipped", "host-quirk"),
    *("name-invalid", "name-mismatch", "mirror-differs", "unknown-skill-mentioned", "unknown-agent", "fixture-missing"),
    *("script-not-executable", "skill-not-invocable", "description-invalid", "description-truncated"),
)
_RULES_OF_THE_LOADER = (
    "name-invalid",
    "name-mismatch",
    "frontmatter-missing",
    "frontmatter-invalid",
    "description-invalid",
    "host-quirk",
)
_SAMPLES = (
    r"(?:(?!skills/)[^/]+/)*?"
    r"(?:examples?|samples?|demos?|scenarios|te?mp|test-outputs?|(?:bench(?:mark)?|eval)s?[/-](?:results|runs)|[\w-]+-artifacts"
    r"|experiment(?:s|al)|drafts?|scratch|playground|backups?|vendor(?:s|ed)|upstream|third[-_]party|skills-external|external-skills|(?:plugin|skill)-template)/"
)
_TIME_STAMP = r"20\d{6}[-_T]\d{4}"
_SAMPLES_OF_A_SKILL = r"(?:examples?|samples?|templates?|assets|references?)/"
_RETIRED = r"(?i)\W{0,20}(?:status\W{1,6})?(?:archived|deprecated|retired|disabled|obsolete|superseded)\b(?! (?!in |since |as |on |by )\w)"
_MIN_PLAIN_FILES = 5
_DEEP_IN_SOURCES = r"(?:^|/)src/(?!skills/)[^/]+/"
_FOLDER_OF_SQUAD = ".squad/"
"""Squad has its agents read these skills by their paths."""
_INDEX_OF_A_HANDBOOK = "skills/SKILL.md"
_PACKAGE_FILES = ("__init__.py", "lib.rs", "main.rs", "mod.rs", "index.ts", "embed.go")


class Exemptions:
    def __init__(self, catalog: Catalog, earlier: Snapshot | None = None) -> None:
        self._catalog = catalog
        self._earlier = earlier
        self._origins = Origins(catalog)

    def applies_to(self, finding: Finding, skill: Skill | None) -> bool:
        rule = RULES.get(finding.code)
        if finding.level == "note" or rule is None or not rule.checks:
            return False
        if self.is_archived(finding.path) or self.is_a_sample(finding.path):
            return True
        if self._origins.is_an_installed_plugin(finding.path):
            return True
        if finding.path.endswith(".json") and self._is_in_a_spare_manifest(finding):
            return True
        if finding.code == "skill-not-loaded" and self._origins.is_linked_by_a_script(finding.path):
            return True
        if skill is None:
            return False
        if finding.code == "frontmatter-missing" and (
            self._may_be_a_plain_page(skill) or _has_a_banner_that_retires_it(skill)
        ):
            return True
        if _is_an_archived_page(finding.path, skill) or _is_left_by_a_run(finding.path, skill):
            return True
        if finding.code in ("link-broken", "file-missing") and self._may_be_copied_in_by_a_build(finding, skill):
            return not self._is_a_link_that_the_change_broke(finding)
        if finding.code == "unknown-skill-mentioned" and self._origins.is_a_fork(skill):
            return True  # it keeps the names of its former neighbours
        if finding.code in _FAULTS_OF_A_DOWNLOAD and self._origins.is_downloaded(skill, finding.path):
            return not self._is_a_link_that_the_change_broke(finding)
        return self._is_up_to_its_program(finding, skill) or self._is_in_an_installed_skill(finding, skill)

    def _may_be_copied_in_by_a_build(self, finding: Finding, skill: Skill) -> bool:
        """Whether the skill is a source that nothing loads, and `src/` has the file at the path that the skill gives."""
        sources = re.match(r"(?:.*/)?(?:src|sources?)/", skill.folder)
        inside = file_part(finding.subject).removeprefix("./")
        if sources is None or _is_found(skill) or inside.startswith("."):
            return False
        return self._catalog.snapshot.exists(paths.join(sources[0], inside))

    def _is_up_to_its_program(self, finding: Finding, skill: Skill) -> bool:
        """Whether the finding applies a host's rule to a skill that a program loads by its own."""
        if finding.code == "frontmatter-invalid" and re.match(r"[^/]*skills/", skill.folder):
            return False  # installers read a top folder of skills too
        return finding.code in _RULES_OF_THE_LOADER and self._is_part_of_a_program(skill)

    def is_archived(self, path: str) -> bool:
        """A skill or plugin may itself be called `archive`, and a marketplace may still offer one from there."""
        if not re.search(_ARCHIVE, path):
            return False
        owner = self._catalog.owner(path)
        folders = [file.folder for file in owner.files if paths.within(path, file.folder)] if owner else []
        if not re.search(_ARCHIVE, max(folders, key=len, default=path)):
            return False
        return not any(paths.within(path, folder) and re.search(_ARCHIVE, f"{folder}/") for folder in self._offered)

    def is_a_sample(self, path: str) -> bool:
        """Whether it lies in a folder such as `examples/`, beside the real skills, and no marketplace offers it."""
        match = re.match(_SAMPLES, path)
        if match is None:
            return False
        folder = match[0].rstrip("/")
        skill_files = self._catalog.by_path
        if self._catalog.owner(folder) or folder in map(paths.parent, skill_files):
            return False  # it is part of a skill, or a skill of that name
        if all(paths.within(each, folder) for each in skill_files):
            return False
        return not self._is_listed_from_outside(path, folder)

    def _is_listed_from_outside(self, path: str, folder: str) -> bool:
        """Whether a manifest outside the folder lists a plugin or skill in it that holds the path."""
        plugins = (each for each in self._catalog.plugins if not paths.within(each.manifest.path, folder))
        listed = (place for each in plugins for place in (each.root, *(entry.folder for entry in each.entries)))
        return any(place and f"{place}/".startswith(f"{folder}/") and paths.within(path, place) for place in listed)

    def _is_in_a_spare_manifest(self, finding: Finding) -> bool:
        """Whether its file is a skill's sample, or was copied into a folder such as `.claude/skills` with a skill."""
        path = finding.path
        owner = self._catalog.owner(path)
        if owner is None:
            return False
        is_among_samples = owner.folder and re.match(_SAMPLES_OF_A_SKILL, path.removeprefix(f"{owner.folder}/"))
        is_a_sample = is_among_samples and finding.code in ("manifest-invalid", "manifest-mismatch")
        came_along = paths.name(paths.parent(path)).endswith("-plugin") and any(copy.host_dir for copy in owner.copies)
        return bool(is_a_sample or came_along) and not self._is_listed_from_outside(path, owner.folder)

    def _may_be_a_plain_page(self, skill: Skill) -> bool:
        if self._is_an_index(skill) or self._is_in_a_handbook(skill):
            return True
        return self._has_only_plain_files or self._lies_apart(skill)

    def _is_in_a_handbook(self, skill: Skill) -> bool:
        """A handbook is `skills/SKILL.md` with no frontmatter, and the pages that it lists. No host finds them."""
        index = parsable_markdown(self._catalog, _INDEX_OF_A_HANDBOOK)
        if index is None or index.text.startswith("---") or any(copy.has_host for copy in skill.copies):
            return False
        if skill.source == _INDEX_OF_A_HANDBOOK:
            return "/SKILL.md" in index.text
        return skill.source.removeprefix("skills/") in index.text

    def _lies_apart(self, skill: Skill) -> bool:
        """Whether hosts or installers find other skills here, and this one lies alone, in no folder for skills."""
        folder = paths.parent(skill.folder)
        if _is_found(skill) or "skill" in folder.lower():
            return False
        others = [each for each in self._catalog.skills if each is not skill]
        return any(map(_is_found, others)) and not any(paths.parent(each.folder) == folder for each in others)

    def _is_an_index(self, skill: Skill) -> bool:
        """Whether it is a plain SKILL.md at the root, above the real skills."""
        is_plain = not skill.folder and skill.frontmatter.is_absent and not skill.copies[0].has_host
        return is_plain and len(self._catalog.skills) > 1

    def _is_part_of_a_program(self, skill: Skill) -> bool:
        """Whether no host finds the skill, and it lies in the sources or hidden folder of a program that loads it."""
        if any(copy.has_host for copy in skill.copies) or any(file.hosts for file in skill.files):
            return False
        folders = [folder for folder in paths.ancestors(skill.folder) if folder]
        is_in_a_module = bool(folders) and paths.name(skill.folder) == "skill"  # as in modes/mail/skill/
        if is_in_a_module or re.search(_DEEP_IN_SOURCES, skill.folder):
            return True
        if self._is_beside_a_plugins_skills(skill) or skill.folder.startswith(_FOLDER_OF_SQUAD):
            return True
        is_hidden = any(paths.name(folder).startswith(".") for folder in folders)
        if is_hidden and paths.name(skill.copies[0].skills_dir) != "skills":
            return True
        return any(self._catalog.snapshot.is_file(f"{folder}/{name}") for folder in folders for name in _PACKAGE_FILES)

    def _is_beside_a_plugins_skills(self, skill: Skill) -> bool:
        """Whether a plugin ships other skills, and keeps this one apart for its own hooks or scripts."""
        root = enclosing_plugin_root(self._catalog, skill.path)
        if not root or "skills" in skill.folder.removeprefix(root).split("/"):
            return False
        return any(each.plugin.root == root for other in self._catalog.skills for each in other.copies[0].shipped)

    def _is_in_an_installed_skill(self, finding: Finding, skill: Skill) -> bool:
        """Whether the fault lies in a skill that is installed from elsewhere, and does not keep it from loading."""
        if finding.code not in _FAULTS_OF_THE_TEXT or not self._origins.is_installed(skill):
            return False
        if self._is_a_link_that_the_change_broke(finding):
            return False
        is_in_the_skill = any(paths.within(finding.path, file.folder) for file in skill.files)
        if finding.code in ("description-invalid", "name-invalid"):
            return is_in_the_skill and _loads_with_its_description(skill)
        return is_in_the_skill and (finding.level != "fail" or finding.code == "link-broken")

    def _is_a_link_that_the_change_broke(self, finding: Finding) -> bool:
        if self._earlier is None or finding.code != "link-broken":
            return False
        return self._earlier.is_file(paths.join(paths.parent(finding.path), file_part(finding.subject)))

    @cached_property
    def _has_only_plain_files(self) -> bool:
        """Whether many skills, all there are, do without frontmatter, and lie where no host looks."""
        skills = self._catalog.skills
        has_a_place = (copy.has_host or copy.skills_dir == "skills" for skill in skills for copy in skill.copies)
        are_plain = all(skill.frontmatter.is_absent for skill in skills)
        return len(skills) >= _MIN_PLAIN_FILES and are_plain and not any(has_a_place)

    @cached_property
    def _offered(self) -> set[str]:
        """The folders of the plugins and skills that a manifest outside the archives lists."""
        plugins = [each for each in self._catalog.plugins if not re.search(_ARCHIVE, each.manifest.path)]
        listed = {entry.folder for plugin in plugins for entry in plugin.entries if entry.folder}
        return listed | {plugin.root for plugin in plugins}


def _is_an_archived_page(path: str, skill: Skill) -> bool:
    """As `references/archive/steps.md` is, in a skill that is itself in use."""
    inside = (path.removeprefix(file.folder) for file in skill.files if paths.within(path, file.folder))
    return path.endswith(".md") and any(re.search(_ARCHIVE, each) for each in inside)


def _is_left_by_a_run(path: str, skill: Skill) -> bool:
    """Whether it is a draft that nothing loads, in a folder such as `v-20260131-0930/`."""
    return not _is_found(skill) and bool(re.search(_TIME_STAMP, skill.folder)) and paths.within(path, skill.folder)


def _has_a_banner_that_retires_it(skill: Skill) -> bool:
    return all(re.match(_RETIRED, file.markdown.text) for file in skill.files)


def _is_found(skill: Skill) -> bool:
    return any(copy.is_found_by_hosts_or_installers for copy in skill.copies) or any(file.hosts for file in skill.files)


def _loads_with_its_description(skill: Skill) -> bool:
    hosts = {host for file in skill.files for host in file.hosts}
    return bool(skill.description) and all(loading(skill, host).can_load for host in hosts)
