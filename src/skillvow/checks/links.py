"""Links in skills, agents and commands that lead to no file."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from skillvow.checks.named_files.shipping import ignored_by_git
from skillvow.core import paths
from skillvow.core.findings import Cause, Finding, finding
from skillvow.core.markdown import Markdown
from skillvow.core.rules import Level
from skillvow.project import Project
from skillvow.references.link_wording import (
    Samples,
    calls_it_a_skeleton,
    calls_it_a_template,
    has_a_title_to_fill_in,
    holds_other_documents,
    is_optional,
    is_other_checkout,
    is_scraped,
    names_called_templates,
    project_files,
)
from skillvow.references.links import LinkingPage, file_part, is_in_use, linking_pages, targets
from skillvow.references.moved_files import MovedFiles, differing_folders, only_namesake, similar_neighbour
from skillvow.references.named_files import PROJECT_PAGES
from skillvow.references.wording import says_how_to_install, teaches_authoring

_BUNDLED = r"(?:\.\.?/)*(?:references?|scripts|assets|templates|resources)/|.*/SKILL\.md$|\$|\{baseDir"
_FRONT_PAGES = ("SKILL.md", "README.md")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
"""A page that is copied into a skill often leaves them behind, since an agent reads its text."""
_PROJECT_FILE = (
    r"(?:src|app|apps|lib|pkg|cmd|internal|packages|tests?|\.[\w-]+)/"
    r"|(?:AGENTS|CLAUDE|GEMINI|CONTRIBUTING)\.md$|package\.json$|pyproject\.toml$"
)
"""What most projects have, and few skills bundle."""
_FROM_THE_SKILLS_ROOT = Cause("written-from", "skill's root")
_FROM_THE_REPOSITORYS_ROOT = Cause("written-from", "repository's root")
_PROJECT = "."
"""Stands for the project's root where a skill's id stands for the skill's."""
_MIN_CONVENTION = 10


class _DeadLink(NamedTuple):
    targets: list[str]
    """The paths that it may mean, of which none exists."""
    finding: Finding


def check(project: Project) -> Iterable[Finding]:
    moved_files = MovedFiles(project.catalog)
    called_templates = {name for skill in project.catalog.skills for name in names_called_templates(skill.body)}
    dead_links: list[_DeadLink] = []
    for page in linking_pages(project.page_index):
        dead_links += _PageLinks(project, moved_files, called_templates, page).dead_links()
    # A target that git ignores is probably generated, so it is right that it is absent.
    ignored = project.snapshot.ignored(
        target for link in dead_links for target in link.targets if not paths.escapes(target)
    )
    found = []
    for targets_of_link, dead in dead_links:
        if ignored.isdisjoint(targets_of_link) or _takes_a_wrong_way(dead):
            found.append(dead)
        elif dead.code == "link-broken" and (unshipped := ignored_by_git(project, targets_of_link[0], dead)):
            found.append(unshipped)
    return _with_conventions(found)


def _takes_a_wrong_way(found: Finding) -> bool:
    """Whether the link climbs to the wrong folder, and its file is known to be in another."""
    return found.subject.startswith("../") and found.cause is not None and found.cause.kind == "other-layout"


def _with_conventions(findings: list[Finding]) -> Iterator[Finding]:
    """Some skills, and some projects, write all their links from their root. An agent can follow those."""
    per_root = Counter(map(_root_known_to_agents, findings))
    for found in findings:
        root = _root_known_to_agents(found)
        yield replace(found, level="note") if root and per_root[root] >= _MIN_CONVENTION else found


def _root_known_to_agents(found: Finding) -> str | None:
    """The specification has paths start at the skill's root, and a project's agent works in the project's."""
    if found.cause == _FROM_THE_REPOSITORYS_ROOT and found.path.startswith("."):
        return _PROJECT
    # A link that leaves the skill more often came along when its text moved to another page.
    return found.skill if found.cause == _FROM_THE_SKILLS_ROOT and not found.subject.startswith("../") else None


def _share_a_top(folder: str, other: str) -> bool:
    return folder.partition("/")[0] == other.partition("/")[0]


