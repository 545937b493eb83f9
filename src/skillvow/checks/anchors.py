"""Links to a `#heading` that their target does not have."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from skillvow.core import paths
from skillvow.core.findings import Cause, Finding, finding
from skillvow.core.headings import anchors, slug
from skillvow.core.text import nearest
from skillvow.project import Project
from skillvow.references.link_wording import Samples, is_generated, is_scraped
from skillvow.references.links import (
    LinkingPage,
    file_part,
    fragment,
    is_in_use,
    linking_pages,
    parsable_markdown,
    targets,
)
from skillvow.skills.catalog import Catalog

_NOT_A_HEADING = re.compile(
    r"^(?:top|readme)?$"  # the top of the page
    r"|^l?\d+(?:c\d+)?(?:-l?\d+(?:c\d+)?)?$"  # lines, or the number of an issue
    r"|^fn(?:ref)?[-:]"  # a footnote
    r"|[{}<>\[\]$*|…/=]|\.\.\.|:~:"  # a variable, a route or a text fragment
    r"|^(?:anchor|link|section|heading|fragment|id)(?:-(?:name|id|link))?$"  # a placeholder
    r"|^(?:tool|file):"  # Copilot's references
)
_INCLUDE = r"\{%-? *include|--8<--|\[!INCLUDE|<!-- *@include"
_EMOJI_SELECTOR = "\ufe0f"
"""GitHub drops an emoji from a slug and keeps this invisible part of it, which nobody types."""
_MANY_MISSING = 10
_CLOSE_ENOUGH = 0.75
_MIN_OF_A_CHAPTER = 3
"""A page with this many links to its neighbours' anchors is a chapter of a document that was cut up."""


def check(project: Project) -> Iterator[Finding]:
    index = _AnchorIndex(project.catalog)
    for page in linking_pages(project.page_index):
        yield from _missing_anchors(index, page)


class _AnchorIndex:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._by_path: dict[str, set[str] | None] = {}

    def target_that_lacks(self, link: str, page: LinkingPage) -> str | None:
        """The Markdown file that the link leads to, if that lacks the link's anchor."""
        anchor = _anchor(link)
        if _NOT_A_HEADING.search(anchor):
            return None
        target = self._target(file_part(link), page)
        if target is None or not target.endswith(".md"):
            return None
        known = self.anchors_of(target)
        if known is None or anchor in known or anchor.removeprefix("user-content-") in known:
            return None
        return target

    def has_a_near_heading(self, link: str, page: LinkingPage) -> bool:
        target = self._target(file_part(link), page)
        known = (self.anchors_of(target) if target else None) or set()
        return bool(_spelled_otherwise(_anchor(link), known) or nearest(_anchor(link), known, _CLOSE_ENOUGH))

    def page_beside_with(self, link: str, page: LinkingPage) -> str | None:
        """The one other page in a supporting page's folder that has the anchor of a link such as `#rates`."""
        if not link.startswith("#") or page.skill_folder is None or paths.name(page.path) == "SKILL.md":
            return None
        folder = paths.parent(page.path)
        beside = (path for path in self.catalog.snapshot.under(folder) if paths.parent(path) == folder)
        having = [path for path in beside if path.endswith(".md") and _anchor(link) in (self.anchors_of(path) or ())]
        return having[0] if len(having) == 1 else None

    def _target(self, written: str, page: LinkingPage) -> str | None:
        if not written:
            return page.path
        return next(filter(self.catalog.snapshot.is_file, targets(self.catalog, page, written)), None)

    def anchors_of(self, path: str) -> set[str] | None:
        """None for a file that cannot be read."""
        if path not in self._by_path:
            self._by_path[path] = None
            if markdown := parsable_markdown(self.catalog, path):
                self._by_path[path] = {anchor.replace(_EMOJI_SELECTOR, "") for anchor in anchors(markdown.text)}
        return self._by_path[path]

    def has_unseen_anchors(self, path: str) -> bool:
        """Whether a site's generator may give the file other anchors than GitHub does."""
        markdown = self.catalog.snapshot.markdown(path)
        if re.search(_INCLUDE, markdown.text):
            return True
        return paths.name(path) != "SKILL.md" and (is_scraped(markdown) or is_generated(markdown))


def _anchor(link: str) -> str:
    return fragment(link).lower().replace(_EMOJI_SELECTOR, "")


