"""OpenCode's stream has no last event, so its steps show whether the run ended."""

import pytest

from skillvow.runners.opencode import _OpenCodeStream

START = {"type": "step_start"}
CALL = {"type": "tool_use", "part": {"tool": "write", "state": {"status": "completed"}}}
REFUSED = {"type": "tool_use", "part": {"tool": "write", "state": {"status": "error", "error": "rejected"}}}
MORE = {"type": "step_finish", "part": {"reason": "tool-calls"}}
STOP = {"type": "step_finish", "part": {"reason": "stop"}}


@pytest.mark.parametrize(
    ("events", "is_complete"),
    [
        ([], False),
        ([START, CALL, MORE], False),
        ([START, REFUSED, MORE, START], False),
        ([START, CALL, MORE, START, STOP], True),
        ([START, REFUSED, MORE], True),
    ],
)
def test_a_stream_that_is_cut_short_is_not_complete(events, is_complete):
    stream = _OpenCodeStream()
    for event in events:
        stream.add_event(event)
    assert stream.is_complete is is_complete
