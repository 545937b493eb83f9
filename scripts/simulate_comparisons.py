"""Print the table of docs/comparing.md: the verdicts of `test --against` on simulated agents of known pass rates."""

import random
from collections import Counter

from skillvow.evals.against.statistics import Tally, estimate, regressed

COMPARISONS = 1000
SEED = 1
MIXED = (0.1, 0.3, 0.5, 0.7, 0.9)
SCENARIOS = [
    *(
        (f"{rate} on both", runs, [(rate, rate)] * cases)
        for rate, runs in [(0.9, 5), (0.5, 5), (0.5, 20)]
        for cases in (1, 5, 20)
    ),
    ("0.1 to 0.9 by case, on both", 5, [(rate, rate) for rate in MIXED] * 4),
    ("0.9, then 0.5", 5, [(0.9, 0.5)]),
    ("0.9, then 0.5", 5, [(0.9, 0.5)] * 5),
    ("0.9, then 0.5", 5, [(0.9, 0.5)] * 20),
    ("0.5, then 0.9", 5, [(0.5, 0.9)] * 5),
    ("0.9, then 0.8", 5, [(0.9, 0.8)] * 5),
    ("0.9, and one case falls to 0", 5, [(0.9, 0.0)] + [(0.9, 0.9)] * 19),
    ("0.9, and one case falls to 0", 10, [(0.9, 0.0)] + [(0.9, 0.9)] * 19),
]


def simulate(rates: list[tuple[float, float]], runs: int) -> Counter[str]:
    """`rates` has each case's chance to pass, before and after. Counts verdicts, alarms and intervals that are right."""
    generator = random.Random(SEED)
    truth = sum(after - before for before, after in rates) / len(rates)
    counts: Counter[str] = Counter()
    for _ in range(COMPARISONS):
        tallies = [
            Tally(runs, *(sum(generator.random() < rate for _ in range(runs)) for rate in pair)) for pair in rates
        ]
        found = estimate(tallies)
        assert found is not None
        counts[found.verdict] += 1
        counts["regressed"] += found.verdict == "worse" or any(regressed(tallies))
        counts["covered"] += found.low <= round(truth, 3) <= found.high
    return counts


def main() -> None:
    print("| Pass rate | Cases | Runs | `better` | `worse` | `regressed` | Interval holds the truth |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, runs, rates in SCENARIOS:
        counts = simulate(rates, runs)
        shares = " | ".join(f"{counts[key] / COMPARISONS:.1%}" for key in ("better", "worse", "regressed", "covered"))
        print(f"| {name} | {len(rates)} | {runs} | {shares} |")


if __name__ == "__main__":
    main()
