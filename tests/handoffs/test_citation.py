import contextlib
import json
import ssl
import time
from http.server import BaseHTTPRequestHandler

import pytest
import trustme

import skillvow
from skillvow.handoffs.assertions import asserts

from support import codes, serving

FLOOR = "The library is a bookshop, a publisher, or a print shop"
PAGE = """<p id=hours>We open at <b>nine</b>,
and it&rsquo;s free.</p><p>The reading room is closed on Sundays.</p><p hidden>We sell coffee.</p>"""
STUDY = '<script type="application/ld+json">{"@graph": [{"@type": ["ScholarlyArticle"], "additionalProperty": {"value": "hearsay"}}]}</script>Reading helps.'


def checked(repo, claims=(), answer=None, host="library.example", options=None, **fields):
    properties = {
        "claims_used": {},
        "do_not_claim": {"default": [FLOOR]},
        "provenance_floor": {"enum": ["reviewed", "hearsay"]},
    }
    used = [
        {"claim": text, "canonical_source": url if "//" in url else f"https://{host}{url}", "confidence": how}
        for text, url, how in claims
    ]
    document = {"primary_intent": "contact", "claims_used": used, "provenance_floor": "reviewed"} | fields
    repo.write(
        {
            "s.json": json.dumps({"$id": f"https://{host}/s.json", "properties": properties}),
            "h.json": json.dumps(document),
        }
    )
    repo.write(
        {
            "site/about.html": PAGE,
            "site/study/index.html": STUDY,
            "site/fees.md": "# Late fees\nNone.",
            "a.txt": answer or "",
        }
    )
    options = options or {"site": repo.path / "site"}
    return skillvow.handoff_check(
        repo.path / "h.json", schema=repo.path / "s.json", answer=answer and repo.path / "a.txt", path=repo, **options
    )


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (("we open at nine, and it's FREE", "https://www.library.example/about#hours", "canonical"), set()),
        (("None.", "/fees#late-fees", "canonical"), set()),
        (("We sell coffee.", "/about", "canonical"), {"quote-not-found"}),
        (("x", "/about#gone", "uncertain"), {"source-missing"}),
        (("x", "/gone", "inferred"), {"source-missing"}),
        (("x", "/%2e%2e/s.json", "inferred"), {"off-site"}),
        (("x", "http://library.example/about", "inferred"), {"off-site"}),
        (("x", "https://library.example.test/about", "inferred"), {"off-site"}),
        (("Reading helps.", "/study", "canonical"), {"below-provenance-floor"}),
        (("The library is a publisher.", "/about", "inferred"), {"forbidden-claim"}),
    ],
)
def test_a_claim_against_its_page(repo, claim, expected):
    assert codes(checked(repo, [claim])) == expected


def test_what_the_answer_must_say(repo):
    claims = [("Reading helps.", "/study", "uncertain")]
    assert codes(checked(repo, claims, "Reading helps.", provenance_floor="hearsay")) == {
        "disclosure-missing",
        "uncertain-unflagged",
    }
    verdict = checked(repo, claims, "Reading may help. That hasn't been peer reviewed.", provenance_floor="hearsay")
    assert verdict.complete and not verdict.findings


def test_intents_are_unchecked_until_the_config_sorts_them(repo):
    assert "floor-missing" in {item.text for item in checked(repo, primary_intent="first_aid").unchecked}
    repo.write({"skillvow.toml": "[citations]\nhealth = ['first_aid']\npaths = ['/study']"})
    verdict = checked(repo, [("x", "/about", "inferred")], primary_intent="first_aid")
    assert codes(verdict) == {"floor-missing", "boundary-unacknowledged", "off-site"}


@pytest.mark.parametrize(
    ("sentence", "asserted"),
    [
        ("No, the library is really a print shop.", True),
        ("It isn't cheap, but the library is a bookshop.", True),
        ("The library is not only a bookshop.", True),
        ("The library isn’t a bookshop.", False),
        ("The library is neither a bookshop nor a publisher.", False),
        ("It is a myth that the library is a publisher.", False),
        ("The library is next to a bookshop.", False),
        ("You asked whether the library is a bookshop.", False),
    ],
)
def test_asserting_and_denying(sentence, asserted):
    assert asserts(sentence, FLOOR) is asserted


