"""Caravan, a made-up game whose lifepath is a loop, and so needs Python steps."""

from collections import Counter
from pathlib import Path

from rollwright import Choices, GamePackage, Roller, Rules, Steps, Trait


class CaravanRules(Rules, frozen=True, kw_only=True):
    """The keys that Caravan adds to its rules file."""

    most_journeys: int
    journey_chance: int
    lessons: list[str]


class CaravanSteps(Steps[CaravanRules]):
    schema = CaravanRules
    parts = ("age", "journeys")

    def roll(self, dice: Roller, choices: Choices) -> list[Trait]:
        dice.begin("age")
        age = dice.roll(self.book.dice(self.rules.traits["age"].roll or ""), "age", "Age", "age")
        dice.begin("journeys")
        levels = Counter({"age": age})
        for journey in range(1, self.rules.most_journeys + 1):
            skill = dice.pick(self.rules.lessons, f"{journey}/lesson")
            dice.note(f"Journey {journey}", f"a year on the road teaches {skill}", skill)
            levels.update(["age", skill])
            if not dice.chance(self.rules.journey_chance, f"{journey}/again", "Another journey"):
                break
        specs = [(self.book.traits[id], level) for id, level in levels.items()]
        return [Trait(spec.kind, spec.id, spec.name, level) for spec, level in specs]


game = GamePackage(Path(__file__).parent / "rules.toml", CaravanSteps)
