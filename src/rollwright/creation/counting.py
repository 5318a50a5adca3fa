"""Counts every way to spend some points, so that one can be drawn without retrying.

`ways[i][unmet][points]` is the total weight of the ways in which offers i and later spend exactly
`points` and meet the requirements in the bit set `unmet`. A draw picks a number below the total
and reads it off as one level per offer. The counts are whole numbers of any size, so a draw is
exact and the same on every machine.
"""

from itertools import repeat
from math import gcd
from operator import add, mul
from typing import NamedTuple

from rollwright import limits
from rollwright.errors import InvalidError


class Rung(NamedTuple):
    """A level that a trait can be bought at. `meets` is a bit for each requirement it meets."""

    level: int
    cost: int
    weight: int = 1
    meets: int = 0


class Offer(NamedTuple):
    id: str
    rungs: list[Rung]


class Builds:
    """The builds that spend the most, and those that leave no more than `may_leave`."""

    def __init__(self, offers: list[Offer], points: int, requirements: int, may_leave: int) -> None:
        # Those that can meet a requirement go first, which leaves most rows with none to track.
        self._offers = offers = sorted(
            map(_reduced, offers), key=lambda o: not any(r.meets for r in o.rungs)
        )
        self._unmet = (1 << requirements) - 1
        most = min(points, sum(max((r.cost for r in o.rungs), default=0) for o in offers))
        self.cells = len(offers) * (most + 1) << requirements
        weighted = any(rung.weight > 1 for offer in offers for rung in offer.rungs)
        work = sum(len(offer.rungs) for offer in offers) * (most + 1) * (4 if weighted else 1)
        work = max(work, 100) << max(requirements - 1, 0)
        if work > limits.SPENDING_WORK:
            raise InvalidError(
                f"This game is too large to spend at random: levels on offer × points is {work:,} "
                "(× 4 with archetypes, × 2 for each further requirement), "
                f"and the limit is {limits.SPENDING_WORK:,}."
            )
        self._ways = [[[1] + [0] * most] + [[0] * (most + 1)] * self._unmet]
        for offer in reversed(offers):
            after = self._ways[-1]
            self._ways.append([_row(offer, after, unmet) for unmet in range(self._unmet + 1)])
        self._ways.reverse()
        whole = self._ways[0][self._unmet]
        best = max((spent for spent, ways in enumerate(whole) if ways), default=0)
        enough = max(min(best, points - may_leave), 0)
        self._sums = [(spent, whole[spent]) for spent in range(enough, best + 1)]
        self.total = sum(ways for _, ways in self._sums)

    def build(self, number: int) -> dict[str, int]:
        """The levels of the build with this number, from 0 to below `total`."""
        for points, ways in self._sums:  # noqa: B007
            if number < ways:
                break
            number -= ways
        levels, unmet = {}, self._unmet
        for (id, rungs), after in zip(self._offers, self._ways[1:], strict=True):
            for level, cost, weight, meets in rungs:
                ways = weight * after[unmet & ~meets][points - cost]
                if number < ways:
                    levels[id] = level
                    number, points, unmet = number // weight, points - cost, unmet & ~meets
                    break
                number -= ways
        return levels


def _reduced(offer: Offer) -> Offer:
    """The same odds with smaller weights, which keeps the counts short."""
    common = gcd(*(rung.weight for rung in offer.rungs))
    return Offer(offer.id, [rung._replace(weight=rung.weight // common) for rung in offer.rungs])


def _row(offer: Offer, after: list[list[int]], unmet: int) -> list[int]:
    row = [0] * len(after[0])
    for _, cost, weight, meets in offer.rungs:
        if any(rest := after[unmet & ~meets]):
            row[cost:] = map(
                add, row[cost:], rest if weight == 1 else map(mul, rest, repeat(weight))
            )
    return row
