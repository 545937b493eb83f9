"""`new` as text."""

from collections.abc import Iterator

from skillvow.core import state
from skillvow.core.text import printable
from skillvow.handoffs.guide import AuthoringGuide
from skillvow.handoffs.scaffold import NewResult
from skillvow.reports.terminal import finding_lines, next_line


def scaffold_lines(result: NewResult) -> Iterator[str]:
    yield from finding_lines(result.findings)
    if not result.written:
        yield "Nothing was written."
        return
    for path in result.written:
        yield printable(f"wrote {path}")
    yield next_line("skillvow check", "once its steps are written")


def guide_lines(guide: AuthoringGuide) -> Iterator[str]:
    yield "Settle these with the author. Record as confirmed only what the author has said."
    yield ""
    for number, question in enumerate(guide.questions, 1):
        yield f"{number:>2}. {question}"
    yield ""
    yield "Fill this in, empty `blocking` once nothing does, and run `skillvow new --handoff FILE`."
    yield ""
    yield "```json"
    yield state.encode(guide.handoff).decode().rstrip()
    yield "```"
