"""Any OpenAI-compatible endpoint, with tools to read, list and write in the scratch copy."""

import asyncio
import json
import os
import time
from typing import Any

from msgspec.structs import replace

from skillvow.core import limits, paths, processes
from skillvow.core.config import RunnerSettings
from skillvow.core.documents import as_list, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.protocols import Reply, Task, ToolCall
from skillvow.core.text import one_line
from skillvow.runners.toolbox import DEFINITIONS, call_tool

_TRIES = 5


class OpenAIRunner:
    skills_dir: str | None = None
    observes = True

    def __init__(self, settings: RunnerSettings) -> None:
        if not settings.base_url or not settings.model:
            raise SkillvowError("the `openai` runner needs `base_url` and `model` in the config")
        self._settings = settings

    def run(self, task: Task) -> Reply:
        variable = self._settings.api_key_env
        if variable and not os.environ.get(variable):
            return Reply(error=f"{variable} is not set, and the config names it as api_key_env", outside=True)
        return asyncio.run(_Conversation(self._settings, task).within_time())


class _Conversation:
    def __init__(self, settings: RunnerSettings, task: Task) -> None:
        self.settings, self.task = settings, task
        self.reply = Reply(model=settings.model or "")
        self.backing_off = False

    async def within_time(self) -> Reply:
        talk, deadline = asyncio.ensure_future(self.talk()), time.monotonic() + self.settings.timeout
        while not talk.done() and time.monotonic() < deadline and not processes.interrupted.is_set():
            await asyncio.wait([talk], timeout=0.05)
        if not talk.done():
            outside = self.backing_off or processes.interrupted.is_set()
            return replace(self.reply, error=f"no answer within {self.settings.timeout:g} s", outside=outside)
        try:
            return talk.result()
        except SkillvowError as error:
            return replace(self.reply, error=str(error), outside=True)

    def instructions(self) -> str:
        task = self.task
        if task.skill and task.invoke:
            text, _ = call_tool(task.folder, "read_file", {"path": task.skill.path})
            return f"Follow this skill, whose files are in {paths.parent(task.skill.path)}/.\n\n{text}"
        listing = "".join(f"\n- {offered.path}: {offered.description}" for offered in task.offered)
        return (
            f"When one of these skills fits the request, read its file and follow it.{listing}"
            if listing
            else "Do as asked."
        )

    async def talk(self) -> Reply:
        import httpx

        key = os.environ.get(self.settings.api_key_env or "", "").strip()
        messages: list[Any] = [
            {"role": "system", "content": self.instructions()},
            {"role": "user", "content": self.task.prompt},
        ]
        async with httpx.AsyncClient(timeout=None, headers={"Authorization": f"Bearer {key}"} if key else {}) as client:
            for _ in range(self.settings.max_turns):
                choice = self.counted(await self.complete(client, messages))
                message = mapping(choice.get("message"))
                if choice.get("finish_reason") in ("length", "content_filter"):
                    return replace(self.reply, error=f"the answer was cut off ({choice['finish_reason']})")
                if not (calls := as_list(message.get("tool_calls"))):
                    return replace(self.reply, answer=str(message.get("content") or ""))
                messages += [message, *(self.answer(mapping(call)) for call in calls)]
        return replace(self.reply, error="it ran out of turns")

    def counted(self, completion: dict[str, Any]) -> dict[str, Any]:
        usage, reply = mapping(completion.get("usage")), self.reply
        read, written = (
            n if isinstance(n := usage.get(key), int) else 0 for key in ("prompt_tokens", "completion_tokens")
        )
        cost = usage["cost"] if isinstance(usage.get("cost"), float) else self.settings.cost(read, written)
        self.reply = replace(
            reply, tokens=reply.tokens + read + written, cost=None if cost is None else cost + (reply.cost or 0)
        )
        if not (choices := as_list(completion.get("choices"))):
            raise SkillvowError(f"{self.settings.base_url} answered with no choices")
        return mapping(choices[0])

    def answer(self, call: dict[str, Any]) -> dict[str, Any]:
        function = mapping(call.get("function"))
        name, arguments = str(function.get("name")), function.get("arguments")
        text, read = call_tool(self.task.folder, name, arguments)
        fired = [offered.name for offered in self.task.offered if read and paths.join("", read) == offered.path]
        tools = (*self.reply.tools, ToolCall(name[:60], str(arguments)[:2000]))
        self.reply = replace(self.reply, tools=tools, fired=(*self.reply.fired, *fired))
        return {"role": "tool", "tool_call_id": call.get("id", ""), "content": text}

    async def complete(self, client: Any, messages: list[Any]) -> dict[str, Any]:
        """One completion, backing off on 429, 5xx and a broken connection."""
        import httpx

        settings = self.settings
        url = f"{str(settings.base_url).rstrip('/')}/chat/completions"
        request: dict[str, Any] = {
            "model": settings.model,
            "messages": messages,
            **({"tools": DEFINITIONS} if self.task.offered or self.task.skill else {}),
        }
        request |= {"max_tokens": settings.max_tokens} if settings.max_tokens else {}
        for attempt in range(_TRIES):
            wait = 0.5 * 2**attempt
            try:
                status, asked, body = await _post(client, url, json.dumps(request))
                if status == 200:
                    self.backing_off = False
                    return mapping(json.loads(body))
                problem = f"{url} answered {status}: {one_line(body.decode('utf-8', 'replace'), 200)}"
                if status != 429 and status < 500:
                    break
                wait = min(int(asked), 60) if asked.isdecimal() else wait
            except (httpx.ConnectError, httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError) as error:
                raise SkillvowError(f"cannot reach {url} ({type(error).__name__})") from None
            except (httpx.HTTPError, ValueError, RecursionError):
                problem = f"{url} broke off its answer, or sent no JSON"
            self.backing_off = True
            await asyncio.sleep(wait if attempt + 1 < _TRIES else 0)
        raise SkillvowError(problem)


async def _post(client: Any, url: str, content: str) -> tuple[int, str, bytearray]:
    """The status, the Retry-After header and the body."""
    body = bytearray()
    async with client.stream("POST", url, content=content, headers={"Content-Type": "application/json"}) as response:
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > limits.PAYLOAD_BYTES:
                raise SkillvowError(f"{url} sent more than {limits.PAYLOAD_BYTES // limits.MIB} MiB")
        return response.status_code, response.headers.get("retry-after", ""), body
