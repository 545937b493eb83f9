"""The rules of a citation handoff."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urldefrag

from msgspec import Struct

from skillvow.core.documents import Document, KeyPath
from skillvow.core.english import sentences, squeezed
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.text import join_some, one_line
from skillvow.core.verdict import Unchecked
from skillvow.handoffs import assertions
from skillvow.handoffs.citation_model import Answer, Claim, read_citation_handoff
from skillvow.handoffs.claim_models import ClaimModels
from skillvow.handoffs.page import WebPage
from skillvow.handoffs.policy import CitationPolicy, IntentKind
from skillvow.handoffs.reading import finding_at
from skillvow.handoffs.sites import CitedSite
from skillvow.handoffs.uncited import CitedClaims

_Outcomes = Iterator[Finding | Unchecked]
_NEEDS_ANSWER = "it needs --answer"
_BUILT_IN_ANCHORS = ("", "top")
_RESEARCH_PATH = r"(?i)[^/]/(?:research|papers?|stud(?:y|ies)|publications?)/[^/?#]"
_FOLLOW_UP_OPENINGS = ("th", "it", "i ", "i'", "but", "however")
"""A sentence that starts like this is about the one before it: "That is unconfirmed"."""


class _LocatedSentence(Struct, frozen=True):
    text: str
    origin: Claim | int
    """The claim that it is part of, or its line in the answer."""


class CitationChecker:
    def __init__(
        self,
        document: Document,
        policy: CitationPolicy,
        *,
        site: CitedSite | None,
        answer: Answer | None,
        models: ClaimModels | None,
        fix: str,
    ) -> None:
        self._document = document
        self._policy = policy
        self._site = site
        self._answer = answer
        self._models = models
        self._fix = fix
        self._handoff = read_citation_handoff(document.data, policy.wrapper_key)
        self._answer_sentences = sentences(answer.text) if answer else []
        self._forbidden_sentences: set[str] = set()
        self._pages: dict[str, WebPage | SkillvowError | None] = {}

    def check(self) -> _Outcomes:
        """Each violation, and each rule that could not be checked."""
        yield from self._check_url(self._handoff.route_url, ("recommended_route", "surface"))
        for claim in self._handoff.claims:
            yield from self._check_url(claim.source, claim.source_key)
        yield from self._check_intent()
        yield from self._check_forbidden_claims()
        for claim in self._handoff.claims:
            if claim.source and not self._is_off_site(claim.source):
                yield from self._check_against_page(claim)
            if claim.confidence == "uncertain":
                yield from self._check_doubt_is_stated(claim)
        yield from self._check_answer_is_cited()

    def _check_url(self, url: Any, where: KeyPath) -> _Outcomes:
        if self._policy.site is None:
            yield Unchecked("off-site", "the schema's $id names no host, and [citations] no site")
        elif url and isinstance(url, str) and (reason := self._policy.off_site_reason(url)):
            yield self._handoff_finding("off-site", where, f"{url} {reason}")

    def _is_off_site(self, url: str) -> bool:
        return bool(self._policy.site) and self._policy.off_site_reason(url) is not None

    def _check_intent(self) -> _Outcomes:
        kind = self._policy.kind_of(self._handoff.intent)
        if kind is None:
            why = f"[citations] does not say whether '{self._handoff.intent}' is a health, identity or commerce intent"
            yield Unchecked("floor-missing", why)
            yield Unchecked("boundary-unacknowledged", why)
            return
        if kind is not IntentKind.OTHER:
            yield from self._check_floor(kind)
        if kind is IntentKind.HEALTH and not self._handoff.boundary_acknowledged:
            message = "a health intent needs `boundary_acknowledged: true`"
            yield self._handoff_finding("boundary-unacknowledged", ("boundary_acknowledged",), message)

    def _check_floor(self, kind: IntentKind) -> _Outcomes:
        listed = {_comparable(entry) for entry in self._handoff.do_not_claim}
        missing = [f"'{entry}'" for entry in self._policy.floor if _comparable(entry) not in listed]
        if missing:
            message = f"a {kind} intent must list {join_some(missing, 10)}"
            yield self._handoff_finding("floor-missing", ("do_not_claim",), message)

    def _check_forbidden_claims(self) -> _Outcomes:
        forbidden = list(dict.fromkeys([*self._handoff.do_not_claim, *self._policy.floor]))
        if not forbidden:
            return
        if self._answer is None:
            yield Unchecked("forbidden-claim, in the answer", _NEEDS_ANSWER)
        for sentence in self._all_sentences():
            asserted = next((entry for entry in forbidden if assertions.asserts(sentence.text, entry)), None)
            if asserted is None:
                yield from self._check_paraphrase(sentence, forbidden)
            else:
                self._forbidden_sentences.add(sentence.text)
                yield self._sentence_finding("forbidden-claim", sentence, f"asserts '{asserted}'")

    def _all_sentences(self) -> Iterator[_LocatedSentence]:
        for claim in self._handoff.claims:
            for text, _ in sentences(claim.text):
                yield _LocatedSentence(text, claim)
        for text, line in self._answer_sentences:
            yield _LocatedSentence(text, line)

    def _check_paraphrase(self, sentence: _LocatedSentence, forbidden: list[str]) -> _Outcomes:
        if self._models is None:
            return
        try:
            paraphrased = self._models.paraphrased_claim(sentence.text, forbidden)
        except SkillvowError as error:
            self._models = None  # do not try to load them again for every sentence
            yield Unchecked("forbidden-paraphrase", error.message)
            return
        if paraphrased:
            self._forbidden_sentences.add(sentence.text)
            yield self._sentence_finding("forbidden-paraphrase", sentence, f"seems to assert '{paraphrased}'")

    def _check_answer_is_cited(self) -> _Outcomes:
        """A forbidden sentence is reported already, and citing it would not mend it."""
        claims = [claim.text for claim in self._handoff.claims]
        # A forbidden claim opens with the subject's name: "Acme Radio is medical advice".
        names = [" ".join(entry.split()[:2]) for entry in self._policy.floor]
        cited = CitedClaims(claims, [self._policy.site or "", *names])
        for text, line in self._answer_sentences:
            if text in self._forbidden_sentences or not cited.is_uncited(text):
                continue
            if not self._is_supported_by_model(text, claims):
                message = f"no entry of claims_used supports '{one_line(text, 100)}'"
                yield self._answer_finding("claim-uncited", line, message)

    def _is_supported_by_model(self, sentence: str, claims: list[str]) -> bool:
        if self._models is None:
            return False
        try:
            return self._models.is_supported(sentence, claims)
        except SkillvowError:
            self._models = None  # the words alone decide
            return False

    def _check_against_page(self, claim: Claim) -> _Outcomes:
        if self._policy.site:
            url, fragment = urldefrag(claim.source)
        else:  # nothing has checked that this is a URL, and urldefrag raises on some that are not
            url, _, fragment = claim.source.partition("#")
        page = self._load_page(url)
        if isinstance(page, SkillvowError):
            yield Unchecked(f"the page {claim.source}", page.message)
            yield from self._check_unknown_tier(claim, is_scholarly=False)
            return
        if page is None:
            yield self._handoff_finding("source-missing", claim.source_key, f"{url} does not exist")
            return

        anchor = unquote(fragment).partition(":~:")[0]  # what follows :~: is text to highlight
        if anchor not in _BUILT_IN_ANCHORS and anchor not in page.anchors:
            yield self._handoff_finding("source-missing", claim.source_key, f"{url} has no #{anchor}")
        if claim.confidence == "canonical" and not _is_quoted_from(claim.text, page):
            message = f"{url} does not say '{one_line(claim.text, 100)}'"
            yield self._handoff_finding("quote-not-found", claim.text_key, message)
        if claim.confidence == "inferred":
            yield from self._check_contradiction(claim, page)
        if page.scholarly:
            yield from self._check_provenance(claim, page)
        else:
            yield from self._check_unknown_tier(claim, is_scholarly=False)

    def _load_page(self, url: str) -> WebPage | SkillvowError | None:
        """The page, the reason why it could not be read, or None if it does not exist. Each URL is tried once."""
        if self._site is None:
            return SkillvowError("it needs --site or --fetch")
        if url not in self._pages:
            try:
                self._pages[url] = self._site.page(url)
            except SkillvowError as error:
                self._pages[url] = error
        return self._pages[url]

    def _check_contradiction(self, claim: Claim, page: WebPage) -> _Outcomes:
        rule = f"whether its page contradicts '{one_line(claim.text, 60)}'"
        if self._models is None:
            yield Unchecked(rule, "it needs the models of the semantic extra")
            return
        try:
            sentence = self._models.contradicting_sentence(claim.text, page.text)
        except SkillvowError as error:
            yield Unchecked(rule, error.message)
            return
        if sentence:
            message = f"its page says '{one_line(sentence, 150)}'"
            yield self._handoff_finding("claim-contradicted", claim.text_key, message)

    def _check_provenance(self, claim: Claim, page: WebPage) -> _Outcomes:
        tiers = self._policy.tiers
        floor = self._handoff.provenance_floor
        ranks = [tiers.index(tier) for tier in page.tiers if tier in tiers]
        if not ranks or floor not in tiers:
            yield Unchecked(f"the provenance of {claim.source}", "the page or the handoff names no known tier")
            yield from self._check_unknown_tier(claim, is_scholarly=True)
            return
        worst_rank = max(ranks)
        if worst_rank > tiers.index(floor):
            message = f"{claim.source} is {tiers[worst_rank]}, below the floor {floor}"
            yield self._handoff_finding("below-provenance-floor", claim.source_key, message)
        elif worst_rank == len(tiers) - 1:
            yield from self._check_disclosure(claim)

    def _check_unknown_tier(self, claim: Claim, *, is_scholarly: bool) -> _Outcomes:
        """Under the lowest floor, research whose tier cannot be read may be of the lowest tier."""
        is_research = is_scholarly or re.search(_RESEARCH_PATH, claim.source)
        if is_research and self._handoff.provenance_floor in self._policy.tiers[-1:]:
            yield from self._check_disclosure(claim)

    def _check_disclosure(self, claim: Claim) -> _Outcomes:
        """A source of the lowest tier may be cited only if the answer says that it is not peer-reviewed."""
        if self._answer is None:
            yield Unchecked("disclosure-missing", _NEEDS_ANSWER)
        elif not assertions.says_not_peer_reviewed(self._answer.text):
            message = f"does not say that {claim.source} is not peer-reviewed"
            yield self._answer_finding("disclosure-missing", 1, message)

    def _check_doubt_is_stated(self, claim: Claim) -> _Outcomes:
        if self._answer is None:
            yield Unchecked("uncertain-unflagged", _NEEDS_ANSWER)
            return
        for index, (text, line) in enumerate(self._answer_sentences):
            if assertions.states(text, claim.text) and not self._is_hedged(index):
                message = f"states '{one_line(claim.text, 100)}' with no word of doubt"
                yield self._answer_finding("uncertain-unflagged", line, message)

    def _is_hedged(self, index: int) -> bool:
        """Whether this sentence of the answer expresses doubt, or the next one expresses doubt about it."""
        text, _ = self._answer_sentences[index]
        if assertions.expresses_doubt(text):
            return True
        if index + 1 == len(self._answer_sentences):
            return False
        following, _ = self._answer_sentences[index + 1]
        return following.lower().startswith(_FOLLOW_UP_OPENINGS) and assertions.expresses_doubt(following)

    def _handoff_finding(self, code: str, where: KeyPath, message: str) -> Finding:
        if self._policy.wrapper_key is not None:
            where = (self._policy.wrapper_key, *where)
        return finding_at(self._document, code, where, message, fix=self._fix)

    def _answer_finding(self, code: str, line: int, message: str) -> Finding:
        assert self._answer
        return finding(code, self._answer.path, line, message, fix=self._fix)

    def _sentence_finding(self, code: str, sentence: _LocatedSentence, complaint: str) -> Finding:
        message = f"'{one_line(sentence.text, 100)}' {complaint}"
        if isinstance(sentence.origin, Claim):
            return self._handoff_finding(code, sentence.origin.text_key, message)
        return self._answer_finding(code, sentence.origin, message)


def _comparable(entry: str) -> str:
    return squeezed(entry).rstrip(".")


def _is_quoted_from(text: str, page: WebPage) -> bool:
    quote = squeezed(text).strip("\"'").rstrip(".")
    return quote in squeezed(page.text)
