"""Versions as people write them in manifests, which follow no one scheme."""

import re


def have_one_scheme(version: str, other: str) -> bool:
    """A marketplace may count its releases by date, apart from its plugins'."""
    return _is_a_date(version) == _is_a_date(other)


def is_behind(version: str, other: str) -> bool:
    """By the first three numbers, since a fork may count its own changes in a fourth.

    >>> is_behind("1.9", "1.10"), is_behind("1.2", "1.2.0.1"), is_behind("2.0.0-rc.1", "2.0.0"), is_behind("1", "2026.8")
    (True, False, True, False)
    """
    return have_one_scheme(version, other) and _rank(version) < _rank(other)


def is_a_forks_version(version: str, original: str) -> bool:
    """As 1.2.0.1 is of 1.2.0."""
    return original.count(".") == 2 and version.rpartition(".")[0] == original


def _is_a_date(version: str) -> bool:
    return bool(re.match(r"20\d\d[.-]", version))


def _rank(version: str) -> tuple[list[int], bool]:
    release, *preview = re.split(r"-(?=[A-Za-z])", version.partition("+")[0])
    numbers = [int(digits) for digits in re.findall(r"\d{1,18}", release)]
    return [*numbers, 0, 0, 0][:3], not preview


def is_past_the_range(version: str, wanted: str) -> bool:
    """For a range that starts with `^` or `~`, as npm reads it. Any other gives False.

    >>> [is_past_the_range("0.2.0", wanted) for wanted in ("^0.1.5", "^0.2.0", "~0.1.0", ">=0.1.0")]
    [True, False, True, False]
    """
    if not re.fullmatch(r"[~^]\d+\.\d+\.\d+", wanted):
        return False
    lowest, _ = _rank(wanted)
    first_not_zero = next((index for index, number in enumerate(lowest) if number), 2)
    fixed = 2 if wanted.startswith("~") else first_not_zero + 1
    return _rank(version)[0][:fixed] > lowest[:fixed]
