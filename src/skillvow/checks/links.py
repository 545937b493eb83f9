"""Links in a skill's Markdown files that lead nowhere."""

import re
from collections.abc import Iterator

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.markdown import Markdown
from skillvow.references.paths import expand, is_template
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill, SkillFile

_CANDIDATE = re.compile(r"\](?:\(|:[ \t])\s*(?!https?:|#)(<[^>\n]{1,500}>|[^\s)]{1,500})")
_NOT_A_FILE = re.compile(
    r"^[a-zA-Z][\w+.-]*:|^[/~@]|^www\.|^[\w-]+\.(?:com|org|io|dev|net|ai)(?:/|$)|[{}<>\[\]$*|…^\\]|\.\.\.|path/to|"
    r"NNN|XXX|YYYY|(?:^|/)(?:your|my)[-_]|^(?:link|url|path|file|filename|image|foo|bar)(?:\.\w+)?$"
)
_BLANK_SKILL = r"_?(?:skill[-_])?template(?:[-_]skill)?"
"""The folder of a skill that is there to be copied. Its links are to files that the copy will have."""


def broken_links(catalog: Catalog, pages: list[tuple[Skill, SkillFile, str]]) -> Iterator[Finding]:
    found: list[tuple[Finding, str]] = []
    for skill, file, path in pages:
        try:
            markdown = catalog.snapshot.markdown(path)
        except SkillvowError:
            continue  # the reference scan reports it
        is_blank = not file.hosts and re.fullmatch(_BLANK_SKILL, paths.name(file.folder))
        if not (is_blank or is_template(path, file.folder) or paths.name(path).upper().startswith("CHANGELOG")):
            found += _PageLinks(catalog, skill, file, path).faults(markdown)
    generated = catalog.snapshot.ignored(target for _, target in found)
    return (fault for fault, target in found if target not in generated)


class _PageLinks:
    def __init__(self, catalog: Catalog, skill: Skill, file: SkillFile, path: str) -> None:
        self.catalog, self.skill, self.file, self.path = catalog, skill, file, path
        self.exists = catalog.snapshot.exists
        self.folders = [paths.parent(path)]
        """Where a relative link may start: beside the file, and beside its original or a symlink to it."""
        for copy in skill.copies:
            if copy.file != copy.path or (file.advisory and copy.file == skill.source):
                self.folders.append(paths.parent(copy.path) + paths.parent(path)[len(file.folder) :])

    def faults(self, markdown: Markdown) -> Iterator[tuple[Finding, str]]:
        # Parsing is the slow part, so it waits for something that looks like a link to a missing file.
        if not any(self.missing(match[1].strip("<>")) for match in _CANDIDATE.finditer(markdown.text)):
            return
        first = markdown.line(self.file.frontmatter.body) if self.path == self.file.path else 1
        for link, line in markdown.links():
            if line >= first and (target := self.missing(link)):
                code, message = self.fault(link, target)
                yield finding(code, self.path, line, message, skill=self.skill.id, subject=link), target

    def missing(self, link: str) -> str | None:
        """The path that a link names, if it is meant as a file and there is none."""
        written = _file_part(link)
        if (expanded := expand(self.catalog, written, self.path)) is not None:
            placeholder = _NOT_A_FILE.search(written.partition("/")[2])
            return None if placeholder or self.exists(expanded) else expanded
        if not ("/" in written or re.search(r"\w\.[A-Za-z]\w{0,7}$", written)) or _NOT_A_FILE.search(written):
            return None
        targets = [paths.join(folder, written) for folder in self.folders]
        if not written.endswith("/") and "." not in paths.name(written) and not self.exists(paths.parent(targets[0])):
            return None  # `wiki/some-page`: no ending and no such folder, so more likely a page elsewhere
        return None if any(map(self.exists, targets)) or paths.escapes(targets[0]) else targets[0]

    def fault(self, link: str, target: str) -> tuple[str, str]:
        written, folder = _file_part(link), self.file.folder
        for start, place in ((folder, "skill's root"), ("", "repository's root")):
            if self.exists(paths.join(start, written)):
                return "link-unresolved", f"the link to {link} works only from the {place}"
        if not paths.within(target, folder):
            return "link-unresolved", f"links to {link}, which does not exist"
        name = paths.name(target).lower()
        moved = [path for path in self.catalog.snapshot.under(folder) if paths.name(path).lower() == name]
        hint = (
            f"; did you mean {moved[0][len(folder) :].lstrip('/')}?"
            if len(moved) == 1 and moved[0] != self.path
            else ""
        )
        return "link-broken", f"links to {link}, which does not exist{hint}"


def _file_part(link: str) -> str:
    written = re.sub(r":\d+(?:-\d+)?$", "", link.partition("#")[0].partition("?")[0])
    if "%" in written:
        from urllib.parse import unquote

        return unquote(written)
    return written
