"""Random spending: keeps what is pinned, and draws the rest among the legal builds."""

from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import NamedTuple

from rollwright.character import Drawn, Options
from rollwright.creation import archetypes, offers
from rollwright.creation.archetypes import Leaning
from rollwright.creation.counting import Builds
from rollwright.creation.pricing import PriceList
from rollwright.creation.settling import resolved
from rollwright.dice.roller import Roller
from rollwright.errors import IllegalError, Violation
from rollwright.rules.options import ARCHETYPE
from rollwright.rules.rulebook import Rulebook
from rollwright.words import plural

_CACHED_CELLS = 400_000
_cache: dict[Hashable, Builds] = {}


class Brief(NamedTuple):
    """All that random spending depends on, in a form that can be cached."""

    book: Rulebook
    budget: int
    may_leave: int
    options: tuple[tuple[str, int | str], ...]
    fixed: frozenset[str]  # the options that an archetype may not choose
    pins: tuple[tuple[str, int], ...]  # keyed as given, so plain `drive` follows the vehicle
    names: tuple[tuple[str, str], ...]

    def under(self, chosen: Options) -> tuple[PriceList, dict[str, int]]:
        """The prices and pins once an archetype has chosen its options."""
        options = dict(self.options) | chosen
        prices = PriceList(self.book, options, self.budget, dict(self.names))
        return prices, resolved(self.book, dict(self.pins), options)


def spend(brief: Brief, dice: Roller) -> Drawn:
    fitting = _fitting(brief)
    if not fitting:
        prices, pins = brief.under({})
        builds = _builds(brief, prices, pins, None, needs=False)
        assert builds, "_fitting has found that some build is legal"
        return _drawn(prices, {}, builds, dice)
    id = list(fitting)[dice.weighted([weight for weight, _ in fitting.values()], "archetype")]
    archetype = brief.book.rules.archetypes[id]
    chosen = {ARCHETYPE: id, **dice.pick(fitting[id][1], "options")}
    prices, pins = brief.under(chosen)
    specialities = tuple(
        (family, dice.pick(archetypes.speciality_choices(prices, archetype, family, pins), family))
        for family in archetypes.open_families(prices, archetype)
    )
    leaning = Leaning(id, archetype, specialities)
    # The type's usual minimums may need all the points that its flaws give, or be out of reach.
    for flaws_dice, needs in ((dice, True), (None, True), (dice, False)):
        flaws = _flaws(prices, leaning, pins, flaws_dice)
        if builds := _builds(brief, prices, pins | flaws, leaning, needs=needs):
            return _drawn(prices, flaws, builds, dice)
    raise AssertionError("_fitting has found that some build is legal")


def _drawn(prices: PriceList, flaws: dict[str, int], builds: Builds, dice: Roller) -> Drawn:
    levels = flaws | builds.build(dice.below(builds.total, "levels"))
    traits = prices.book.traits
    bought = {id: level for id, level in levels.items() if level != traits[id].start}
    rules = {id: prices.book.options[id].rule for id in prices.options}
    return Drawn({id: v for id, v in prices.options.items() if not rules[id].is_number}, bought)


@lru_cache(maxsize=256)
def _fitting(brief: Brief) -> dict[str, tuple[int, list[Options]]]:
    """The archetypes that suit what was given: each one's weight, and the options it may choose.

    Raises IllegalError if no legal build has the pins.
    """
    given = dict(brief.options)
    everyone = brief.book.rules.archetypes
    ranked: dict[str, tuple[tuple[bool, bool], float, list[Options]]] = {}
    for id in [str(given[ARCHETYPE])] if ARCHETYPE in given else everyone:
        archetype = everyone[id]
        suits, combinations = _option_choices(brief, archetype.options)
        possible = [each for each in combinations if not _impossible(brief, each)]
        if not possible and not _impossible(brief, {}):
            suits, possible = False, [{}]
        if possible:
            prices, pins = brief.under(possible[0])
            first = tuple(
                (family, archetypes.speciality_choices(prices, archetype, family, pins)[0])
                for family in archetypes.open_families(prices, archetype)
            )
            leaning = Leaning(id, archetype, first)
            affordable = offers.can_afford(prices, pins, offers.minimums(prices, pins, leaning))
            ranked[id] = (suits, affordable), archetypes.fit(prices, leaning, pins), possible
    if not ranked:
        if violations := _impossible(brief, {}):
            raise IllegalError("What was given cannot be kept:", violations + _way_out(brief))
        return {}
    best = max(rank for rank, _, _ in ranked.values())
    top = max(fit for rank, fit, _ in ranked.values() if rank == best)
    return {
        id: (weight, possible)
        for id, (rank, fit, possible) in ranked.items()
        if rank == best and (weight := int(20 * fit / top) if top else 1)
    }