class _PageLinks:
    def __init__(
        self, project: Project, moved_files: MovedFiles, called_templates: set[str], page: LinkingPage
    ) -> None:
        self.project = project
        self.catalog = project.catalog
        self.snapshot = project.snapshot
        self.moved_files = moved_files
        self.called_templates = called_templates
        self.page = page
        self._missing: dict[str, list[str]] = {}

    def dead_links(self) -> Iterator[_DeadLink]:
        if not any(self._missing_targets(file_part(link)) for link in self.page.markdown.possible_links):
            return
        for link, line in self.page.links():
            written = file_part(link)
            missing = self._missing_targets(written)
            if not missing or is_optional(link, self.page.markdown.line_text(line)):
                continue
            after = self.page.markdown.line_text(line).partition(link)[2]
            if says_how_to_install(after) and not any(map(self.project.past.may_have_had, missing)):
                continue
            has_moved = paths.name(written) not in PROJECT_PAGES and self.moved_files.find(missing[0], self.page)
            if self._was_just_removed(missing):
                yield _DeadLink(missing, self._finding(link, line, missing[0]))
                continue
            if not has_moved and not re.match(_BUNDLED, written) and self._is_excused(link, written, line):
                continue
            found = self._finding(link, line, missing[0])
            if has_moved and found.level != "note" and self._is_copied:
                found = replace(found, level="note")
            if not has_moved and found.level != "note" and self._is_old_and_never_worked(link, missing):
                found = replace(found, level=self._level_of_an_old_link(found))
            if _root_known_to_agents(found) and link in self._old_links:
                found = replace(found, level="note")
            yield _DeadLink(missing, found)

    def _is_old_and_never_worked(self, link: str, missing: list[str]) -> bool:
        """Whether the page has long had the link, and the repository never had its target."""
        past = self.project.past
        if any(map(past.may_have_had, missing)) or not (past.is_known or self._is_a_supporting_page):
            return False
        return link in self._old_links

    def _was_just_removed(self, missing: list[str]) -> bool:
        """The link worked before the change, so it is no sample and no part of a copied text."""
        earlier = self.project.earlier
        return earlier is not None and any(map(earlier.snapshot.exists, missing))

    @property
    def _is_a_supporting_page(self) -> bool:
        return self.page.skill_folder is not None and self.page.path not in self.catalog.by_path

    @cached_property
    def _old_links(self) -> tuple[str, ...]:
        return Markdown(self.project.old_text(self.page.path)).possible_links

    def _level_of_an_old_link(self, found: Finding) -> Level:
        """Most came along with a copied text or belong to a sample. Some promise a guide that nobody wrote."""
        if found.cause and found.cause.kind == "written-from":
            return found.level
        if not self._is_a_supporting_page:
            return "note" if found.code == "link-unresolved" and not self._has_a_namesake(found) else found.level
        if teaches_authoring(self.page.skill_id or ""):
            return "note"
        if found.code != "link-broken" or holds_other_documents(self.page.markdown):
            return "note"
        return "warn" if is_in_use(self.catalog, self.page) else "note"

    def _has_a_namesake(self, found: Finding) -> bool:
        """Whether the repository has the skill, or one file whose path ends as the link does."""
        written = file_part(found.subject)
        if paths.name(written) == "SKILL.md":
            return bool(self.catalog.resolve(paths.name(paths.parent(written))))
        end = "/" + written.lstrip("./")
        return sum(f"/{path}".endswith(end) for path in self.snapshot.by_name.get(paths.name(written), ())) == 1

    def _is_excused(self, link: str, written: str, line: int) -> bool:
        """Whether the link leads into another site or checkout, to a file of the user's, or is a sample."""
        if (
            self._is_copied
            or self._is_to_be_filled_in
            or is_other_checkout(written, self.page.markdown.line_text(line))
        ):
            return True
        if "docs/" not in written and paths.name(written.rstrip("/")) in self._files_of_the_user:
            return True
        return self._samples.holds(link, line)

    @cached_property
    def _is_copied(self) -> bool:
        return paths.name(self.page.path) != "SKILL.md" and is_scraped(self.page.markdown)

    @cached_property
    def _is_to_be_filled_in(self) -> bool:
        """Whether the page is there to be filled in, by its title or by what a SKILL.md calls it."""
        page = self.page
        if not self._is_a_supporting_page:
            return False
        if has_a_title_to_fill_in(page.markdown):
            return True
        name = paths.name(page.path)
        own = self.catalog.by_id.get(page.skill_id or "")
        if own and calls_it_a_template(own.body, name):
            return True
        top, slash, _ = page.path.removeprefix(f"{page.skill_folder}/").partition("/")
        if own and slash and not re.match(_BUNDLED, f"{top}/") and calls_it_a_skeleton(own.body, top):
            return True
        return any(each.endswith(name) for each in self.called_templates)

    @cached_property
    def _files_of_the_user(self) -> set[str]:
        return project_files(self.page.markdown)

    @cached_property
    def _samples(self) -> Samples:
        return Samples(self.page.markdown)

    def _missing_targets(self, written: str) -> list[str]:
        if written not in self._missing:
            self._missing[written] = self._find_missing_targets(written)
        return self._missing[written]

    def _find_missing_targets(self, written: str) -> list[str]:
        """The paths that a link may mean, if it is meant as a file of this repository and there is none."""
        candidates = targets(self.catalog, self.page, written)
        if not candidates or any(map(self.snapshot.exists, candidates)):
            return []
        if candidates[0].endswith("/SKILL.md") and self.snapshot.is_file(f"{paths.parent(candidates[0])}/skill.md"):
            return []  # the file's name is reported, and an installer may rename it
        if paths.escapes(candidates[0]):
            overshoots = self._overshoots_a_skill(candidates[0]) or self._overshoots_the_root(candidates[0])
            return candidates[:1] if overshoots else []
        if self._is_page_of_a_site(written, candidates[0]) or self._is_in_users_project(written):
            return []
        return candidates

    def _overshoots_a_skill(self, target: str) -> bool:
        """Whether a path that leaves the repository names one of its skills, and a file that this skill has."""
        parts = target.split("/")
        way_back = "/".join(parts[2 * parts.count("..") :])
        if way_back and self.snapshot.exists(way_back):
            return False  # It comes back in through the checkout's own name.
        found = self.moved_files.find(target, self.page)
        owner = self.catalog.owner(found) if found else None
        return owner is not None and paths.name(owner.folder) in parts[:-1]

    def _overshoots_the_root(self, target: str) -> bool:
        """Whether it would lead to a file with fewer `../`. An installed skill may mean its project's page or code."""
        meant = paths.without_leading_dots(target)
        if meant in PROJECT_PAGES or meant.startswith("docs/") or re.match(_PROJECT_FILE, meant):
            return False
        return self.snapshot.is_file(meant) and paths.name(self.page.path) in _FRONT_PAGES

    def _is_page_of_a_site(self, written: str, target: str) -> bool:
        """A site serves `setup.md` as `setup` or `setup.html`. And `wiki/setup` with no `wiki` folder is a route."""
        stem, ending = posixpath.splitext(target)
        if ending in ("", ".html") and (self.snapshot.is_file(f"{stem}.md") or self.snapshot.is_file(f"{stem}.mdx")):
            return True
        if ending or written.endswith("/"):
            return False
        is_in_copied_docs = paths.name(self.page.path) not in _FRONT_PAGES and self._has_only_routes
        return is_in_copied_docs or not self.snapshot.exists(paths.parent(target))

    @cached_property
    def _has_only_routes(self) -> bool:
        """Whether no link of a skill's page names a Markdown file, as on a site."""
        links = self.page.markdown.possible_links
        return self.page.skill_folder is not None and not any(file_part(link).endswith(".md") for link in links)

    def _is_in_users_project(self, written: str) -> bool:
        """Whether the link is meant for whichever project the skill, agent or command is installed in."""
        if written.startswith(("../", "$", "{")):
            return self._is_project_variable_in_a_plugin(written)
        written = written.removeprefix("./")
        first_name = written.partition("/")[0]
        if self._is_beside_the_page(first_name) or self.snapshot.exists(paths.join("", written)):
            return False
        if self._serves_this_project and self.snapshot.exists(first_name):
            return False
        if self.page.skill_folder is None:
            return not self._serves_this_project and not re.match(_BUNDLED, written)
        return bool(re.match(_PROJECT_FILE, written))

    def _is_project_variable_in_a_plugin(self, written: str) -> bool:
        return "CLAUDE_PROJECT_DIR" in written and not self._serves_this_project

    @property
    def _serves_this_project(self) -> bool:
        """Whether the page lies in a folder such as `.claude`, and so is not published for other projects."""
        return self.page.path.startswith(".")

    def _is_beside_the_page(self, name: str) -> bool:
        folders = [folder for folder in (*self.page.start_folders, self.page.skill_folder) if folder]
        return any(self.snapshot.exists(paths.join(folder, name)) for folder in folders)

    def _finding(self, link: str, line: int, target: str) -> Finding:
        written = file_part(link)
        code = "link-broken" if self._is_certainly_bundled(written, target) else "link-unresolved"
        message = f"links to {link}, which does not exist"
        cause = Cause("missing-path", self._highest_missing(target))
        if start := self._root_that_resolves(written):
            root, found = start
            code = "link-unresolved"
            message = f"the link to {link} works only from the {root}; write {self._link_to(found, link)}"
            cause = Cause("written-from", root)
        elif moved_to := self._new_place(written, target):
            if moved_to.lower() == target.lower():
                message += " where letter case counts, as on Linux"
            message += f"; did you mean {self._link_to(moved_to, link)}?"
            assumed, actual = differing_folders(target, moved_to)
            cause = Cause("other-layout", f"{assumed or '.'} -> {actual or '.'}")
        elif namesake := only_namesake(self.snapshot, target) or similar_neighbour(self.snapshot, target):
            message += f"; did you mean {self._link_to(namesake, link)}?"
        dead = finding(code, self.page.path, line, message, skill=self.page.skill_id, subject=link, cause=cause)
        is_an_illustration = written.lower().endswith(_PICTURES) and paths.name(self.page.path) not in _FRONT_PAGES
        is_harmless = self.page.skill_id and (is_an_illustration or self._works_once_installed(written))
        return replace(dead, level="note") if is_harmless else dead

    def _new_place(self, written: str, target: str) -> str | None:
        past = self.project.past
        if paths.escapes(target) and self._overshoots_the_root(target):
            return paths.without_leading_dots(target)
        if target in past.deleted and paths.name(target) != "SKILL.md" and (moved_to := past.moved_to(target)):
            return moved_to
        return self.moved_files.find(target, self.page) or self._namesake_above(written, target)

    def _namesake_above(self, written: str, target: str) -> str | None:
        """Where a link that climbs would lead with more `../`."""
        if not re.fullmatch(r"(?:\.\./)+[^/]+", written) or paths.name(written) == "README.md":
            return None
        above = (paths.join(folder, paths.name(target)) for folder in paths.ancestors(target))
        return next((path for path in above if path != self.page.path and self.snapshot.is_file(path)), None)

    def _works_once_installed(self, written: str) -> bool:
        """Whether it leads to a skill in another group. An installer puts the two side by side."""
        own = self.catalog.owner(self.page.path)
        folder = self.page.skill_folder
        if own is None or folder is None or own.copies[0].has_host:
            return False
        target = paths.join(paths.parent(self.page.path), written)
        name, _, rest = target.removeprefix(f"{paths.parent(folder)}/").partition("/")
        others = (file.folder for each in self.catalog.resolve(name) for file in each.files)
        return any(_share_a_top(each, folder) and self.snapshot.exists(paths.join(each, rest)) for each in others)

    def _highest_missing(self, target: str) -> str:
        """Links into one folder that is not there have one cause."""
        while (folder := paths.parent(target)) and not self.snapshot.exists(folder):
            target = folder
        return target

    def _is_certainly_bundled(self, written: str, target: str) -> bool:
        folder = self.page.skill_folder
        if folder is None or paths.escapes(target) or not paths.within(target, folder):
            return False
        # In a skill that has no `docs` folder, `docs/setup.md` may as well be a project's page.
        return not written.removeprefix("./").startswith("docs/") or self._is_beside_the_page("docs")

    def _root_that_resolves(self, written: str) -> tuple[str, str] | None:
        """The name of the folder from which the link works, and the path that it then leads to."""
        roots = [("skill's root", self.page.skill_folder)]
        means_a_neighbour = self._is_a_supporting_page and written == "./README.md"
        if not means_a_neighbour:
            roots.append(("repository's root", ""))
        for root, folder in roots:
            if folder is not None and self.snapshot.exists(found := paths.join(folder, written)):
                return root, found
        return None

    def _link_to(self, path: str, link: str) -> str:
        """What to write in place of `link`, so that it leads to `path`."""
        _, mark, anchor = link.partition("#")
        relative = posixpath.relpath(f"/{path}", f"/{paths.parent(self.page.path)}")
        return relative.replace(" ", "%20") + mark + anchor
