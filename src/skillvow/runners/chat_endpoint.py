"""Requests to an OpenAI-compatible `/chat/completions` endpoint, through the official SDK.

The SDK is slow to import, so import this module only when a request is due.
"""

import json
import os
from typing import Any

import httpx2
import openai

from skillvow.core import limits
from skillvow.core.config import RunnerSettings
from skillvow.core.documents import mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.text import decode, one_line

_MAX_RETRIES = 4
_UNREACHABLE = (httpx2.ConnectError, httpx2.InvalidURL, httpx2.UnsupportedProtocol, httpx2.LocalProtocolError)


class _HttpClient(httpx2.AsyncClient):
    """Sends the SDK's requests with the config's headers alone, and limits the size of each answer.

    The SDK would add what it finds in `OPENAI_API_KEY`, `OPENAI_CUSTOM_HEADERS` and the like, whatever the endpoint.
    """

    def __init__(self, url: str, headers: httpx2.Headers) -> None:
        super().__init__(timeout=None, headers=headers)
        self._url = url
        self.last_failed = False

    async def send(self, request: httpx2.Request, **_: Any) -> httpx2.Response:
        try:
            response = await self._post(request.content)
        except _UNREACHABLE as error:
            raise SkillvowError(f"cannot reach {self._url} ({type(error).__name__})") from None
        except httpx2.HTTPError:
            self.last_failed = True
            raise
        response.request = request
        answer = _json_object(response)
        self.last_failed = not response.is_success or answer is None
        if response.is_success and answer is None:
            raise httpx2.RemoteProtocolError("the answer is not JSON", request=request)
        error_fields = mapping(mapping(answer).get("error"))
        if "insufficient_quota" in (error_fields.get("code"), error_fields.get("type")):
            response.headers["x-should-retry"] = "false"  # a 429 that no wait cures
        return response

    async def _post(self, content: bytes) -> httpx2.Response:
        response = await super().send(self.build_request("POST", self._url, content=content), stream=True)
        body = bytearray()
        try:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > limits.PAYLOAD_BYTES:
                    raise SkillvowError(f"{self._url} sent more than {limits.PAYLOAD_BYTES // limits.MIB} MiB")
        finally:
            await response.aclose()
        response.headers.pop("content-encoding", None)  # the body is decoded already
        return httpx2.Response(response.status_code, headers=response.headers, content=bytes(body))


class ChatEndpoint:
    def __init__(self, settings: RunnerSettings) -> None:
        base, mark, query = str(settings.base_url).partition("?")
        self._url = f"{base.rstrip('/')}/chat/completions{mark}{query}"
        self._refuses_max_tokens = False
        try:
            self._http = _HttpClient(self._url, _headers(settings))
            self._sdk = openai.AsyncOpenAI(
                api_key="unused", base_url=base, timeout=None, max_retries=_MAX_RETRIES, http_client=self._http
            )
        except (httpx2.InvalidURL, ValueError) as error:
            raise SkillvowError(f"cannot reach {self._url} ({type(error).__name__})") from None

    @property
    def backing_off(self) -> bool:
        """Whether the last request failed. A timeout is then the endpoint's fault, not the skill's."""
        return self._http.last_failed

    async def aclose(self) -> None:
        await self._sdk.close()

    async def complete(self, request: dict[str, Any]) -> dict[str, Any]:
        """One completion. The SDK backs off on 408, 409, 429, 5xx and a broken connection."""
        if self._refuses_max_tokens:
            request = _with_max_completion_tokens(request)
        try:
            # The typed `chat.completions.create` cannot send text that holds a lone surrogate.
            response = await self._sdk.post(
                "/chat/completions", cast_to=httpx2.Response, content=json.dumps(request).encode()
            )
        except openai.APIStatusError as error:
            if "max_tokens" in request and (error.code, error.param) == ("unsupported_parameter", "max_tokens"):
                self._refuses_max_tokens = True
                return await self.complete(request)
            excerpt = one_line(decode(error.response.content, "", lossy=True), 300)
            raise SkillvowError(f"{self._url} answered {error.status_code}: {excerpt}") from None
        except openai.OpenAIError:
            raise SkillvowError(f"{self._url} broke off its answer, or sent no JSON") from None
        except ValueError as error:
            raise SkillvowError(f"cannot reach {self._url} ({type(error).__name__})") from None
        return mapping(_json_object(response))


def _headers(settings: RunnerSettings) -> httpx2.Headers:
    headers = httpx2.Headers({"Content-Type": "application/json"})
    if key := os.environ.get(settings.api_key_env or "", "").strip():
        headers["Authorization"] = f"Bearer {key}"
    headers.update(settings.headers)
    headers.update({name: os.environ[variable].strip() for name, variable in settings.headers_env.items()})
    return headers


def _json_object(response: httpx2.Response) -> dict[str, Any] | None:
    try:
        return mapping(json.loads(response.content))
    except (ValueError, RecursionError):
        return None


def _with_max_completion_tokens(request: dict[str, Any]) -> dict[str, Any]:
    """OpenAI's reasoning models take only this name. Some local servers ignore it, so it is not tried first."""
    renamed = dict(request)
    renamed.setdefault("max_completion_tokens", renamed.pop("max_tokens"))
    return renamed
