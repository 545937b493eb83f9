"""The text of a run that an assertion looks at."""

from skillvow.cases.assertions import ChangedFiles, RunPart, Target
from skillvow.core import globs
from skillvow.core.protocols import ToolCall
from skillvow.evals.graders.base import RunToGrade

_OLD_INPUT_LENGTH = 300


def target_text(target: Target, subject: RunToGrade) -> str:
    """Recordings find the judge's answers by a digest of this text, so a change here loses the recorded ones."""
    reply = subject.run.reply
    changes = subject.run.changes
    match target:
        case ChangedFiles(glob):
            return "\n".join(change.text for path, change in changes.items() if globs.matches(glob, path))
        case RunPart.ANSWER:
            return reply.answer
        case RunPart.CHANGED_PATHS:
            return "\n".join(changes)
        case RunPart.TRACE:
            calls = [f"{call.name} {call.input}" for call in reply.tools]
            return "\n".join([*calls, reply.answer])
        case RunPart.TRANSCRIPT:
            return _transcript(subject)
    raise NotImplementedError(target)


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
