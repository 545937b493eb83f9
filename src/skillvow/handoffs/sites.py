"""Where cited pages come from: a local copy of the site, or the site itself."""

import os
from typing import Protocol
from urllib.parse import unquote, urljoin, urlsplit

from msgspec.structs import replace

from skillvow.core import files, limits
from skillvow.core.errors import SkillvowError
from skillvow.core.text import decode
from skillvow.handoffs.page import WebPage, read_page
from skillvow.handoffs.policy import Policy

_MOST_REDIRECTS = 5


class CitedSite(Protocol):
    def page(self, url: str) -> WebPage | None:
        """None if the page does not exist. Raises if that cannot be known."""


class LocalSite:
    def __init__(self, folder: str) -> None:
        if not os.path.isdir(folder):
            raise SkillvowError(f"{folder}: no such folder")
        self._folder = folder

    def page(self, url: str) -> WebPage | None:
        path = unquote(urlsplit(url).path).strip("/")
        names = (f"{path}.html", f"{path}/index.html", f"{path}.md", f"{path}/index.md", path)
        for name in (name.lstrip("/") for name in names):
            if os.path.isfile(file := files.inside(self._folder, name)):
                return _page(files.read_bytes(file, name, limits.PAYLOAD_BYTES), name.endswith(".md"))
        return None


class LiveSite:
    """Asks the site's own host only, through redirects too."""

    def __init__(self, policy: Policy, timeout: float) -> None:
        self._policy, self._timeout = replace(policy, paths=()), timeout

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
            for _ in range(_MOST_REDIRECTS + 1):
                if why := self._policy.off_site(url):
                    raise SkillvowError(f"it leads to {url}, which {why}")
                async with client.stream("GET", url) as response:
                    if response.has_redirect_location:
                        url = urljoin(url, response.headers["location"])
                        continue
                    if response.status_code in (404, 410):
                        return None
                    if not response.is_success:
                        raise SkillvowError(f"the site answered {response.status_code}")
                    body = bytearray()
                    async for chunk in response.aiter_bytes():
                        body += chunk
                        if len(body) > limits.PAYLOAD_BYTES:
                            raise SkillvowError(files.too_large("", limits.PAYLOAD_BYTES).message)
                    return _page(bytes(body), "markdown" in response.headers.get("content-type", ""))
        raise SkillvowError("too many redirects")


def _page(data: bytes, markdown: bool) -> WebPage:
    if data.startswith(b"%PDF"):
        raise SkillvowError("it is a PDF, whose text is not read")
    try:
        return read_page(decode(data, ""), markdown=markdown)
    except SkillvowError:
        return read_page(data.decode("cp1252", "replace"), markdown=markdown)  # as browsers fall back
