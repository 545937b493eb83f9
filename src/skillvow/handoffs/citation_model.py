"""The citation handoff: the claims that an agent will make to a visitor, each with the page that supports it."""

from typing import Any

from msgspec import Struct

from skillvow.core.documents import KeyPath, as_list, mapping, strings


class Answer(Struct, frozen=True):
    """What the visitor will be told."""

    text: str
    path: str


class Claim(Struct, frozen=True):
    index: int
    text: str
    source: str
    confidence: Any

    @property
    def text_key(self) -> KeyPath:
        return ("claims_used", self.index, "claim")

    @property
    def source_key(self) -> KeyPath:
        return ("claims_used", self.index, "canonical_source")


class CitationHandoff(Struct, frozen=True, kw_only=True):
    intent: str
    route_url: Any
    claims: list[Claim]
    do_not_claim: list[str]
    boundary_acknowledged: bool
    provenance_floor: Any


def read_citation_handoff(data: Any, wrapper_key: str | None) -> CitationHandoff:
    """Accepts any data. A value of the wrong type is the schema's to report, and the other rules still run."""
    fields = mapping(data)
    if wrapper_key is not None:
        fields = mapping(fields.get(wrapper_key))
    claims = [_read_claim(index, mapping(item)) for index, item in enumerate(as_list(fields.get("claims_used")))]
    return CitationHandoff(
        intent=str(fields.get("primary_intent")),
        route_url=mapping(fields.get("recommended_route")).get("surface"),
        claims=claims,
        do_not_claim=strings(fields.get("do_not_claim")),
        boundary_acknowledged=fields.get("boundary_acknowledged") is True,
        provenance_floor=fields.get("provenance_floor"),
    )


def _read_claim(index: int, item: dict[str, Any]) -> Claim:
    return Claim(
        index=index,
        text="".join(strings(item.get("claim"))),
        source="".join(strings(item.get("canonical_source"))),
        confidence=item.get("confidence"),
    )
