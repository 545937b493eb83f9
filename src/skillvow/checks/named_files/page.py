"""A Markdown file of a skill, an agent or a command, and where the paths that it names lead."""

import re
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import CHECK_COMMAND, Cause, Finding, finding
from skillvow.core.markdown import require_parsable
from skillvow.project import Project
from skillvow.references.file_wording import Wording
from skillvow.references.layout import Tables
from skillvow.references.named_files import NamedFile, named_files
from skillvow.references.paths import enclosing_plugin_root, expand, is_set_aside, is_template
from skillvow.references.surfaces import describes
from skillvow.references.wording import has_skills_for_its_topic
from skillvow.skills.model import Skill

GUIDE_FOLDERS = ("references", "reference")
BUNDLE_FOLDERS = (*GUIDE_FOLDERS, "scripts", "assets", "templates", "resources", "steps", "workflows", "rules")
SHELL_ENDINGS = (".sh", ".bash", ".zsh")
SCRIPT_ENDINGS = (*SHELL_ENDINGS, ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl")
HOME_VARIABLES = ("~", "HOME")
BUNDLE_VARIABLES = ("CLAUDE_SKILL_DIR", "CLAUDE_PLUGIN_ROOT", "baseDir")
OWN_FOLDER_VARIABLE = r"(?i)(?:this[-_])?skill[-_]?(?:base[-_]?)?(?:dir|directory|root|path|folder|base)"
PLUGIN_FOLDER_VARIABLE = r"(?i)plugin[-_]?(?:base[-_]?)?(?:dir|directory|root|path|folder)"
"""Claude Code sets none of these. The author has the agent fill them in."""
_IN_THIS_FOLDER = re.compile(r"[`*]* \(?(?:in (?:this|the same) |same )(?:directory|folder)\b")
_IN_THE_SKILL = re.compile(
    r"[`*]* \(?(?:(?:in|from|relative to) this skill(?:'s)? (?:own )?(?:directory|folder)\b|bundled\)|sibling file\))"
)
_OF_THE_SKILL = re.compile(r"(?i)\bthis skill's(?: own)? [`*]+\Z")
_IN_EVERY_FOLDER = ("SKILL.md", "README.md")
_NEAR_LINES = 2


class Fault(Struct, frozen=True):
    finding: Finding
    absent: str | None = None
    """The path that does not exist, if that is the fault."""


class Page:
    def __init__(self, project: Project, path: str, folder: str, skill: Skill | None) -> None:
        """`folder` is the skill's, or the file's own for an agent or a command."""
        self.project = project
        self.snapshot = project.snapshot
        self.path = path
        self.folder = folder
        self.skill = skill
        self.markdown = self.snapshot.markdown(path)
        require_parsable(self.markdown.text, path)
        self.named = list(named_files(self.markdown.text))

    @cached_property
    def tables(self) -> Tables:
        return Tables(self.markdown)

    @cached_property
    def plugin_root(self) -> str | None:
        return enclosing_plugin_root(self.project.catalog, self.path)

    @property
    def serves_this_project(self) -> bool:
        """Whether the page lies in a folder such as `.claude`, and was not installed there from elsewhere."""
        if self.skill and self.skill.name in self.project.catalog.installed_names:
            return False
        is_in_a_subproject = self.skill is not None and all(copy.host_dir for copy in self.skill.copies)
        return is_in_a_subproject or (self.path.startswith(".") and not self.path.startswith(".claude-plugin/"))

    @property
    def is_a_supporting_page(self) -> bool:
        return self.skill is not None and self.path not in self.project.catalog.by_path

    @property
    def may_be_about_skills(self) -> bool:
        return has_skills_for_its_topic(paths.name(self.folder))

    def candidates(self, named: NamedFile) -> list[str]:
        """The repository paths that a name may mean, the likeliest first."""
        if named.variable in BUNDLE_VARIABLES:
            return self._expansions(named)
        if in_the_plugin := self.in_own_plugin(named):
            return [in_the_plugin]
        own = self.after_own_folder(named)
        if named.variable and not (named.variable == "CLAUDE_PROJECT_DIR" and self.serves_this_project):
            return [paths.join(self.folder, own)] if own else []
        starts = dict.fromkeys([self.folder, paths.parent(self.path), *self._folders_above(named)])
        candidates = [paths.join(start, named.rest) for start in starts]
        if own and named.rest.startswith("."):
            candidates.insert(0, paths.join(self.folder, own))  # where the skill is once installed
        return [path for path in candidates if not paths.escapes(path)]

    def _folders_above(self, named: NamedFile) -> list[str]:
        """A project or plugin may start in any of them. Nobody climbs from `skills/`, so that has one `../` too few."""
        climbs = named.rest.startswith("../")
        return [folder for folder in paths.ancestors(self.path) if not climbs or paths.name(folder) != "skills"]

    def in_own_plugin(self, named: NamedFile) -> str | None:
        """The path for `{plugin_dir}/scripts/a.sh`, if the plugin has that first folder and the page is about no other."""
        if not re.fullmatch(PLUGIN_FOLDER_VARIABLE, named.variable) or self.plugin_root is None:
            return None
        if (
            self.may_be_about_skills
            or has_skills_for_its_topic(paths.name(self.path))
            or not named.rest.endswith((".md", *SCRIPT_ENDINGS))
        ):
            return None
        if re.search(rf"\b{re.escape(named.variable)}=(?!.*CLAUDE_)", self.markdown.text):
            return None  # the page sets it to some other folder
        top, slash, _ = named.rest.partition("/")
        if not slash or top.startswith(".") or not self.snapshot.is_folder(paths.join(self.plugin_root, top)):
            return None
        return paths.join(self.plugin_root, named.rest)

    def _expansions(self, named: NamedFile) -> list[str]:
        expanded = expand(self.project.catalog, named.written, self.path)
        if expanded is None or paths.escapes(expanded):
            return []
        # Authors use `{baseDir}` for the plugin's folder too, and a plugin need not have a manifest.
        if named.variable == "baseDir" or (named.variable == "CLAUDE_PLUGIN_ROOT" and self.plugin_root is None):
            return [expanded, *(paths.join(above, named.rest) for above in paths.ancestors(self.folder))]
        return [expanded]

    def after_own_folder(self, named: NamedFile) -> str | None:
        """`scripts/a.sh` for `$SKILL_DIR/scripts/a.sh`, or `.claude/skills/NAME/scripts/a.sh` with this skill's name."""
        if not self.skill:
            return None
        if named.variable and self._stands_for_own_folder(named):
            return named.rest
        name = paths.name(self.folder)
        if f"{name}/" not in named.rest:
            return None
        if "skills" in named.variable.lower() and named.rest.startswith(f"{name}/"):
            return named.rest.removeprefix(f"{name}/")
        match = re.search(rf"(?:^|/)skills/(?:[\w-]+/)?{re.escape(name)}/(.+)", named.rest)
        return match[1] if match else None

    def _stands_for_own_folder(self, named: NamedFile) -> bool:
        """A skill that works on other skills may mean one of those, and a script may set the variable to another's."""
        if not re.fullmatch(OWN_FOLDER_VARIABLE, named.variable):
            return False
        if not named.rest.startswith(BUNDLE_FOLDERS) and not named.rest.endswith(SCRIPT_ENDINGS):
            return False
        own = paths.join(self.folder, named.rest)
        if self.snapshot.exists(own) or own in self.project.past.deleted:
            return True
        value = re.search(rf"\b{re.escape(named.variable)}=\S*skills/([\w-]+)", self.markdown.text)
        if value and value[1] != paths.name(self.folder):
            return False
        if self.may_be_about_skills:
            return False
        namesakes = self.files_ending_with(named.rest)
        if not all(map(self.project.catalog.owner, namesakes)):
            return False  # a build may copy a shared file into the skill
        return not namesakes or any(each.variable == named.variable for each in self.own_files_beside(named))

    def is_certainly_bundled(self, named: NamedFile) -> bool:
        """Whether the path, or the words after it, say that the file comes with the skill or plugin."""
        if named.variable in BUNDLE_VARIABLES or self.is_said_to_lie_beside(named):
            return True
        return self.after_own_folder(named) is not None or self.in_own_plugin(named) is not None

    def is_said_to_lie_beside(self, named: NamedFile) -> bool:
        """As in "See `a.md` in this directory". After "run", that may as well be a folder of the user's."""
        if self.skill is None:
            return False
        text = self.markdown.text
        if _IN_THE_SKILL.match(text, named.end) or _OF_THE_SKILL.search(text, max(named.start - 30, 0), named.start):
            return not self._has_a_namesake_that_is_meant(named)
        return bool(_IN_THIS_FOLDER.match(text, named.end)) and self.wording(named).is_pointed_at

    def _has_a_namesake_that_is_meant(self, named: NamedFile) -> bool:
        """A bare name may be any file. And "this skill" may be the one that its line is about."""
        namesakes = self.files_ending_with(named.tail)
        if "/" not in named.tail:
            return bool(namesakes)
        line = self.line_with(named)
        owners = map(self.project.catalog.owner, namesakes)
        return any(owner and owner is not self.skill and owner.name in line for owner in owners)

    def own_files_beside(self, named: NamedFile) -> list[NamedFile]:
        """The page's other paths into the same folder of the skill, for which there is a file."""
        return [each for each in self._own_files.get(paths.parent(named.tail), ()) if each.tail != named.tail]

    def lists_among_own_files(self, named: NamedFile) -> bool:
        """Whether it opens an item or a cell, as one of the skill's files of its kind does a line or two away."""
        line = self.markdown.line(named.start)
        ending = named.rest.rpartition(".")[2]
        alike = (each for each in self.own_files_beside(named) if each.rest.endswith(ending))
        near = [each for each in alike if 0 < abs(self.markdown.line(each.start) - line) <= _NEAR_LINES]
        if not near or not self.wording(named).leads_an_item:
            return False
        column = self.tables.column_at(named.start)
        return any(self.wording(each).leads_an_item and self.tables.column_at(each.start) == column for each in near)

    @cached_property
    def _own_files(self) -> dict[str, list[NamedFile]]:
        """The paths that lead from the skill's folder to a file, by the folder that they give."""
        by_folder: dict[str, list[NamedFile]] = {}
        for named in self.named:
            is_plain = not named.rest.startswith("../") and named.rest not in _IN_EVERY_FOLDER
            if self.skill and is_plain and self.snapshot.is_file(paths.join(self.folder, named.rest)):
                by_folder.setdefault(paths.parent(named.tail), []).append(named)
        return by_folder

    def was_deleted(self, named: NamedFile) -> bool:
        return any(path in self.project.past.deleted for path in self.candidates(named))

    def files_ending_with(self, tail: str) -> list[str]:
        return [path for path in self.snapshot.by_name.get(paths.name(tail), ()) if f"/{path}".endswith(f"/{tail}")]

    def own_files_named(self, named: NamedFile) -> list[str]:
        same_name = self.files_ending_with(paths.name(named.rest))
        return [path for path in same_name if paths.within(path, self.folder) and path != self.path]

    def line_with(self, named: NamedFile) -> str:
        return self.markdown.line_text(self.markdown.line(named.start))

    def wording(self, named: NamedFile) -> Wording:
        return Wording(self.markdown, named)

    def needs(self, named: NamedFile) -> bool:
        """Whether the page counts on the file: it does not write it, ask whether it exists, or call it another's."""
        wording = self.wording(named)
        return wording.is_needed and not wording.is_written and not self.can_do_without(named)

    def can_do_without(self, named: NamedFile) -> bool:
        """Whether any line that names the file shows that it need not be in the repository."""
        in_the_users_folder = rf"(?i:project|workspace|output)\w*[}}>]?/{re.escape(named.rest)}"
        if not named.variable and any(re.search(in_the_users_folder, text) for text in self._texts_that_name(named)):
            return True  # another line spells out that it lies in the user's folder
        if self._is_a_users_script_that_it_wraps(named):
            return True
        mentions = (self.wording(other) for other in self.named if other.rest == named.rest)
        is_a_guide = named.tail.startswith(GUIDE_FOLDERS)
        for each in mentions:
            is_written = each.is_plainly_written if is_a_guide else each.is_written
            if is_written or each.is_tested_for or each.has_another_owner or each.is_listed_as_one_to_fetch:
                return True
        return False

    def is_written_elsewhere(self, named: NamedFile) -> bool:
        """Whether another skill, or an agent or a command, writes the file. It then comes and goes with the work."""
        others = (file.markdown for file in self.project.loaded_files if file.path != self.path)
        naming = (text for text in others if named.tail in text.text)
        mentions = ((text, each) for text in naming for each in named_files(text.text) if each.tail == named.tail)
        return any(Wording(text, each).is_plainly_written for text, each in mentions)

    def _is_a_users_script_that_it_wraps(self, named: NamedFile) -> bool:
        """As in "Use this instead of running `scripts/ship.sh` directly", in a published skill's description."""
        if self.skill is None or self.serves_this_project or named.variable or self.was_deleted(named):
            return False
        return bool(re.search(rf"instead of running `(?:\w+ )?{re.escape(named.written)}\b", self.skill.description))

    def _texts_that_name(self, named: NamedFile) -> Iterator[str]:
        """This page, and for a file that may be this skill's, the other skills."""
        yield self.markdown.text
        if named.rest.startswith(GUIDE_FOLDERS):
            yield from (skill.body for skill in self.project.catalog.skills if f"/{named.rest}" in skill.body)

    def finding(
        self, code: str, named: NamedFile, message: str, fix: str = CHECK_COMMAND, cause: Cause | None = None
    ) -> Finding:
        skill_id = self.skill.id if self.skill else None
        line = self.markdown.line(named.start)
        return finding(code, self.path, line, message, skill=skill_id, fix=fix, subject=named.written, cause=cause)


def pages(project: Project) -> Iterator[Page]:
    for path, folder, skill in _places(project):
        try:
            yield Page(project, path, folder, skill)
        except SkillvowError:
            continue  # checks/unreadable.py reports it


def _is_history(path: str) -> bool:
    """A page that tells where the skill came from names files as they were then."""
    return paths.name(path).upper() in ("SOURCES.MD", "CREDITS.MD", "NOTICE.MD", "ATTRIBUTION.MD", "BENCHMARK.MD")


def _places(project: Project) -> Iterator[tuple[str, str, Skill | None]]:
    for skill, file, path in project.page_index.pages:
        is_outdated = _is_history(path) or is_set_aside(path, file.folder)
        if "/templates/" in file.folder and project.catalog.owner(file.folder):
            continue  # a sample skill inside another
        if not (file.advisory or is_template(path, file.folder) or describes(path) or is_outdated):
            yield path, file.folder, skill
    for path, kind in project.page_index.surfaces.items():
        is_followed = kind in ("agent", "command") and path.endswith(".md") and "/templates/" not in path
        if is_followed and not project.catalog.owner(path):
            yield path, paths.parent(path), None
