"""Files that a skill, an agent or a command names outside links: gone, not shipped, or not executable."""

import os
import re
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import CHECK_COMMAND, Finding, finding
from skillvow.core.markdown import Markdown, require_parsable
from skillvow.project import Project
from skillvow.references.named_files import NamedFile, Wording, named_files
from skillvow.references.paths import expand, is_template
from skillvow.references.surfaces import describes
from skillvow.skills.model import Skill

_GUIDE_FOLDERS = ("references", "reference")
_BUNDLE_FOLDERS = (*_GUIDE_FOLDERS, "scripts", "assets", "templates", "resources", "steps", "workflows", "rules")
_USER_FOLDERS = (".claude/", ".github/", ".cursor/")
_BUNDLE_VARIABLES = ("CLAUDE_SKILL_DIR", "CLAUDE_PLUGIN_ROOT", "baseDir")
_INVENTED_VARIABLE = r"CLAUDE_(?!SKILL_DIR$|PLUGIN_ROOT$)(?:SKILLS?|PLUGINS?)_(?:ROOT|DIR|PATH|HOME)"
_SCRIPT_ENDINGS = (".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl")
_PLACEHOLDER = (
    r"(?i)path/to|\.\.\.|(?-i:NN|XX|YYYY)|(?:^|/)(?:your|my|some)[-_]"
    r"|(?:^|/)(?:foo|bar|baz|[xyz]|file|filename|name|topic|script|example)\d?\.\w+$"
)
_ABOUT_SKILLS = (
    r"(?:skills?|plugins?|commands?|hooks?)-(?:creat|writ|author|build|develop|dev$|mak|review|structure|template)"
    r"|(?:creat|writ|author|build|mak)\w*-(?:a-|agent-)?(?:skill|plugin)|^_?template"
)
"""The name of a skill about writing skills, whose paths are examples."""


class _Page(Struct, frozen=True, kw_only=True):
    path: str
    folder: str
    """The skill's folder, or the file's own for an agent or a command."""
    skill: Skill | None


class _Fault(Struct, frozen=True):
    finding: Finding
    absent: str | None = None
    """The path that does not exist, if that is the fault."""


def check(project: Project) -> Iterator[Finding]:
    files = _Files(project)
    faults: list[_Fault] = []
    for page in _pages(project):
        try:
            markdown = project.snapshot.markdown(page.path)
            require_parsable(markdown.text, page.path)
        except SkillvowError:
            continue  # checks/unreadable.py reports it
        faults += _PageCheck(files, page, markdown).faults()
    snapshot = project.snapshot
    ignored = snapshot.ignored(fault.absent for fault in faults if fault.absent)
    for fault in faults:
        if fault.absent not in ignored:
            yield fault.finding
        elif _is_source(fault.absent or "") and os.path.isfile(f"{snapshot.root}/{fault.absent}"):
            message = f"git ignores {fault.absent}, so nobody who clones the repository has it"
            yield replace(fault.finding, code="file-not-shipped", level="warn", message=message)


def _is_source(path: str) -> bool:
    """A script or guide. Other ignored files, such as settings and build output, are meant to stay local."""
    if re.search(r"(?:^|/)(?:dist|build|out|node_modules|\.?venv)/|\.local\.", path):
        return False
    return path.endswith(_SCRIPT_ENDINGS) or paths.name(paths.parent(path)) in _GUIDE_FOLDERS


def _pages(project: Project) -> Iterator[_Page]:
    for skill, file, path in project.graph.pages:
        if not (file.advisory or is_template(path, file.folder) or describes(path)):
            yield _Page(path=path, folder=file.folder, skill=skill)
    for path, kind in project.graph.surfaces.items():
        if kind in ("agent", "command") and path.endswith(".md") and not project.catalog.owner(path):
            yield _Page(path=path, folder=paths.parent(path), skill=None)


class _Files:
    """What is asked about the whole repository's files."""

    def __init__(self, project: Project) -> None:
        self.project = project

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in self.project.snapshot.listing.files:
            by_name.setdefault(paths.name(path), []).append(path)
        return by_name

    def ending_with(self, tail: str) -> list[str]:
        return [path for path in self._by_name.get(paths.name(tail), ()) if f"/{path}".endswith(f"/{tail}")]

    @cached_property
    def renames(self) -> dict[str, str]:
        from skillvow.core.history import renames

        earlier = self.project.earlier
        return renames(earlier.snapshot, self.project.snapshot) if earlier else {}


