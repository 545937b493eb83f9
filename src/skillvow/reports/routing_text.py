"""`route` as text."""

from collections.abc import Iterator

import msgspec

from skillvow.core.text import count, one_line, printable
from skillvow.reports.terminal import paint
from skillvow.routing.derivation import FactChange
from skillvow.routing.estimate import RouteEvalResult, RoutingConfusion
from skillvow.routing.explanation import RankExplanation
from skillvow.routing.router import RouteResult, SelectedSkill

_MAX_CONFUSIONS = 15


def route_lines(result: RouteResult, *, with_facts: bool = True) -> Iterator[str]:
    yield from map(_selected_line, result.selected)
    if not result.selected:
        yield "No skill applies."
    if with_facts or result.ranking:
        yield ""
    if with_facts:
        yield from _fact_lines(result)
    for row in result.why:
        outcome = f"needs {row.unmet}" if row.unmet else "matches"
        yield printable(f"line {row.line}: {row.reason} {outcome}")
    if result.ranking:
        yield from map(printable, _ranking_lines(result.ranking, result.selected))
    yield from map(printable, result.remarks)


def _fact_lines(result: RouteResult) -> Iterator[str]:
    yield paint(f"Facts ({_table_labels(result)})", "dim")
    for fact, value in msgspec.structs.asdict(result.facts).items():
        changes = [change for change in result.moves if change.fact == fact]
        yield _fact_line(fact, value, changes)


def _ranking_lines(ranking: RankExplanation, selected: list[SelectedSkill]) -> Iterator[str]:
    if ranking.not_ranked:
        yield f"{ranking.skill} is not ranked: it {ranking.not_ranked}"
    else:
        by_words = f"on the words: {', '.join(ranking.words)}" if ranking.words else "by meaning alone"
        yield f"{ranking.skill} ranks {ranking.rank} by description ({ranking.score:.2f}), {by_words}"
        if not ranking.fits:
            yield "  that is too little of the request to select it"
        elif all(entry.skill != ranking.skill for entry in selected):
            yield "  other skills rank too far ahead to select it"
    if ranking.first:
        lead = f", ahead on the words: {', '.join(ranking.first_words)}" if ranking.first_words else ""
        yield f"  {ranking.first} is first{lead}"
    for host, why in ranking.not_listed.items():
        yield f"  {host} does not list it: it {why}"


def selected_names(result: RouteResult) -> str:
    """The whole result on one line, for `--facts -`."""
    names = " ".join(selected.skill for selected in result.selected)
    return printable(names or "-")


def _table_labels(result: RouteResult) -> str:
    labels = {"level": result.level, "policyVersion": result.policy_version, "ruleClass": result.rule_class}
    return ", ".join(f"{name}: {value}" for name, value in labels.items() if value is not None)


def _selected_line(selected: SelectedSkill) -> str:
    reason = selected.reason if selected.score is None else f"by description, {selected.score:.2f}"
    return f"{paint(selected.skill, 'bold')}  {printable(reason)}"


def _fact_line(fact: str, value: object, changes: list[FactChange]) -> str:
    line = f"  {fact:<13}{printable(_value_text(value)):<14}"
    if changes:
        causes = ", ".join(map(_change_text, changes))
        line += f"  {paint(causes, 'dim')}"
    return line.rstrip()


def _value_text(value: object) -> str:
    if value is None:
        return "-"
    if isinstance(value, tuple):
        return " ".join(value) or "-"
    return str(value)


def _change_text(change: FactChange) -> str:
    if isinstance(change.effect, int):
        return f"{change.cause} {change.effect:+}"
    return f"{change.cause} → {change.effect}"


def estimate_lines(estimate: RouteEvalResult) -> Iterator[str]:
    for miss in estimate.misses:
        outcome = f"lost to {miss.won or 'nothing'}" if miss.should_trigger else "won, and should not have"
        yield f"{paint(miss.skill, 'bold')} {printable(outcome)}: {printable(one_line(miss.query, 110))}"
    yield from _confusion_lines(estimate.confusions)
    for path in estimate.unread:
        yield printable(f"{path} could not be read, so it is left out. `skillvow check` says why.")
    yield f"An offline estimate by {printable(estimate.method)}. `skillvow test` measures the real agent."
    if estimate.accuracy is not None:
        yield (
            f"Top-1 accuracy on {count(estimate.should_trigger, 'query', 'queries')}: "
            f"{estimate.accuracy:.2f} among the skills that have queries, "
            f"{estimate.accuracy_among_all:.2f} among all skills."
        )
    if estimate.false_trigger_rate is not None:
        queries = count(estimate.should_not_trigger, "query", "queries")
        yield f"False triggers on {queries}: {estimate.false_trigger_rate:.2f}."


def _confusion_lines(confusions: list[RoutingConfusion]) -> Iterator[str]:
    if not confusions:
        return
    yield ""
    yield paint("Confused skills (queries, whose they are → who wins them)", "dim")
    for confusion in confusions[:_MAX_CONFUSIONS]:
        yield printable(f"  {confusion.queries:>3}  {confusion.skill} → {confusion.won}")
    if len(confusions) > _MAX_CONFUSIONS:
        yield f"  and {len(confusions) - _MAX_CONFUSIONS} more; --format json lists all"
    yield ""
