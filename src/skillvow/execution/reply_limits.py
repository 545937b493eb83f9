"""Keeping a reply small enough to be recorded."""

from collections.abc import Sequence

from msgspec.structs import replace

from skillvow.core.protocols import Reply

_MAX_TOTAL_LENGTH = 200_000
"""For all the tool results of a reply, and again for all its messages before the answer."""
_CUT = "\n[cut]\n"


def bounded(reply: Reply) -> Reply:
    """Cut the middle out of the longest texts. Remove keys first, since half a key is not recognised."""
    result_length = _fair_length([call.result or "" for call in reply.tools])
    message_length = _fair_length(reply.messages[:-1])
    return _with_lengths(reply, result_length, message_length)


def _with_lengths(reply: Reply, result_length: int, message_length: int) -> Reply:
    return replace(
        reply,
        tools=tuple(replace(call, result=call.result and cut(call.result, result_length)) for call in reply.tools),
        messages=(*(cut(text, message_length) for text in reply.messages[:-1]), *reply.messages[-1:]),
        turns=tuple(_with_lengths(turn, result_length, message_length) for turn in reply.turns),
    )


def _fair_length(texts: Sequence[str]) -> int:
    """The most that one text may keep, so that they all fit."""
    room = _MAX_TOTAL_LENGTH
    for done, length in enumerate(sorted(map(len, texts))):
        share = room // (len(texts) - done)
        if length > share:
            return share
        room -= length
    return _MAX_TOTAL_LENGTH


def cut(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    half = length // 2
    return text[:half] + _CUT + text[len(text) - half :]
