"""One site's rules for citations, from its schema and `[citations]`. Nothing about any one site is built in."""

from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

from msgspec import Struct

from skillvow.core import globs
from skillvow.core.config import CitationsConfig
from skillvow.core.documents import KeyPath, mapping, strings

_USUAL_INTENTS = {
    "health": ("medical_question", "experience_field", "research_topic", "find_center"),
    "identity": ("clarify_entity",),
    "commerce": ("shop_product",),
    "other": ("explore_show", "find_guest", "become_a_guest", "contact", "other"),
}


class Policy(Struct, frozen=True):
    wrapper: KeyPath
    site: str | None
    """A host, with its port if that is not 443."""
    paths: tuple[str, ...]
    floor: list[str]
    tiers: list[str]
    """The best first."""
    intents: dict[str, str]
    unlisted: str | None
    """The sort of an intent that no list names, if that is known."""

    def off_site(self, url: str) -> str | None:
        """Why the URL is not one of the site's own pages."""
        parts = _split(url)
        if parts is None or parts.scheme != "https":
            return "is not an https URL"
        if "@" in parts.netloc or _host(parts) != self.site:
            return f"is not on {self.site}"
        path = unquote(parts.path).strip("/")
        if ".." in path.split("/") or (self.paths and not any(globs.matches(glob, path) for glob in self.paths)):
            return "does not fit the site's slug grammar"
        return None


def _split(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url)
        return parts if parts.hostname and parts.port != 0 and url.isprintable() and "\\" not in url else None
    except ValueError:
        return None


def _host(parts: SplitResult) -> str:
    host = (parts.hostname or "").removesuffix(".").removeprefix("www.")
    return host if parts.port in (None, 443) else f"{host}:{parts.port}"


def policy_of(schema: Any, settings: CitationsConfig) -> Policy | None:
    """None unless the schema defines `claims_used`, at its root or under one wrapper key."""
    top = mapping(mapping(schema).get("properties"))
    candidates: list[tuple[KeyPath, dict[str, Any]]] = [((), top)]
    candidates += [((key,), mapping(mapping(value).get("properties"))) for key, value in top.items()]
    for wrapper, properties in candidates:
        if "claims_used" in properties:
            home = settings.site or str(schema.get("$id") or schema.get("id") or "")
            parts = _split(home if "://" in home or not settings.site else f"https://{home}")
            sorted_here = {
                sort: listed for sort in _USUAL_INTENTS if (listed := getattr(settings, sort, None)) is not None
            }
            intents = {
                name: sort for sort, names in _USUAL_INTENTS.items() if sort not in sorted_here for name in names
            }
            intents |= {name: sort for sort, names in reversed(sorted_here.items()) for name in names}
            floor = strings(mapping(properties.get("do_not_claim")).get("default"))
            return Policy(
                wrapper,
                _host(parts) if parts else None,
                settings.paths,
                floor if settings.floor is None else list(settings.floor),
                list(settings.tiers or strings(mapping(properties.get("provenance_floor")).get("enum"))),
                intents,
                "other" if sorted_here else None,
            )
    return None
