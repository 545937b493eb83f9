"""A Markdown text's headings, and the anchors that GitHub gives it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from skillvow.core.markdown import events, without_section_tags

_FRONTMATTER = r"(?s)\A---[ \t]*\r?\n.*?\n---[ \t]*(?=\r?\n|\Z)"
_HTML_HEADING = r"(?i)<h[1-6]\b[^<>]{0,500}>(.{1,500}?)</h[1-6]>"
_HTML_ID = r"""\s(?:id|name|ID|NAME)\s*=\s*(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'<>]+))"""
_SECTION_TAG = r"(?m)^<([a-z_-]+)>$"
"""Some skills part their text with such tags in place of headings."""
_ATTRIBUTES_OF_A_TITLE = r"\{[^{}]*#[^{}]*\}.*|\{[^{}]*\}$"
"""An id in braces with all that follows it, or any braces at the end."""
_ATTRIBUTE_ID = r"\{(?::|/\*)? ?#([^\s{}*]+)"
"""`{#id}`, kramdown's `{: #id}` and MDX's `{/* #id */}`."""


class Heading(NamedTuple):
    line: int
    title: str
    """Without its markup."""
    level: int


def headings(text: str) -> Iterator[Heading]:
    body = re.sub(_FRONTMATTER, lambda match: "\n" * match[0].count("\n"), without_section_tags(text))
    data = body.encode()
    line = 1
    counted_to = 0
    words: list[str] | None = None
    is_in_image = False
    for event, span in events(body):
        if words is None and ("Start" not in event or "Heading" not in event["Start"]):
            continue
        if not isinstance(event, dict):
            continue
        if _has_tag(event.get("Start"), "Heading"):
            line += data.count(b"\n", counted_to, span["start"])
            counted_to = span["start"]
            words = []
        elif words is None:
            continue
        elif _has_tag(event.get("End"), "Heading"):
            yield Heading(line, "".join(words), int(event["End"]["Heading"][1]))
            words = None
        elif _has_tag(event.get("Start"), "Image") or event.get("End") == "Image":
            is_in_image = "Start" in event
        elif not is_in_image:
            words.append(event.get("Text") or event.get("Code") or "")


def _has_tag(element: object, tag: str) -> bool:
    return isinstance(element, dict) and tag in element


def slug(title: str) -> str:
    """The anchor of a heading on GitHub.

    >>> slug("2. Tips & tricks (new_api)"), slug("Größe")
    ('2-tips--tricks-new_api', 'größe')
    """
    if title.isascii():
        return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
    return "".join(filter(_stays_in_a_slug, title.lower())).replace(" ", "-")


def _stays_in_a_slug(character: str) -> bool:
    return character in " -_" or unicodedata.category(character)[0] in "LMN"


def anchors(text: str) -> set[str]:
    """Each fragment that leads somewhere in the text, in lower case.

    >>> sorted(anchors("## Rates {#cost} (new)"))
    ['cost', 'rates', 'rates-cost-new']
    """
    titles = [heading.title for heading in headings(text)]
    titles += [re.sub(r"<[^<>]*>", "", title) for title in re.findall(_HTML_HEADING, text)]
    found = set(_numbered(map(slug, titles)))
    with_extras = (title for title in titles if "{" in title or title != title.strip())
    found.update(slug(re.sub(_ATTRIBUTES_OF_A_TITLE, "", title).strip()) for title in with_extras)
    found.update(name.lower() for name in re.findall(_ATTRIBUTE_ID, text))
    found.update(re.findall(_SECTION_TAG, text))
    for tag in re.findall(r"<[A-Za-z][^<>]{1,1000}>", text):
        found.update("".join(spellings).lower() for spellings in re.findall(_HTML_ID, tag))
    return found


def _numbered(slugs: Iterable[str]) -> Iterator[str]:
    """The second `notes` is `notes-1`, and the third `notes-2`."""
    taken: set[str] = set()
    repeats: Counter[str] = Counter()
    for plain in slugs:
        unique = plain
        while unique in taken:
            repeats[plain] += 1
            unique = f"{plain}-{repeats[plain]}"
        taken.add(unique)
        yield unique
