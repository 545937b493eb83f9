"""`new` as text."""

from collections.abc import Iterator

from skillvow.core import state
from skillvow.core.text import printable
from skillvow.handoffs.guide import AuthoringGuide
from skillvow.handoffs.scaffold import NewResult
from skillvow.reports.terminal import finding_lines, next_line


def scaffold_lines(done: NewResult) -> Iterator[str]:
    yield from finding_lines(done.findings)
    yield from (printable(f"wrote {path}") for path in done.written)
    yield next_line("skillvow check", "once its steps are written") if done.written else "Nothing was written."


def guide_lines(guide: AuthoringGuide) -> Iterator[str]:
    yield from ("Settle these with the author. Record as confirmed only what the author has said.", "")
    yield from (f"{number:>2}. {question}" for number, question in enumerate(guide.questions, 1))
    yield from ("", "Fill this in, empty `blocking` once nothing does, and run `skillvow new --handoff FILE`.", "")
    yield from ("```json", state.encode(guide.handoff).decode().rstrip(), "```")
