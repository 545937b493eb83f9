"""Whether expected things happened in an order."""

from itertools import pairwise

from skillvow.cases.assertions import Order


def is_in_order(positions: list[list[int]], total: int, order: Order) -> bool:
    """`positions` has, for each expected thing, the rising places at which it happened among `total` events."""
    if not all(positions):
        return False
    if order is Order.ANY:
        return True
    if order is Order.EXACT:
        return len(positions) == total and all(place in places for place, places in enumerate(positions))
    if order is Order.FIRSTS_IN_ORDER:
        return all(earlier[0] < later[0] for earlier, later in pairwise(positions))
    reached = -1
    for places in positions:
        later_places = [place for place in places if place > reached]
        if not later_places:
            return False
        reached = later_places[0]
    return True
