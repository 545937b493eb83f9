"""Requests to an OpenAI-compatible `/chat/completions` endpoint, with retries."""

import asyncio
import json
import os
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from skillvow.core import limits
from skillvow.core.config import RunnerSettings
from skillvow.core.documents import mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.text import one_line

if TYPE_CHECKING:
    from httpx import AsyncClient

_MAX_ATTEMPTS = 5
_MAX_RETRY_AFTER_SECONDS = 60


class _Response(Struct, frozen=True):
    status: int
    retry_after: str
    body: bytearray

    @property
    def is_worth_retrying(self) -> bool:
        return self.status == 429 or self.status >= 500


class ChatEndpoint:
    def __init__(self, settings: RunnerSettings) -> None:
        self._url = f"{str(settings.base_url).rstrip('/')}/chat/completions"
        self._api_key = os.environ.get(settings.api_key_env or "", "").strip()
        self.backing_off = False
        """Whether the last request failed. A timeout is then the endpoint's fault, not the skill's."""

    def new_client(self) -> "AsyncClient":
        import httpx

        headers = {"Authorization": f"Bearer {self._api_key}"} if self._api_key else {}
        return httpx.AsyncClient(timeout=None, headers=headers)

    async def complete(self, client: "AsyncClient", request: dict[str, Any]) -> dict[str, Any]:
        """One completion, backing off on 429, 5xx and a broken connection."""
        import httpx

        for attempt in range(_MAX_ATTEMPTS):
            delay = 0.5 * 2**attempt
            try:
                response = await self._post(client, json.dumps(request))
                if response.status == 200:
                    self.backing_off = False
                    return mapping(json.loads(response.body))
                excerpt = one_line(response.body.decode("utf-8", "replace"), 200)
                problem = f"{self._url} answered {response.status}: {excerpt}"
                if not response.is_worth_retrying:
                    break
                if response.retry_after.isdecimal():
                    delay = min(int(response.retry_after), _MAX_RETRY_AFTER_SECONDS)
            except (httpx.ConnectError, httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError) as error:
                raise SkillvowError(f"cannot reach {self._url} ({type(error).__name__})") from None
            except (httpx.HTTPError, ValueError, RecursionError):
                problem = f"{self._url} broke off its answer, or sent no JSON"
            self.backing_off = True
            if attempt + 1 < _MAX_ATTEMPTS:
                await asyncio.sleep(delay)
        raise SkillvowError(problem)

    async def _post(self, client: "AsyncClient", content: str) -> _Response:
        body = bytearray()
        headers = {"Content-Type": "application/json"}
        async with client.stream("POST", self._url, content=content, headers=headers) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > limits.PAYLOAD_BYTES:
                    raise SkillvowError(f"{self._url} sent more than {limits.PAYLOAD_BYTES // limits.MIB} MiB")
            return _Response(response.status_code, response.headers.get("retry-after", ""), body)