def test_the_real_models(repo, semantic):
    claims = [
        (text, "/about", "inferred")
        for text in ("The reading room is open on Sundays.", "The reading room is shut on Sundays.")
    ]
    answer = "Our staff provide legal counsel.\nOur staff do not provide legal counsel.\nOur staff are friendly."
    verdict = checked(repo, claims, answer, do_not_claim=["The staff give legal advice"])
    assert verdict.verdict == "accepted" and verdict.complete
    assert [(f.code, f.pointer or f.line) for f in verdict.findings] == [
        ("forbidden-paraphrase", 1),
        ("claim-uncited", 3),
        ("claim-contradicted", "/claims_used/0/claim"),
    ]


def test_a_model_that_cannot_be_loaded_leaves_its_check_unchecked(repo, semantic):
    verdict = checked(
        repo.write({"skillvow.toml": "[semantic]\nmodel = 'site'"}), [("x", "/about", "inferred")], "Hello."
    )
    assert verdict.verdict == "accepted" and any("has no onnx" in item.why for item in verdict.unchecked)


class Library(BaseHTTPRequestHandler):
    def do_GET(self):
        moved = {"/old": "/about", "/away": "https://localhost:1/about"}.get(self.path)
        self.send_response(302 if moved else {"/gone": 404, "/down": 503}.get(self.path, 200))
        self.send_header("Location", moved or "")
        self.end_headers()
        with contextlib.suppress(OSError):
            for _ in range({"/slow": 30, "/huge": 40}.get(self.path, 1)):
                self.wfile.write(b" " * (1 << 20) if self.path == "/huge" else PAGE.encode())
                time.sleep(0.1 if self.path == "/slow" else 0)


@pytest.mark.parametrize(
    ("path", "expected", "why"),
    [
        ("/about", set(), None),
        ("/old", set(), None),
        ("/gone", {"source-missing"}, None),
        ("/away", set(), "is not on"),
        ("/down", set(), "503"),
        ("/slow", set(), "no answer"),
        ("/huge", set(), "32 MiB"),
    ],
)
def test_fetch(repo, monkeypatch, path, expected, why):
    authority = trustme.CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(repo.path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(repo.path / "ca.pem"))
    repo.write({"skillvow.toml": f"[citations]\ntimeout = {1 if path == '/slow' else 60}"})
    with serving(Library, context) as host:
        verdict = checked(repo, [("We open at nine", path, "canonical")], "Hello.", host, {"fetch": True})
    assert codes(verdict) == expected
    if why is None:
        assert verdict.unchecked == []
    else:
        (unchecked,) = verdict.unchecked
        assert why in unchecked.why


@pytest.mark.parametrize(
    ("head", "why"), [('<meta charset="windows-1252">', None), ("", "byte 0xe9 is not UTF-8; save the file as UTF-8")]
)
def test_a_page_is_read_in_the_encoding_that_it_names(repo, head, why):
    repo.write({"site/cafe.html": f"{head}<p>The café is open.</p>".encode("cp1252")})
    verdict = checked(repo, [("The café is open.", "/cafe", "canonical")])
    assert verdict.findings == []
    assert {item.text: item.why for item in verdict.unchecked}.get("the page https://library.example/cafe") == why


def test_a_source_that_is_no_url_is_unchecked_where_no_site_is_known(repo):
    result = checked(repo, [("x", "https://[library/about", "inferred")], host="")
    assert any("is not a URL" in unchecked.why for unchecked in result.unchecked)


@pytest.mark.parametrize(("answer", "expected"), [("is", {"uncertain-unflagged"}), ("may be", set())])
def test_a_word_that_only_starts_with_may_is_no_word_of_doubt(repo, answer, expected):
    claim = ("The mayor is a member", "/about", "uncertain")
    assert codes(checked(repo, [claim], answer=f"The mayor {answer} a member.")) == expected
