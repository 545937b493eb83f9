"""Where cited pages come from: a local copy of the site, or the site itself."""

import os
from typing import TYPE_CHECKING, Protocol
from urllib.parse import unquote, urljoin, urlsplit

from msgspec.structs import replace

from skillvow.core import files, limits
from skillvow.core.errors import SkillvowError
from skillvow.core.text import decode
from skillvow.handoffs.page import WebPage, read_page
from skillvow.handoffs.policy import CitationPolicy

if TYPE_CHECKING:
    import httpx

_MAX_REDIRECTS = 5
_MISSING_STATUSES = (404, 410)


class CitedSite(Protocol):
    def page(self, url: str) -> WebPage | None:
        """None if the page does not exist. Raises if that cannot be known."""


class LocalSite:
    def __init__(self, folder: str) -> None:
        if not os.path.isdir(folder):
            raise SkillvowError(f"{folder}: no such folder")
        self._folder = folder

    def page(self, url: str) -> WebPage | None:
        try:
            path = unquote(urlsplit(url).path).strip("/")
        except ValueError:
            raise SkillvowError("it is not a URL") from None
        for candidate in (f"{path}.html", f"{path}/index.html", f"{path}.md", f"{path}/index.md", path):
            name = candidate.lstrip("/")
            file = files.inside(self._folder, name)
            if os.path.isfile(file):
                data = files.read_bytes(file, name, limits.PAYLOAD_BYTES)
                return _parse_page(data, markdown=name.endswith(".md"))
        return None


class LiveSite:
    """Sends requests only to the site's own host. A redirect to another host is not followed."""

    def __init__(self, policy: CitationPolicy, timeout: float) -> None:
        self._policy = replace(policy, paths=())  # a redirect may lead to any path on the host
        self._timeout = timeout

    def page(self, url: str) -> WebPage | None:
        import asyncio

        import httpx

        try:
            return asyncio.run(asyncio.wait_for(self._fetch(url), self._timeout))
        except TimeoutError:
            raise SkillvowError(f"no answer within {self._timeout:g} s") from None
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            raise SkillvowError(str(error) or type(error).__name__) from None

    async def _fetch(self, url: str) -> WebPage | None:
        import httpx

        async with httpx.AsyncClient(timeout=None, headers={"User-Agent": "skillvow"}) as client:
            for _ in range(_MAX_REDIRECTS + 1):
                if reason := self._policy.off_site_reason(url):
                    raise SkillvowError(f"it leads to {url}, which {reason}")
                async with client.stream("GET", url) as response:
                    if not response.has_redirect_location:
                        return await _read_response(response)
                    url = urljoin(url, response.headers["location"])
        raise SkillvowError("too many redirects")


async def _read_response(response: "httpx.Response") -> WebPage | None:
    if response.status_code in _MISSING_STATUSES:
        return None
    if not response.is_success:
        raise SkillvowError(f"the site answered {response.status_code}")
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > limits.PAYLOAD_BYTES:
            raise SkillvowError(files.too_large("", limits.PAYLOAD_BYTES).message)
    data = bytes(body)
    markdown = "markdown" in response.headers.get("content-type", "")
    return _parse_page(data, markdown=markdown, charset=response.encoding if response.charset_encoding else None)


def _parse_page(data: bytes, *, markdown: bool, charset: str | None = None) -> WebPage:
    """`charset` is what the HTTP header names. Without one, an HTML page may name its own."""
    from selectolax.lexbor import LexborHTMLParser

    if data.startswith(b"%PDF"):
        raise SkillvowError("it is a PDF, whose text is not read")
    if charset:
        return read_page(data.decode(charset, "replace"), markdown=markdown)
    if not markdown:
        data = LexborHTMLParser(data, encoding=True).raw_html
    return read_page(decode(data, ""), markdown=markdown)
