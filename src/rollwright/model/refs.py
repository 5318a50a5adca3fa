"""The one place where a trait's written id is taken apart."""

import re
from collections.abc import Container
from functools import lru_cache
from itertools import count
from typing import NamedTuple

_WRITTEN = re.compile(r"(?:(.*)/)?(.*?)(?::(.*?))?(?:\.([0-9]{1,6}))?", re.DOTALL)


class TraitRef(NamedTuple):
    """Which trait: `drive:bike` has a speciality, `scholar.2` is a repeat, and `wagon/speed`
    belongs to another trait, its owner. `str` gives the written form, which files use."""

    id: str
    speciality: str = ""
    instance: int = 1
    owner: "TraitRef | None" = None

    @staticmethod
    @lru_cache(maxsize=4096)
    def parse(written: str) -> "TraitRef":
        found = _WRITTEN.fullmatch(written)
        assert found, "every part of the pattern is optional"
        owner, id, speciality, instance = found.groups()
        return TraitRef(
            id, speciality or "", int(instance or 1), TraitRef.parse(owner) if owner else None
        )

    @property
    def in_rules(self) -> str:
        """The id that the rules know it by, which is the same for every repeat and owner."""
        return f"{self.id}:{self.speciality}" if self.speciality else self.id

    @property
    def in_list(self) -> str:
        """Its id within the list of traits that holds it."""
        return self.in_rules if self.instance == 1 else f"{self.in_rules}.{self.instance}"

    @property
    def outermost(self) -> "TraitRef":
        """The character's own trait: this one, or the one that owns it."""
        return self.owner.outermost if self.owner else self

    def first_not_in(self, taken: "Container[TraitRef | None]") -> "TraitRef":
        """For one more of this trait: `scholar`, or else `scholar.2`, and so on."""
        refs = (self._replace(instance=number) for number in count(1))
        return next(each for each in refs if each not in taken)

    def __str__(self) -> str:
        return f"{self.owner}/{self.in_list}" if self.owner else self.in_list
