"""The Markdown files whose links are checked, and where a link in one leads."""

import re
from collections.abc import Iterator

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.markdown import Markdown, require_parsable
from skillvow.references.page_index import PageIndex
from skillvow.references.paths import expand, is_log, is_set_aside, is_template, is_template_skill
from skillvow.skills.catalog import Catalog
from skillvow.skills.frontmatter import read_frontmatter
from skillvow.skills.model import Skill, SkillFile

_NOT_A_FILE = re.compile(
    r"^[a-zA-Z][\w+.-]*:"  # a scheme, such as mailto:
    r"|^[/~@]"  # an absolute path or a route of a site, a home folder or an alias
    r"|^www\.|^[\w.-]+\.(?:com|org|io|dev|net|ai|gov|edu)(?:/|$)"  # a web address with no scheme
    r"|[{}<>\[\]$*|…^\\\"'`=]|\.\.\.|%s\b"  # a variable, a pattern, quoting or an ellipsis
    r"|path/to|relative/path|NN|XX|YYY|[A-Z]-(?:ID|NAME|SLUG)\b|__[A-Z_]+__|(?:^|/)(?i:your|my|some)[-_]"  # a placeholder in the path
    r"|^(?:\./)?(?i:link|url|path|file|filename|image|foo|bar|baz)(?:\.\w+)?$"  # a placeholder as the whole path
    r"|(?:^|/)(?:(?:skill|file|page|topic|feature|project|tool)[-_](?:name|slug)|other-skill)(?:[-./]|$)"
)


class LinkingPage(Struct, frozen=True, kw_only=True):
    """A skill's Markdown file, an agent or a command."""

    path: str
    markdown: Markdown
    start_folders: list[str]
    """Where a relative link may start, the likeliest first."""
    skill_id: str | None = None
    skill_folder: str | None = None

    def links(self) -> Iterator[tuple[str, int]]:
        """The target and line of each link below the frontmatter."""
        first_line = self.markdown.line(read_frontmatter(self.markdown.text, self.path).body)
        return ((link, line) for link, line in self.markdown.links() if line >= first_line)


def is_in_use(catalog: Catalog, page: LinkingPage) -> bool:
    """Whether a host loads the page, or its skill's SKILL.md names it. Any other page may be copied material."""
    if page.skill_folder is None or page.path in catalog.by_path:
        return True
    entry = parsable_markdown(catalog, paths.join(page.skill_folder, "SKILL.md"))
    return entry is None or paths.name(page.path) in entry.text


def linking_pages(index: PageIndex) -> Iterator[LinkingPage]:
    catalog = index.catalog
    seen = set()
    for skill, file, path in index.pages:
        seen.add(path)
        if not _is_exempt(file, path) and (markdown := parsable_markdown(catalog, path)):
            folders = _start_folders(skill, file, path)
            yield LinkingPage(
                path=path, markdown=markdown, start_folders=folders, skill_id=skill.id, skill_folder=file.folder
            )
    for path, kind in index.surfaces.items():
        if kind not in ("agent", "command") or not path.endswith(".md") or path in seen:
            continue
        above_its_folder = paths.parent(paths.parent(path))
        if not is_template(path, above_its_folder) and (markdown := parsable_markdown(catalog, path)):
            # An agent is given the text and not its place, so a path may start at the project's or plugin's root.
            yield LinkingPage(path=path, markdown=markdown, start_folders=list(paths.ancestors(path)))


def parsable_markdown(catalog: Catalog, path: str) -> Markdown | None:
    try:
        markdown = catalog.snapshot.markdown(path)
        require_parsable(markdown.text, path)
    except SkillvowError:
        return None  # checks/unreadable.py reports it
    return markdown


def _is_exempt(file: SkillFile, path: str) -> bool:
    """A template links to files that do not exist yet, and a changelog or an archive to files that no longer do."""
    if is_template_skill(file):
        return True
    return is_template(path, file.folder) or is_log(path) or is_set_aside(path, file.folder)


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


def targets(catalog: Catalog, page: LinkingPage, written: str) -> list[str]:
    """The repository paths that the file part of a link may mean, the likeliest first. Empty if it means no file."""
    expanded = expand(catalog, written, page.path)
    if expanded is not None:
        after_variable = written.partition("/")[2]
        return [] if _NOT_A_FILE.search(after_variable) else [expanded]
    has_folder_or_ending = "/" in written or re.search(r"\w\.[A-Za-z]\w{0,7}$", written)
    if not has_folder_or_ending or _NOT_A_FILE.search(written):
        return []
    climbs_from_its_own_folder = page.skill_folder is None and written.startswith("../")
    starts = page.start_folders[:1] if climbs_from_its_own_folder else page.start_folders
    return [paths.join(folder, written) for folder in starts]


def file_part(link: str) -> str:
    """The path in a link, without its fragment, query or line numbers.

    >>> file_part("my%20notes.md:10-12#top")
    'my notes.md'
    """
    written = link.partition("#")[0].partition("?")[0]
    if ":" in written:
        written = re.sub(r":L?\d+(?:[-:]L?\d+)?$", "", written)
    return _unquoted(written)


def fragment(link: str) -> str:
    return _unquoted(link.partition("#")[2])


def _unquoted(text: str) -> str:
    if "%" not in text:
        return text
    from urllib.parse import unquote

    return unquote(text)
