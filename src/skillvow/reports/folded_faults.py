"""The faults on the first screen: the worst first, in the lines that there is room for."""

from collections.abc import Iterator

from skillvow.core.findings import Finding
from skillvow.core.text import count, join_some
from skillvow.reports.causes import ranked_causes
from skillvow.reports.terminal import cause_line, fitted, paint


def folded_faults(faults: list[Finding], room: int) -> Iterator[str]:
    """Failures come first. Within a level the codes take turns, so that a common fault does not hide a rare one."""
    causes_by_code = ranked_causes(faults)
    firsts = [causes[0][0] for causes in causes_by_code]
    places = [(code, turn) for code, causes in enumerate(causes_by_code) for turn in range(len(causes))]
    if len(places) > room:
        # Each code's first cause, then the other failures, then the other warnings.
        places.sort(key=lambda place: (place[1] > 0, firsts[place[0]].level, place[1]))
        room -= 1
    for code, turn in sorted(places[:room]):
        first, *others = causes_by_code[code][turn]
        yield cause_line(fitted(first), others)
    if hidden := places[room:]:
        codes = dict.fromkeys(firsts[code].code for code, _ in sorted(hidden))
        yield paint(
            f"     and {count(len(hidden), 'more', 'more')} ({join_some(codes)}); `skillvow check` lists them", "dim"
        )
