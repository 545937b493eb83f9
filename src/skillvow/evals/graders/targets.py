"""The text of a run that an assertion looks at."""

from collections.abc import Iterator
from typing import Any

from skillvow.cases.assertions import RunPart, Target, WorkspaceFiles
from skillvow.core.protocols import Reply, ToolCall
from skillvow.evals.graders.base import RunToGrade
from skillvow.evals.graders.calls import compact_json, input_of
from skillvow.evals.graders.workspace_texts import created_paths, diff_text, files_text

_OLD_INPUT_LENGTH = 300


def target_text(target: Target, subject: RunToGrade) -> str:
    """Recordings find the judge's answers by a digest of this text, so a change here loses the recorded ones."""
    reply = subject.run.reply
    changes = subject.run.changes
    match target:
        case RunPart.ANSWER:
            return reply.answer
        case RunPart.TRIMMED_ANSWER:
            return reply.answer.strip()
        case RunPart.ALL_ANSWERS:
            return "\n".join(_messages(reply))
        case RunPart.JSON_TRACE:
            return "\n".join(map(compact_json, _trace_events(reply)))
        case RunPart.CHANGED_PATHS:
            return "\n".join(changes)
        case WorkspaceFiles(glob):
            return files_text(subject.run, glob)
        case RunPart.CREATED_PATHS:
            return "\n".join(created_paths(subject.run))
        case RunPart.DIFF:
            return diff_text(subject.run)
        case RunPart.TRACE:
            calls = [f"{call.name} {call.input}" for call in reply.tools]
            return "\n".join([*calls, reply.answer])
        case RunPart.TRANSCRIPT:
            return _transcript(subject)


def separate_texts(target: Target, subject: RunToGrade) -> list[str]:
    """The target's files or messages, one by one. A file's lines end with LF."""
    if target is RunPart.ALL_ANSWERS:
        return _messages(subject.run.reply)
    if not isinstance(target, WorkspaceFiles):
        return [target_text(target, subject)]
    files = subject.run.end.texts.get(target.glob)
    texts = [target_text(target, subject)] if files is None else files.values()
    return [text.replace("\r\n", "\n") for text in texts]


def why_unseen(target: Target, subject: RunToGrade) -> str | None:
    """Why the runner cannot show the target, if it cannot."""
    if target is RunPart.JSON_TRACE and not subject.observes:
        return "the runner does not tell which tools were called"
    return None


def _messages(reply: Reply) -> list[str]:
    return [message for turn in reply.turns or (reply,) for message in turn.messages or (turn.answer,)]


def _trace_events(reply: Reply) -> Iterator[dict[str, Any]]:
    """In the shape of Claude Code's events. In each turn, the calls and their results come before the messages."""
    for turn in reply.turns or (reply,):
        for call in turn.tools:
            yield _event("assistant", {"type": "tool_use", "name": call.name, "input": input_of(call)})
            if call.result is not None:
                yield _event("user", {"type": "tool_result", "content": call.result, "is_error": call.failed})
        for message in _messages(turn):
            yield _event("assistant", {"type": "text", "text": message})


def _event(role: str, block: dict[str, Any]) -> dict[str, Any]:
    return {"type": role, "message": {"role": role, "content": [block]}}


def _transcript(subject: RunToGrade) -> str:
    reply = subject.run.reply
    sections = [f"The request:\n{subject.prompt}", f"The answer:\n{reply.answer}"]
    for path, change in subject.run.changes.items():
        if change.content:
            sections.append(f"The file {path}:\n{change.text}")
    if reply.tools:
        calls = "\n".join(f"{call.name} {_input_for_judge(call)}" for call in reply.tools)
        sections.append(f"The tool calls:\n{calls}")
    return "\n\n".join(sections)


def _input_for_judge(call: ToolCall) -> str:
    """The judge's answers in an older recording were given for the start of each input, and are found only by it."""
    return call.input if call.whole else call.input[:_OLD_INPUT_LENGTH]
