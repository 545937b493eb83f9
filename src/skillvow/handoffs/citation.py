"""The rules of a citation handoff."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urldefrag

from msgspec import Struct

from skillvow.core.documents import Document, KeyPath, as_list, mapping, strings
from skillvow.core.english import sentences, squeezed
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.text import join_some, one_line
from skillvow.core.verdict import Unchecked
from skillvow.handoffs import assertions
from skillvow.handoffs.meanings import ClaimModels
from skillvow.handoffs.page import WebPage
from skillvow.handoffs.policy import Policy
from skillvow.handoffs.reading import at
from skillvow.handoffs.sites import CitedSite

Remarks = Iterator[Finding | Unchecked]
_NO_ANSWER = "it needs --answer"


class Answer(Struct, frozen=True):
    text: str
    path: str


class Claim(Struct, frozen=True):
    where: KeyPath
    text: str
    source: str
    confidence: Any


class CitationChecker:
    def __init__(
        self,
        document: Document,
        policy: Policy,
        site: CitedSite | None,
        answer: Answer | None,
        meanings: ClaimModels | None,
        fix: str,
    ) -> None:
        self.document, self.policy, self.site = document, policy, site
        self.answer, self.meanings, self.fix = answer, meanings, fix
        self.data = mapping(mapping(document.data).get(str(policy.wrapper[0])) if policy.wrapper else document.data)
        self.said = sentences(answer.text) if answer else []
        self.claims = [
            Claim(
                ("claims_used", index),
                "".join(strings(item.get("claim"))),
                "".join(strings(item.get("canonical_source"))),
                item.get("confidence"),
            )
            for index, item in enumerate(map(mapping, as_list(self.data.get("claims_used"))))
        ]
        self._pages: dict[str, WebPage | SkillvowError | None] = {}

    def remarks(self) -> Remarks:
        route = mapping(self.data.get("recommended_route")).get("surface")
        urls: list[tuple[KeyPath, Any]] = [(("recommended_route", "surface"), route)]
        urls += [((*claim.where, "canonical_source"), claim.source) for claim in self.claims]
        for where, url in urls:
            if self.policy.site is None:
                yield Unchecked("off-site", "the schema's $id names no host, and [citations] no site")
            elif url and isinstance(url, str) and (why := self.policy.off_site(url)):
                yield self.at("off-site", where, f"{url} {why}")
        yield from self.intent()
        yield from self.forbidden()
        for claim in self.claims:
            if claim.source and not (self.policy.site and self.policy.off_site(claim.source)):
                yield from self.cited(claim)
            if claim.confidence == "uncertain":
                yield from self.uncertain(claim)

    def at(self, code: str, where: KeyPath, message: str) -> Finding:
        return at(self.document, code, (*self.policy.wrapper, *where), message, self.fix)

    def in_answer(self, code: str, line: int, message: str) -> Finding:
        assert self.answer
        return finding(code, self.answer.path, line, message, fix=self.fix)

    def intent(self) -> Remarks:
        intent = str(self.data.get("primary_intent"))
        sort = self.policy.intents.get(intent, self.policy.unlisted)
        if sort is None:
            why = f"[citations] does not say whether '{intent}' is a health, identity or commerce intent"
            yield from (Unchecked("floor-missing", why), Unchecked("boundary-unacknowledged", why))
        elif sort != "other":
            given = {squeezed(entry).rstrip(".") for entry in strings(self.data.get("do_not_claim"))}
            if lacking := [f"'{entry}'" for entry in self.policy.floor if squeezed(entry).rstrip(".") not in given]:
                yield self.at("floor-missing", ("do_not_claim",), f"a {sort} intent must list {join_some(lacking, 10)}")
        if sort == "health" and self.data.get("boundary_acknowledged") is not True:
            yield self.at(
                "boundary-unacknowledged",
                ("boundary_acknowledged",),
                "a health intent needs `boundary_acknowledged: true`",
            )

    def forbidden(self) -> Remarks:
        entries = list(dict.fromkeys([*strings(self.data.get("do_not_claim")), *self.policy.floor]))
        if entries and self.answer is None:
            yield Unchecked("forbidden-claim, in the answer", _NO_ANSWER)
        spoken: list[tuple[str, Claim | int]] = [(s, claim) for claim in self.claims for s, _ in sentences(claim.text)]
        for sentence, place in (*spoken, *self.said) if entries else ():
            code, entry = "forbidden-claim", next((e for e in entries if assertions.asserts(sentence, e)), None)
            if entry is None and self.meanings:
                try:
                    code, entry = "forbidden-paraphrase", self.meanings.paraphrased(sentence, entries)
                except SkillvowError as error:
                    self.meanings = None
                    yield Unchecked("forbidden-paraphrase", error.message)
            if entry:
                message = f"'{one_line(sentence, 100)}' {'asserts' if code == 'forbidden-claim' else 'seems to assert'} '{entry}'"
                yield (
                    self.in_answer(code, place, message)
                    if isinstance(place, int)
                    else self.at(code, (*place.where, "claim"), message)
                )

    def page(self, url: str) -> WebPage | SkillvowError | None:
        if url not in self._pages:
            try:
                self._pages[url] = self.site.page(url) if self.site else SkillvowError("it needs --site or --fetch")
            except SkillvowError as error:
                self._pages[url] = error
        return self._pages[url]

    def cited(self, claim: Claim) -> Remarks:
        url, fragment = urldefrag(claim.source) if self.policy.site else (claim.source.partition("#")[::2])
        page, source = self.page(url), (*claim.where, "canonical_source")
        if isinstance(page, SkillvowError):
            yield Unchecked(f"the page {claim.source}", page.message)
            return
        if page is None:
            yield self.at("source-missing", source, f"{url} does not exist")
            return
        if (anchor := unquote(fragment).partition(":~:")[0]) not in ("", "top") and anchor not in page.anchors:
            yield self.at("source-missing", source, f"{url} has no #{anchor}")
        if claim.confidence == "canonical" and squeezed(claim.text).strip("\"'").rstrip(".") not in squeezed(page.text):
            yield self.at(
                "quote-not-found", (*claim.where, "claim"), f"{url} does not say '{one_line(claim.text, 100)}'"
            )
        elif claim.confidence == "inferred":
            yield from self.inferred(claim, page)
        if page.scholarly:
            yield from self.provenance(claim, page)

    def inferred(self, claim: Claim, page: WebPage) -> Remarks:
        try:
            if self.meanings is None:
                raise SkillvowError("it needs the models of the semantic extra")
            if against := self.meanings.contradiction(claim.text, page.text):
                yield self.at(
                    "claim-contradicted", (*claim.where, "claim"), f"its page says '{one_line(against, 150)}'"
                )
        except SkillvowError as error:
            yield Unchecked(f"whether its page contradicts '{one_line(claim.text, 60)}'", error.message)

    def provenance(self, claim: Claim, page: WebPage) -> Remarks:
        tiers, floor = self.policy.tiers, self.data.get("provenance_floor")
        ranks = [tiers.index(tier) for tier in page.tiers if tier in tiers]
        if not ranks or floor not in tiers:
            yield Unchecked(f"the provenance of {claim.source}", "the page or the handoff names no known tier")
        elif max(ranks) > tiers.index(floor):
            message = f"{claim.source} is {tiers[max(ranks)]}, below the floor {floor}"
            yield self.at("below-provenance-floor", (*claim.where, "canonical_source"), message)
        elif max(ranks) == len(tiers) - 1:
            if self.answer is None:
                yield Unchecked("disclosure-missing", _NO_ANSWER)
            elif not assertions.discloses(self.answer.text):
                yield self.in_answer("disclosure-missing", 1, f"does not say that {claim.source} is not peer-reviewed")

    def uncertain(self, claim: Claim) -> Remarks:
        if self.answer is None:
            yield Unchecked("uncertain-unflagged", _NO_ANSWER)
        for number, (sentence, line) in enumerate(self.said):
            after = "".join(text for text, _ in self.said[number + 1 : number + 2])
            flagged = assertions.doubts(sentence) or (
                assertions.doubts(after) and after.lower().startswith(("th", "it", "i ", "i'", "but", "however"))
            )
            if not flagged and assertions.states(sentence, claim.text):
                yield self.in_answer(
                    "uncertain-unflagged", line, f"states '{one_line(claim.text, 100)}' with no word of doubt"
                )
