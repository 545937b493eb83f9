"""One site's rules for citations, from its schema and `[citations]`. Nothing about any one site is built in."""

from enum import StrEnum
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

from msgspec import Struct

from skillvow.core import globs
from skillvow.core.config import CitationsConfig
from skillvow.core.documents import mapping, strings


class IntentKind(StrEnum):
    HEALTH = "health"
    IDENTITY = "identity"
    COMMERCE = "commerce"
    OTHER = "other"


_DEFAULT_INTENTS = {
    IntentKind.HEALTH: ("medical_question", "experience_field", "research_topic", "find_center"),
    IntentKind.IDENTITY: ("clarify_entity",),
    IntentKind.COMMERCE: ("shop_product",),
    IntentKind.OTHER: ("explore_show", "find_guest", "become_a_guest", "contact", "other"),
}


class CitationPolicy(Struct, frozen=True, kw_only=True):
    wrapper_key: str | None
    """The key that the handoff's fields are under, if they are not at the root."""
    site: str | None
    """A host, with its port if that is not 443."""
    paths: tuple[str, ...]
    """Globs for the paths that may be cited. With none, every path may be."""
    floor: list[str]
    """The claims that are always forbidden."""
    tiers: list[str]
    """The provenance tiers, best first."""
    configured_intents: dict[IntentKind, tuple[str, ...]]
    """Each of these lists replaces the default list of its kind."""

    def kind_of(self, intent: str) -> IntentKind | None:
        """An intent that no list names is of unknown kind, unless the config has lists of its own."""
        for kind, intents in self.configured_intents.items():
            if intent in intents:
                return kind
        for kind, intents in _DEFAULT_INTENTS.items():
            if kind not in self.configured_intents and intent in intents:
                return kind
        return IntentKind.OTHER if self.configured_intents else None

    def off_site_reason(self, url: str) -> str | None:
        """Why the URL is not one of the site's own pages, or None if it is."""
        parts = _parse_url(url)
        if parts is None or parts.scheme != "https":
            return "is not an https URL"
        if "@" in parts.netloc or _host(parts) != self.site:
            return f"is not on {self.site}"
        if not self._allows_path(unquote(parts.path).strip("/")):
            return "does not fit the site's slug grammar"
        return None

    def _allows_path(self, path: str) -> bool:
        if ".." in path.split("/"):
            return False
        return not self.paths or any(globs.matches(glob, path) for glob in self.paths)


def read_policy(schema: Any, config: CitationsConfig) -> CitationPolicy | None:
    """None unless the schema defines `claims_used`, at its root or under one wrapper key."""
    candidates: list[tuple[str | None, Any]] = [(None, schema), *_properties(schema).items()]
    for wrapper_key, subschema in candidates:
        properties = _properties(subschema)
        if "claims_used" not in properties:
            continue
        schema_floor = strings(mapping(properties.get("do_not_claim")).get("default"))
        schema_tiers = strings(mapping(properties.get("provenance_floor")).get("enum"))
        return CitationPolicy(
            wrapper_key=wrapper_key,
            site=_site_host(schema, config),
            paths=config.paths,
            floor=schema_floor if config.floor is None else list(config.floor),
            tiers=list(config.tiers) or schema_tiers,
            configured_intents=_configured_intents(config),
        )
    return None


def _properties(schema: Any) -> dict[str, Any]:
    return mapping(mapping(schema).get("properties"))


def _configured_intents(config: CitationsConfig) -> dict[IntentKind, tuple[str, ...]]:
    lists = {
        IntentKind.HEALTH: config.health,
        IntentKind.IDENTITY: config.identity,
        IntentKind.COMMERCE: config.commerce,
    }
    return {kind: intents for kind, intents in lists.items() if intents is not None}


def _site_host(schema: dict[str, Any], config: CitationsConfig) -> str | None:
    """The config's site, which is a URL or a bare host, or else the host of the schema's own URL."""
    if not config.site:
        url = str(schema.get("$id") or schema.get("id") or "")
    elif "://" in config.site:
        url = config.site
    else:
        url = f"https://{config.site}"
    parts = _parse_url(url)
    return _host(parts) if parts else None


def _parse_url(url: str) -> SplitResult | None:
    """None for a malformed URL, and for one that a browser may read differently, as it does a backslash."""
    if not url.isprintable() or "\\" in url:
        return None
    try:
        parts = urlsplit(url)
        has_address = bool(parts.hostname) and parts.port != 0  # `port` raises if it is no port number
    except ValueError:
        return None
    return parts if has_address else None


def _host(parts: SplitResult) -> str:
    host = (parts.hostname or "").removesuffix(".").removeprefix("www.")
    return host if parts.port in (None, 443) else f"{host}:{parts.port}"