class _PageCheck:
    def __init__(self, files: _Files, page: _Page, markdown: Markdown) -> None:
        self.files = files
        self.project = files.project
        self.snapshot = files.project.snapshot
        self.page = page
        self.markdown = markdown

    def faults(self) -> list[_Fault]:
        """One fault for each path, at the first line that shows it."""
        faults: dict[str, _Fault] = {}
        for named in self._named:
            if named.written not in faults and (fault := self._fault(named)):
                faults[named.written] = fault
        return list(faults.values())

    @cached_property
    def _named(self) -> list[NamedFile]:
        return list(named_files(self.markdown.text))

    def _fault(self, named: NamedFile) -> _Fault | None:
        if "/" not in named.written and not self.project.earlier:
            return None
        if re.fullmatch(_INVENTED_VARIABLE, named.variable):
            return self._invented_variable(named)
        candidates = self._candidates(named)
        for target in candidates:
            if self.snapshot.exists(target):
                return self._not_shipped(named, target) or self._not_executable(named, target)
        return self._removed(named, candidates) or self._missing(named, candidates)

    def _candidates(self, named: NamedFile) -> list[str]:
        """The repository paths that a name may mean, the likeliest first."""
        folder = self.page.folder
        if named.variable in _BUNDLE_VARIABLES:
            expanded = expand(self.project.catalog, named.written, self.page.path)
            if expanded is None or paths.escapes(expanded):
                return []
            # Authors use `{baseDir}` for the plugin's folder too, and a plugin need not have a manifest.
            if named.variable == "baseDir" or (named.variable == "CLAUDE_PLUGIN_ROOT" and self._plugin_root is None):
                return [expanded, *(paths.join(above, named.rest) for above in paths.ancestors(folder))]
            return [expanded]
        if named.variable in ("~", "HOME"):
            own = self._after_own_folder(named)
            return [paths.join(folder, own)] if own else []
        if named.variable:
            return []
        starts = dict.fromkeys([folder, paths.parent(self.page.path), *paths.ancestors(self.page.path)])
        candidates = [paths.join(start, named.rest) for start in starts]
        if named.rest.startswith(".") and (own := self._after_own_folder(named)):
            candidates.insert(0, paths.join(folder, own))  # where the skill is once installed
        return [path for path in candidates if not paths.escapes(path)]

    def _after_own_folder(self, named: NamedFile) -> str | None:
        """`scripts/a.sh` for `.claude/skills/NAME/scripts/a.sh`, where NAME is this skill's."""
        name = paths.name(self.page.folder)
        if not self.page.skill or f"{name}/" not in named.rest:
            return None
        match = re.search(rf"(?:^|/)skills/(?:[\w-]+/)?{re.escape(name)}/(.+)", named.rest)
        return match[1] if match else None

    @cached_property
    def _plugin_root(self) -> str | None:
        roots = [plugin.root for plugin in self.project.catalog.plugins if paths.within(self.page.path, plugin.root)]
        return max(roots, key=len, default=None)

    @cached_property
    def _is_only_in_a_plugin(self) -> bool:
        skill = self.page.skill
        if skill is None or self._plugin_root is None:
            return False
        return any(copy.shipped for copy in skill.copies) and not any(
            part.startswith(".") for copy in skill.copies for part in copy.path.split("/")
        )

    def _is_needed(self, named: NamedFile) -> bool:
        if not Wording(self.markdown, named).is_needed:
            return False
        return not any(Wording(self.markdown, other).is_written for other in self._named if other.rest == named.rest)

    def _invented_variable(self, named: NamedFile) -> _Fault | None:
        is_assigned = f"{named.variable}=" in self.markdown.text
        if is_assigned or not Wording(self.markdown, named).is_needed:
            return None
        real = "CLAUDE_SKILL_DIR" if "SKILL" in named.variable else "CLAUDE_PLUGIN_ROOT"
        message = f"no host sets {named.variable}, so {named.written} leads nowhere; did you mean ${{{real}}}?"
        return _Fault(self._finding("file-not-shipped", named, message))

    def _not_shipped(self, named: NamedFile, target: str) -> _Fault | None:
        if named.variable in ("~", "HOME") and named.rest.startswith(".claude/skills/"):
            own = self._after_own_folder(named)
            reason = f"a plugin is not installed there; write ${{CLAUDE_SKILL_DIR}}/{own}"
        elif self._leaves_the_plugin(named, target):
            reason = "it is outside the plugin, and only the plugin's folder is installed"
        else:
            return None
        if not self._is_only_in_a_plugin or not self._is_needed(named):
            return None
        return _Fault(self._finding("file-not-shipped", named, f"names {named.written}, but {reason}"))

    def _leaves_the_plugin(self, named: NamedFile, target: str) -> bool:
        if "../" not in named.rest or paths.within(target, self._plugin_root or ""):
            return False
        wording = Wording(self.markdown, named)
        return self._is_certain(named) or wording.is_read or wording.is_run

    def _not_executable(self, named: NamedFile, target: str) -> _Fault | None:
        if not target.endswith(_SCRIPT_ENDINGS) or "/" not in named.written:
            return None
        script = self.snapshot.resolve(target) or target
        if script in self.snapshot.listing.executable or not self.snapshot.is_tracked(script):
            return None
        wording = Wording(self.markdown, named)
        if not wording.is_run_directly or not wording.is_needed or self._is_made_executable(script):
            return None
        import shlex

        message = f"runs {named.written} directly, but git has it without the execute bit"
        fix = f"chmod +x {shlex.quote('./' + script)} && git add --chmod=+x {shlex.quote('./' + script)}"
        return _Fault(self._finding("script-not-executable", named, message, fix))

    def _is_made_executable(self, script: str) -> bool:
        return bool(re.search(rf"chmod .*(?:\*|{re.escape(paths.name(script))})", self.markdown.text))

    def _removed(self, named: NamedFile, candidates: list[str]) -> _Fault | None:
        """The failure for a file that was there at the earlier commit."""
        earlier = self.project.earlier
        if earlier is None:
            return None
        target = next((path for path in candidates if earlier.snapshot.is_file(path)), None)
        if target is None or self._may_mean_another_file(named, target) or not self._is_needed(named):
            return None
        wording = Wording(self.markdown, named)
        if not (wording.region == "span" or wording.is_in_shell_fence or self._is_certain(named)):
            return None
        message = f"names {named.written}, which this change removed"
        if moved_to := self.files.renames.get(target):
            message = f"names {named.written}, which this change moved to {moved_to}"
        return _Fault(replace(self._finding("file-missing", named, message), level="fail"), target)

    def _may_mean_another_file(self, named: NamedFile, target: str) -> bool:
        if "/" in named.written:
            return named.written.startswith(_USER_FOLDERS) and not self._after_own_folder(named)
        return "/" not in target or bool(self._own_files_named(named))

    def _own_files_named(self, named: NamedFile) -> list[str]:
        same_name = self.files.ending_with(paths.name(named.rest))
        return [path for path in same_name if paths.within(path, self.page.folder) and path != self.page.path]

    def _is_certain(self, named: NamedFile) -> bool:
        """Whether the path itself says that the file is bundled."""
        return named.variable in _BUNDLE_VARIABLES or self._after_own_folder(named) is not None

    def _missing(self, named: NamedFile, candidates: list[str]) -> _Fault | None:
        if not candidates or not (self._is_certain(named) or self._looks_bundled(named)):
            return None
        if self._may_be_saved_state(named):
            return None
        if re.search(_PLACEHOLDER, named.rest) or self._is_about_skills or not self._is_needed(named):
            return None
        message = f"names {named.written}, which does not exist"
        same_name = self._own_files_named(named)
        if self.page.skill and len(same_name) == 1:
            message += f"; did you mean {same_name[0].removeprefix(self.page.folder).lstrip('/')}?"
        return _Fault(self._finding("file-missing", named, message), candidates[0])

    def _may_be_saved_state(self, named: NamedFile) -> bool:
        """A data file outside the usual bundled folders, such as `results.json`, may be made when the skill runs."""
        if named.rest.endswith((".md", *_SCRIPT_ENDINGS)) or self._own_files_named(named):
            return False
        return not any(folder in _BUNDLE_FOLDERS for folder in named.rest.split("/"))

    @cached_property
    def _is_about_skills(self) -> bool:
        name = self.page.skill.name if self.page.skill else paths.name(self.page.path)
        return bool(re.search(_ABOUT_SKILLS, name))

    def _looks_bundled(self, named: NamedFile) -> bool:
        """Whether a relative path means a file of the skill, and not one of the user's project or of another skill."""
        tail = re.sub(r"^(?:\.\.?/)+", "", named.rest)
        first_folder, slash, _ = tail.partition("/")
        if not slash or not self.page.skill or self.files.ending_with(tail):
            return False
        wording = Wording(self.markdown, named)
        if first_folder in _GUIDE_FOLDERS and tail.endswith(".md"):
            return wording.is_read
        folder = paths.parent(tail)
        if not self.snapshot.is_folder(paths.join(self.page.folder, folder)):
            return False
        if paths.name(self.page.path) != "SKILL.md":
            return wording.is_read and self._names_a_file_in(folder)
        return (wording.is_read or wording.is_run) and (
            first_folder in _BUNDLE_FOLDERS or self._names_a_file_in(folder)
        )

    def _names_a_file_in(self, folder: str) -> bool:
        """Whether the page names a file that does exist in this folder of the skill."""
        siblings = (other.rest for other in self._named if paths.parent(other.rest.removeprefix("./")) == folder)
        return any(self.snapshot.is_file(paths.join(self.page.folder, sibling)) for sibling in siblings)

    def _finding(self, code: str, named: NamedFile, message: str, fix: str = CHECK_COMMAND) -> Finding:
        skill_id = self.page.skill.id if self.page.skill else None
        line = self.markdown.line(named.start)
        return finding(code, self.page.path, line, message, skill=skill_id, fix=fix, subject=named.written)
