"""Any OpenAI-compatible endpoint, with tools to read, list and write in the scratch copy."""

import asyncio
import contextlib
import json
import os
import time
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from skillvow.core import paths, processes
from skillvow.core.config import RunnerSettings
from skillvow.core.documents import as_list, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.protocols import Reply, Task
from skillvow.core.text import one_line
from skillvow.runners.base import BaseRunner, never_loaded, tool_call
from skillvow.runners.conversation import converse
from skillvow.runners.launch import reported_cost, token_count
from skillvow.runners.toolbox import TOOL_DEFINITIONS, call_tool

if TYPE_CHECKING:
    from skillvow.runners.chat_endpoint import ChatEndpoint

_OWN_FIELDS = ("model", "messages", "tools", "stream")
_POLL_SECONDS = 0.05
_MAX_TOOL_NAME = 60


class OpenAIRunner(BaseRunner):
    def __init__(self, settings: RunnerSettings) -> None:
        if not settings.base_url or not settings.model:
            raise SkillvowError("the `openai` runner needs `base_url` and `model` in the config")
        for field in _OWN_FIELDS:
            if field in settings.body:
                raise SkillvowError(f"the `openai` runner sets `{field}` itself, so take it out of `body`")
        for name, value in settings.headers.items():
            if not (name + value).isascii():
                raise SkillvowError(f"the header {name!r} in `headers` is not ASCII, so it cannot be sent")
        super().__init__(settings)

    def run(self, task: Task) -> Reply:
        variable = self.settings.api_key_env
        if variable and not os.environ.get(variable):
            return Reply(error=f"{variable} is not set, and the config names it as api_key_env", outside=True)
        for variable in self.settings.headers_env.values():
            if not os.environ.get(variable):
                return Reply(error=f"{variable} is not set, and the config names it in headers_env", outside=True)
        if task.skill and task.invoke:
            skill_file = call_tool(task.folder, "read_file", {"path": task.skill.path})
            if skill_file.path_read is None:
                return Reply(error=never_loaded(f"{task.skill.path}: {skill_file.text}"))
        settings = replace(self.settings, timeout=self.timeout(task), max_turns=self.max_turns(task))
        system_prompt = f"{_system_prompt(task)}\n\n{task.agent.system_prompt}".removesuffix("\n\n")
        history: list[dict[str, Any]] = [{"role": "system", "content": system_prompt}]
        return converse(task, lambda turn: _run_turn(settings, turn, history))


def _run_turn(settings: RunnerSettings, task: Task, history: list[dict[str, Any]]) -> Reply:
    from skillvow.runners.chat_endpoint import ChatEndpoint

    try:
        endpoint = ChatEndpoint(settings)
    except SkillvowError as error:
        return Reply(error=str(error), outside=True)
    return asyncio.run(_ToolLoop(settings, task, history, endpoint).run_with_timeout())