def _option_choices(brief: Brief, wanted: Mapping[str, list[str]]) -> tuple[bool, list[Options]]:
    """Whether an archetype suits the options given, and every way to choose its other ones."""
    given, suits = dict(brief.options), True
    combinations: list[Options] = [{}]
    for id, words in wanted.items():
        values = [brief.book.options[id].read(word) for word in words]
        if id in brief.fixed:
            suits &= given[id] in values
        elif id in given:
            combinations = [each | {id: value} for each in combinations for value in values][:64]
    return suits, combinations


def _impossible(brief: Brief, chosen: Options) -> list[Violation]:
    """Why no legal build has the pins. Points are never sold back to pay for them."""
    prices, pins = brief.under(chosen)
    pricing = prices.price(pins)
    shortfalls = [prices.shortfall(requirement) for requirement in prices.unmet(pins)]
    if violations := [each for each in pricing.violations if each not in shortfalls]:
        return violations
    if not shortfalls or offers.can_afford(prices, pins, {}):
        return []
    left = plural(brief.budget - pricing.spent, "point")
    return [*shortfalls, Violation(f"That cannot be bought with the {left} left, within the caps.")]


def _way_out(brief: Brief) -> list[Violation]:
    prices, pins = brief.under({})
    specs = (
        spec for spec in brief.book.traits.listed.values() if spec.curve and spec.id not in pins
    )
    sellable = next((spec for spec in specs if spec.start - 1 in prices.reach(spec)), None)
    if sellable is None or (prices.price(pins).spent <= brief.budget and not prices.unmet(pins)):
        return []
    example = f"{sellable.id}={sellable.start - 1}"
    return [Violation(f"Nothing is lowered to pay for it unless you say so, as with {example}.")]


def _flaws(
    prices: PriceList, leaning: Leaning, pins: Mapping[str, int], dice: Roller | None
) -> dict[str, int]:
    """The archetype's levels below a trait's start, within the caps. Without dice, all of them."""
    flaws: dict[str, int] = {}
    settled = dict(leaning.specialities)
    for key, chances in leaning.archetype.below.items():
        spec = prices.spec(settled.get(key, key))
        if spec.id in pins or any(spec.answers_to(each.trait) for each in prices.requirements()):
            continue
        for level, chance in zip(
            range(spec.start - 1, prices.reach(spec).start - 1, -1), chances, strict=False
        ):
            if chance <= (dice.below(100, spec.id) if dice else 0):
                break
            tried = {**pins, **flaws, spec.id: level}
            ledger = [prices.purchase(prices.spec(id), at) for id, at in tried.items()]
            if any(prices.refund_violations(ledger)):
                break
            flaws[spec.id] = level
    return flaws


def _builds(
    brief: Brief,
    prices: PriceList,
    pins: Mapping[str, int],
    leaning: Leaning | None,
    *,
    needs: bool,
) -> Builds | None:
    """The table to draw from, or None if the archetype's minimums cannot be afforded."""
    lean = leaning and (leaning.id, leaning.specialities, needs)
    key = (brief, tuple(prices.options.values()), tuple(pins.items()), lean)
    if builds := _cache.get(key):
        return builds
    least = offers.minimums(prices, pins, leaning) if leaning and needs else {}
    if least and not offers.can_afford(prices, pins, least):
        return None
    builds = offers.all_builds(prices, pins, least, leaning, brief.may_leave)
    if sum(each.cells for each in list(_cache.values())) > _CACHED_CELLS:
        _cache.clear()
    _cache[key] = builds
    return builds