def _missing_anchors(index: _AnchorIndex, page: LinkingPage) -> list[Finding]:
    if not any(index.target_that_lacks(link, page) for link in page.markdown.possible_links if "#" in link):
        return []
    if index.has_unseen_anchors(page.path):
        return []
    samples = Samples(page.markdown)
    links = [(link, line) for link, line in page.links() if "#" in link]
    findings = []
    for link, line in links:
        target = index.target_that_lacks(link, page)
        if target and not index.has_unseen_anchors(target) and not samples.holds(link, line):
            findings.append(_finding(index, page, link, line, target))
    own_anchors = {link for link, _ in links if link.startswith("#")}
    if _is_converted_page(own_anchors, own_anchors & {each.subject for each in findings}):
        return []
    findings = [replace(each, level="note") if _names_a_symbol(index, page, each) else each for each in findings]
    if sum(bool(index.page_beside_with(each.subject, page)) for each in findings) >= _MIN_OF_A_CHAPTER:
        return [replace(each, level="note") for each in findings]
    local_links = [link for link, _ in links if "://" not in link]
    if is_in_use(index.catalog, page) or 2 * len(findings) < len(local_links):
        return findings
    # Nothing shows that this page's anchors ever worked here, unless a heading is nearly the one that is linked.
    return [each if index.has_a_near_heading(each.subject, page) else replace(each, level="note") for each in findings]


def _names_a_symbol(index: _AnchorIndex, page: LinkingPage, found: Finding) -> bool:
    """Whether the anchor is one that only a generator of API pages gives, such as `#post.Letter.send`."""
    anchor = _anchor(found.subject)
    if not re.fullmatch(r"\w+(?:\.\w+)+", anchor):
        return False
    names_its_page = f"{anchor}.md" in found.subject.lower()
    return anchor.count(".") > 1 or names_its_page or not index.has_a_near_heading(found.subject, page)


def _is_converted_page(anchors_linked: set[str], missing: set[str]) -> bool:
    """A page that lacks most of its own many anchors was converted from HTML, and lost its ids."""
    return len(missing) >= _MANY_MISSING and 2 * len(missing) > len(anchors_linked)


def _finding(index: _AnchorIndex, page: LinkingPage, link: str, line: int, target: str) -> Finding:
    anchor = _anchor(link)
    known = index.anchors_of(target) or set()
    place = "this file" if target == page.path else paths.name(target)
    if place == paths.name(page.path):
        place = f"that {place}"
    readable = f"{link.partition('#')[0]}#{fragment(link)}"
    message = f"links to {readable}, but {place} has no such heading"
    markdown = index.catalog.snapshot.markdown(target)
    as_typed = [each for each in re.finditer(r"(?m)^#{2,6} (.*)", markdown.text) if slug(each[1]) == anchor]
    if any(markdown.region(each.start()) == "block" for each in as_typed):
        message = f"links to {readable}, but in {place} that heading is inside a code block, or after a fence that is left open"
        meant = None
        cause = Cause("missing-anchor", f"{target}#{anchor}")
    elif meant := _spelled_otherwise(anchor, known):
        cause = Cause("anchor-spelling", target)
    elif beside := index.page_beside_with(link, page):
        message += f"; {paths.name(beside)} has it"
        cause = Cause("missing-anchor", f"{target}#{anchor}")
    else:
        meant = _by_its_text(page.markdown.line_text(line), link, known) or nearest(anchor, known, _CLOSE_ENOUGH)
        cause = Cause("missing-anchor", f"{target}#{anchor}")
    if meant:
        message += f"; did you mean #{meant}?"
    return finding("anchor-missing", page.path, line, message, skill=page.skill_id, subject=link, cause=cause)


def _by_its_text(line: str, link: str, known: set[str]) -> str | None:
    """The anchor of the heading that the link's text spells out."""
    text = line.partition(f"]({link}")[0].rpartition("[")[2]
    return slug(text) if slug(text) in known else None


def _spelled_otherwise(anchor: str, known: set[str]) -> str | None:
    """The one anchor that differs only in its hyphens, or else that has this one as its first words."""
    same_letters = [each for each in known if each.replace("-", "") == anchor.replace("-", "")]
    first_words = f"{anchor}-" if anchor.isascii() else anchor  # Chinese and Japanese have no spaces
    matches = same_letters or [each for each in known if each.startswith(first_words)]
    return matches[0] if len(matches) == 1 else None
