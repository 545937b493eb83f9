"""What a visitor sees on a page, and what its JSON-LD says."""

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from skillvow.core.documents import as_list, mapping, members, strings

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

_HIDDEN_ELEMENTS = (
    "head, script, style, template, noscript, [hidden], [style*='display:none'], [style*='display: none']"
)
_BLOCK_ELEMENTS = "p, div, li, h1, h2, h3, h4, h5, h6, td, th, br, blockquote, section, dt, dd, figcaption"


class WebPage(Struct, frozen=True):
    text: str
    anchors: frozenset[str]
    scholarly: bool
    """Whether its JSON-LD has a ScholarlyArticle node."""
    tiers: tuple[str, ...]
    """The `additionalProperty` values of those nodes."""


def read_page(source: str, *, markdown: bool = False) -> WebPage:
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(_markdown_to_html(source) if markdown else source)
    anchors = _explicit_anchors(tree)
    if markdown:
        anchors |= _heading_anchors(tree)
    articles: list[dict[str, Any]] = []
    for script in tree.css("script[type='application/ld+json']"):
        articles.extend(_scholarly_articles(script.text()))
    return WebPage(
        text=_visible_text(tree),
        anchors=frozenset(anchors),
        scholarly=bool(articles),
        tiers=tuple(_tiers(articles)),
    )


def _markdown_to_html(source: str) -> str:
    import pyromark

    options = pyromark.Options
    flags = options.ENABLE_TABLES | options.ENABLE_HEADING_ATTRIBUTES | options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    return pyromark.html(source, options=flags)


def _explicit_anchors(tree: "LexborHTMLParser") -> set[str]:
    return {node.attributes.get("id") or node.attributes.get("name") or "" for node in tree.css("[id], a[name]")}


def _heading_anchors(tree: "LexborHTMLParser") -> set[str]:
    """The anchors that a site generator gives to headings: "Late fees" becomes `late-fees`."""
    titles = [node.text().strip().lower() for node in tree.css("h1, h2, h3, h4, h5, h6")]
    return {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles}


def _visible_text(tree: "LexborHTMLParser") -> str:
    """This removes the hidden elements from the tree, so read everything else first."""
    for node in reversed(tree.css(_HIDDEN_ELEMENTS)):  # children before their parents
        node.decompose()
    for node in tree.css(_BLOCK_ELEMENTS):
        node.insert_after("\n\n")
    return tree.root.text() if tree.root else ""


def _scholarly_articles(json_ld: str) -> Iterator[dict[str, Any]]:
    """The ScholarlyArticle nodes at any depth. Malformed JSON has none."""
    try:
        stack = [json.loads(json_ld)]
    except (ValueError, RecursionError):
        return
    while stack:
        value = stack.pop()
        types = strings(mapping(value).get("@type"))
        if any(name.endswith("ScholarlyArticle") for name in types):
            yield value
        stack.extend(child for _, child in members(value))


def _tiers(articles: list[dict[str, Any]]) -> Iterator[str]:
    """A property is written as `{"value": "preprint"}` or as the bare string."""
    for article in articles:
        for item in as_list(article.get("additionalProperty")):
            value = mapping(item).get("value", item)
            if isinstance(value, str):
                yield value
