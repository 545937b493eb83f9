"""Links in a skill's Markdown files that lead nowhere."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.markdown import Markdown, require_parsable
from skillvow.project import Project
from skillvow.references.paths import expand, is_template
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill, SkillFile

_POSSIBLE_LINK = re.compile(r"\](?:\(|:[ \t])\s*(?!https?:|#)(<[^>\n]{1,500}>|[^\s)]{1,500})")
_NOT_A_FILE = re.compile(
    r"^[a-zA-Z][\w+.-]*:"  # a scheme, such as mailto:
    r"|^[/~@]"  # an absolute path, a home folder or an alias
    r"|^www\.|^[\w-]+\.(?:com|org|io|dev|net|ai)(?:/|$)"  # a web address with no scheme
    r"|[{}<>\[\]$*|…^\\]|\.\.\."  # a variable, a pattern or an ellipsis
    r"|path/to|NNN|XXX|YYYY|(?:^|/)(?:your|my)[-_]"  # a placeholder in the path
    r"|^(?:link|url|path|file|filename|image|foo|bar)(?:\.\w+)?$"  # a placeholder as the whole path
)
_TEMPLATE_SKILL = r"_?(?:skill[-_])?template(?:[-_]skill)?"
"""The folder of a skill that is there to be copied. Its links are to files that the copy will have."""


class _DeadLink(Struct, frozen=True):
    target: str
    """The path that does not exist."""
    finding: Finding


def check(project: Project) -> Iterable[Finding]:
    dead_links: list[_DeadLink] = []
    for skill, file, path in project.graph.pages:
        if _is_exempt(file, path):
            continue
        try:
            markdown = project.snapshot.markdown(path)
            require_parsable(markdown.text, path)
        except SkillvowError:
            continue  # checks/unreadable.py reports it
        dead_links += _PageLinks(project.catalog, skill, file, path).dead_links(markdown)
    # A target that git ignores is probably generated, so it is right that it is absent.
    ignored = project.snapshot.ignored(link.target for link in dead_links)
    return [link.finding for link in dead_links if link.target not in ignored]


def _is_exempt(file: SkillFile, path: str) -> bool:
    """A template links to files that do not exist yet, and a changelog to files that no longer do."""
    if not file.hosts and re.fullmatch(_TEMPLATE_SKILL, paths.name(file.folder)):
        return True
    return is_template(path, file.folder) or paths.name(path).upper().startswith("CHANGELOG")


class _PageLinks:
    """The links of one Markdown file, `path`, which belongs with the SKILL.md `file`."""

    def __init__(self, catalog: Catalog, skill: Skill, file: SkillFile, path: str) -> None:
        self.catalog = catalog
        self.snapshot = catalog.snapshot
        self.skill = skill
        self.file = file
        self.path = path
        self.start_folders = _start_folders(skill, file, path)

    def dead_links(self, markdown: Markdown) -> Iterator[_DeadLink]:
        # Parsing Markdown is slow, so first look for text that could be a link to a missing file.
        possible_links = (match[1].strip("<>") for match in _POSSIBLE_LINK.finditer(markdown.text))
        if not any(self._missing_target(link) for link in possible_links):
            return
        first_line = markdown.line(self.file.frontmatter.body) if self.path == self.file.path else 1
        for link, line in markdown.links():
            if line >= first_line and (target := self._missing_target(link)):
                yield _DeadLink(target, self._finding(link, line, target))

    def _missing_target(self, link: str) -> str | None:
        """The path that a link names, if it is meant as a file and there is none."""
        written = _file_part(link)
        expanded = expand(self.catalog, written, self.path)
        if expanded is not None:
            after_variable = written.partition("/")[2]
            if _NOT_A_FILE.search(after_variable) or self.snapshot.exists(expanded):
                return None
            return expanded
        if not _looks_like_a_file(written):
            return None
        candidates = [paths.join(folder, written) for folder in self.start_folders]
        target = candidates[0]
        if self._is_page_elsewhere(written, target) or paths.escapes(target):
            return None
        if any(self.snapshot.exists(candidate) for candidate in candidates):
            return None
        return target

    def _is_page_elsewhere(self, written: str, target: str) -> bool:
        """`wiki/some-page` has no ending. With no `wiki` folder either, it is more likely a web page than a file."""
        has_no_ending = not written.endswith("/") and "." not in paths.name(written)
        return has_no_ending and not self.snapshot.exists(paths.parent(target))

    def _finding(self, link: str, line: int, target: str) -> Finding:
        if root := self._root_that_resolves(link):
            code = "link-unresolved"
            message = f"the link to {link} works only from the {root}"
        elif paths.within(target, self.file.folder):
            code = "link-broken"
            message = f"links to {link}, which does not exist{self._hint(target)}"
        else:
            code = "link-unresolved"
            message = f"links to {link}, which does not exist"
        return finding(code, self.path, line, message, skill=self.skill.id, subject=link)

    def _root_that_resolves(self, link: str) -> str | None:
        written = _file_part(link)
        if self.snapshot.exists(paths.join(self.file.folder, written)):
            return "skill's root"
        if self.snapshot.exists(paths.join("", written)):
            return "repository's root"
        return None

    def _hint(self, target: str) -> str:
        """Suggest the skill's file with the target's name, if there is exactly one."""
        folder = self.file.folder
        name = paths.name(target).lower()
        same_name = [path for path in self.snapshot.under(folder) if paths.name(path).lower() == name]
        if len(same_name) != 1 or same_name[0] == self.path:
            return ""
        return f"; did you mean {same_name[0].removeprefix(folder).lstrip('/')}?"


def _start_folders(skill: Skill, file: SkillFile, path: str) -> list[str]:
    """Where a relative link in `path` may start: beside the file, and beside its original or a symlink to it."""
    folders = [paths.parent(path)]
    subfolder = paths.parent(path)[len(file.folder) :]
    for copy in skill.copies:
        is_symlinked = copy.file != copy.path
        is_original = file.advisory and copy.file == skill.source
        if is_symlinked or is_original:
            folders.append(paths.parent(copy.path) + subfolder)
    return folders


def _looks_like_a_file(written: str) -> bool:
    has_folder_or_ending = "/" in written or re.search(r"\w\.[A-Za-z]\w{0,7}$", written)
    return bool(has_folder_or_ending) and not _NOT_A_FILE.search(written)


def _file_part(link: str) -> str:
    """The path in a link, without its fragment, query or line numbers.

    >>> _file_part("my%20notes.md:10-12#top")
    'my notes.md'
    """
    written = link.partition("#")[0].partition("?")[0]
    written = re.sub(r":\d+(?:-\d+)?$", "", written)
    if "%" in written:
        from urllib.parse import unquote

        return unquote(written)
    return written
