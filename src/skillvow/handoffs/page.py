"""What a visitor sees on a page, and what its JSON-LD says."""

import json
import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from skillvow.core.documents import as_list, mapping, members, strings

_UNSEEN = "head, script, style, template, noscript, [hidden], [style*='display:none'], [style*='display: none']"
_BLOCKS = "p, div, li, h1, h2, h3, h4, h5, h6, td, th, br, blockquote, section, dt, dd, figcaption"


class WebPage(Struct, frozen=True):
    text: str
    anchors: frozenset[str]
    scholarly: bool
    tiers: tuple[str, ...]
    """The `additionalProperty` values of its ScholarlyArticle nodes."""


def read_page(source: str, *, markdown: bool = False) -> WebPage:
    from selectolax.lexbor import LexborHTMLParser

    if markdown:
        import pyromark

        options = pyromark.Options
        flags = options.ENABLE_TABLES | options.ENABLE_HEADING_ATTRIBUTES | options.ENABLE_YAML_STYLE_METADATA_BLOCKS
        source = pyromark.html(source, options=flags)
    tree = LexborHTMLParser(source)
    anchors = {node.attributes.get("id") or node.attributes.get("name") or "" for node in tree.css("[id], a[name]")}
    if markdown:
        titles = (node.text().strip().lower() for node in tree.css("h1, h2, h3, h4, h5, h6"))
        anchors |= {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles}
    articles = [
        article for node in tree.css("script[type='application/ld+json']") for article in _articles(node.text())
    ]
    values = (
        mapping(item).get("value", item) for article in articles for item in as_list(article.get("additionalProperty"))
    )
    tiers = tuple(value for value in values if isinstance(value, str))
    for node in reversed(tree.css(_UNSEEN)):
        node.decompose()
    for node in tree.css(_BLOCKS):
        node.insert_after("\n\n")
    return WebPage(tree.root.text() if tree.root else "", frozenset(anchors), bool(articles), tiers)


def _articles(text: str) -> Iterator[dict[str, Any]]:
    try:
        todo = [json.loads(text)]
    except (ValueError, RecursionError):
        return
    while todo:
        value = todo.pop()
        if any(kind.endswith("ScholarlyArticle") for kind in strings(mapping(value).get("@type"))):
            yield value
        todo += (item for _, item in members(value))