class _ToolLoop:
    """The model's work on one prompt of the user's. It adds its messages to `history`."""

    def __init__(
        self, settings: RunnerSettings, task: Task, history: list[dict[str, Any]], endpoint: "ChatEndpoint"
    ) -> None:
        self._history = history
        self._settings = settings
        self._task = task
        self._endpoint = endpoint
        self._reply = Reply(model=settings.model or "")
        """The tokens, cost and tool calls so far, which an error keeps too."""

    async def run_with_timeout(self) -> Reply:
        timeout = self._settings.timeout
        turns = asyncio.ensure_future(self._run_turns())
        deadline = time.monotonic() + timeout
        while not turns.done() and time.monotonic() < deadline and not processes.interrupted.is_set():
            await asyncio.wait([turns], timeout=_POLL_SECONDS)
        if not turns.done():
            outside = self._endpoint.backing_off or processes.interrupted.is_set()
            return replace(self._reply, error=f"no answer within {timeout:g} s", outside=outside)
        try:
            return turns.result()
        except SkillvowError as error:
            return replace(self._reply, error=str(error), outside=True)

    async def _run_turns(self) -> Reply:
        messages = self._history
        messages.append({"role": "user", "content": self._task.prompt})
        async with contextlib.aclosing(self._endpoint):
            for model_turn in range(1, self._settings.max_turns + 1):
                completion = await self._endpoint.complete(self._request(messages))
                self._reply = replace(self._reply, model_turns=model_turn)
                self._add_usage(mapping(completion.get("usage")))
                choice = self._first_choice(completion)
                finish_reason = choice.get("finish_reason")
                if finish_reason in ("length", "content_filter"):
                    return replace(self._reply, error=f"the answer was cut off ({finish_reason})")
                message = mapping(choice.get("message"))
                calls = as_list(message.get("tool_calls"))
                if refusal := _refusal(message):
                    return replace(self._reply, error=f"the model refused: {one_line(refusal, 200)}")
                text = _text_of(message.get("content"), "text")
                if text:
                    self._reply = replace(self._reply, messages=(*self._reply.messages, text))
                if not calls:
                    messages.append({"role": "assistant", "content": text})
                    return replace(self._reply, answer=text)
                messages.append(message)
                for call in calls:
                    messages.append(self._run_tool(mapping(call)))
        return replace(self._reply, error="it ran out of turns", out_of_turns=True)

    def _request(self, messages: list[dict[str, Any]]) -> dict[str, Any]:
        request: dict[str, Any] = {"model": self._settings.model, "messages": messages}
        if self._settings.tools and (self._task.offered or self._task.skill):
            request["tools"] = TOOL_DEFINITIONS
        if self._settings.max_tokens:
            request["max_tokens"] = self._settings.max_tokens
        request.update(msgspec.to_builtins(self._settings.body))
        return request

    def _first_choice(self, completion: dict[str, Any]) -> dict[str, Any]:
        choices = as_list(completion.get("choices"))
        if not choices:
            raise SkillvowError(f"{self._settings.base_url} answered with no choices")
        return mapping(choices[0])

    def _add_usage(self, usage: dict[str, Any]) -> None:
        """Use the cost that the endpoint reports, or else the price in the config."""
        input_tokens = token_count(usage, "prompt_tokens")
        output_tokens = token_count(usage, "completion_tokens")
        cost = reported_cost(usage.get("cost"))
        if cost is None:
            cost = self._settings.cost(input_tokens, output_tokens)
        if cost is not None:
            cost += self._reply.cost or 0
        self._reply = replace(self._reply, tokens=self._reply.tokens + input_tokens + output_tokens, cost=cost)

    def _run_tool(self, call: dict[str, Any]) -> dict[str, Any]:
        """Run and record one tool call, and return the message that answers it."""
        function = mapping(call.get("function"))
        name = str(function.get("name"))
        arguments = _parsed_arguments(function.get("arguments"))
        result = call_tool(self._task.folder, name, mapping(arguments))
        recorded = replace(tool_call(name[:_MAX_TOOL_NAME], arguments), result=result.text, failed=result.failed)
        self._reply = replace(
            self._reply,
            tools=(*self._reply.tools, recorded),
            fired=(*self._reply.fired, *self._skills_at(result.path_read)),
        )
        return {"role": "tool", "tool_call_id": call.get("id", ""), "content": result.text}

    def _skills_at(self, path_read: str | None) -> list[str]:
        """A skill has fired when the model reads its SKILL.md."""
        if not path_read:
            return []
        path = paths.join("", path_read)
        return [skill.name for skill in self._task.offered if skill.path == path]


def _text_of(content: Any, kind: str) -> str:
    """Content is a string or a list of parts, of which those of one kind are read. Reasoning is no part of the answer."""
    if not isinstance(content, list):
        return str(content or "")
    texts = []
    for part in content:
        fields = {"text": part} if isinstance(part, str) else mapping(part)
        if fields.get("type", "text") == kind:
            texts.append(str(fields.get(kind) or ""))
    return "".join(texts)


def _refusal(message: dict[str, Any]) -> str:
    return str(message.get("refusal") or _text_of(as_list(message.get("content")), "refusal"))


def _parsed_arguments(arguments: Any) -> Any:
    """Endpoints send the arguments as an object or as its JSON text. Text that is not JSON is kept as a string."""
    if isinstance(arguments, str):
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(arguments)
    return arguments


def _system_prompt(task: Task) -> str:
    if task.skill and task.invoke:
        skill_text = call_tool(task.folder, "read_file", {"path": task.skill.path}).text
        return f"Follow this skill, whose files are in {paths.parent(task.skill.path)}/.\n\n{skill_text}"
    if not task.offered:
        return "Do as asked."
    listing = "".join(f"\n- {skill.path}: {skill.description}" for skill in task.offered)
    return f"When one of these skills fits the request, read its file and follow it.{listing}"
