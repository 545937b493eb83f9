"""`route` as text."""

from collections.abc import Iterator

import msgspec

from skillvow.core.text import one_line, printable
from skillvow.reports.terminal import paint
from skillvow.routing.estimate import RouteEvalResult
from skillvow.routing.router import RouteResult


def route_lines(routed: RouteResult) -> Iterator[str]:
    for chosen in routed.selected:
        how = chosen.reason if chosen.score is None else f"by description, {chosen.score:.2f}"
        yield f"{paint(chosen.skill, 'bold')}  {printable(how)}"
    if not routed.selected:
        yield "No skill applies."
    yield from ("", paint(f"Facts (level: {routed.level})", "dim"))
    for fact, value in msgspec.structs.asdict(routed.facts).items():
        own = (move for move in routed.moves if move.fact == fact)
        causes = ", ".join(
            f"{m.cause} {m.effect:+}" if isinstance(m.effect, int) else f"{m.cause} → {m.effect}" for m in own
        )
        shown = " ".join(value) if isinstance(value, tuple) else "" if value is None else str(value)
        yield f"  {fact:<13}{printable(shown or '-'):<14}  {paint(causes, 'dim') if causes else ''}".rstrip()
    for row in routed.why:
        yield printable(f"line {row.line}: {row.reason} {f'needs {row.unmet}' if row.unmet else 'matches'}")
    yield from map(printable, routed.remarks)


def estimate_lines(estimate: RouteEvalResult) -> Iterator[str]:
    for miss in estimate.misses:
        outcome = f"lost to {miss.won or 'nothing'}" if miss.should_trigger else "won, and should not have"
        yield f"{paint(miss.skill, 'bold')} {printable(outcome)}: {printable(one_line(miss.query, 110))}"
    yield f"An offline estimate by {printable(estimate.method)}. `skillvow test` measures the real agent."
    if estimate.accuracy is not None:
        among = f"{estimate.accuracy_among_all:.2f} among all skills"
        yield f"Top-1 accuracy on {estimate.should_trigger} queries: {estimate.accuracy:.2f} among the skills that have queries, {among}."
    if estimate.false_trigger_rate is not None:
        yield f"False triggers on {estimate.should_not_trigger} queries: {estimate.false_trigger_rate:.2f}."
