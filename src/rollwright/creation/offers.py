"""What random spending may buy: each trait's levels, with their costs and weights."""

from collections.abc import Iterable, Mapping

from rollwright.creation.archetypes import Leaning, level_weights
from rollwright.creation.counting import Builds, Offer, Rung
from rollwright.creation.pricing import PriceList
from rollwright.creation.settling import option_specialities


def minimums(prices: PriceList, pins: Mapping[str, int], leaning: Leaning) -> dict[str, int]:
    """The levels that an archetype needs. A biker's required Drive 2 is on a bike."""
    least = leaning.by_id(leaning.archetype.needs)
    by_option = option_specialities(prices.book, prices.options)
    for requirement in prices.unmet(pins):
        if own := by_option.get(requirement.trait):
            least[own] = max(least.get(own, requirement.at_least), requirement.at_least)
    return least


def can_afford(prices: PriceList, pins: Mapping[str, int], least: Mapping[str, int]) -> bool:
    """Whether some legal build has the pins and these least levels."""
    unmet = prices.unmet(pins)
    needed = [
        id
        for id in _candidates(prices, pins, least)
        if id in least or any(prices.spec(id).answers_to(each.trait) for each in unmet)
    ]
    return _builds(prices, pins, needed, least, None, 0).total > 0


def all_builds(
    prices: PriceList,
    pins: Mapping[str, int],
    least: Mapping[str, int],
    leaning: Leaning | None,
    may_leave: int,
) -> Builds:
    favoured = leaning.by_id(leaning.archetype.shares) if leaning else {}
    ids = _candidates(prices, pins, [*favoured, *least])
    return _builds(prices, pins, ids, least, leaning, may_leave)


def _candidates(prices: PriceList, pins: Mapping[str, int], named: Iterable[str]) -> list[str]:
    """The listed traits, and any other speciality that the options or the rules name."""
    by_option = option_specialities(prices.book, prices.options).values()
    required = [each.trait for each in prices.unmet(pins)]
    ids = dict.fromkeys([*prices.book.traits.listed, *by_option, *named, *required])
    specs = (prices.spec(id) for id in ids if id not in pins)
    return [spec.id for spec in specs if spec.curve and not spec.is_open]


def _builds(
    prices: PriceList,
    pins: Mapping[str, int],
    ids: list[str],
    least: Mapping[str, int],
    leaning: Leaning | None,
    may_leave: int,
) -> Builds:
    assert prices.budget is not None
    points, unmet = prices.budget - prices.price(pins).spent, prices.unmet(pins)
    offers = []
    for spec in map(prices.spec, ids):
        levels = range(max(spec.start, least.get(spec.id, spec.start)), prices.reach(spec).stop)
        costs = [cost for at in levels if (cost := prices.purchase(spec, at).cost) <= points]
        levels = levels[: len(costs)]
        weights = level_weights(prices, leaning, spec, levels) if leaning else [1] * len(costs)
        bits = [(1 << bit, r.at_least) for bit, r in enumerate(unmet) if spec.answers_to(r.trait)]
        meets = [sum(bit for bit, needed in bits if level >= needed) for level in levels]
        offers.append(Offer(spec.id, list(map(Rung, levels, costs, weights, meets))))
    return Builds(offers, points, len(unmet), may_leave)
