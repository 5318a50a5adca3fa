"""Patterns such as "{first} {last}", which make names and fill blanks from a game's lists."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from rollwright.dice.roller import Roller

_PLACE = re.compile(r"\{([^{}]*)\}")


def list_ids(pattern: str) -> list[str]:
    return _PLACE.findall(pattern)


@lru_cache(maxsize=256)
def pieces_of(pattern: str) -> tuple[str, ...]:
    """The pattern's own text at the even places, and the lists' ids at the odd ones."""
    return tuple(_PLACE.split(pattern))


def fillable(patterns: Sequence[str], lists: Mapping[str, Sequence[str]]) -> list[str]:
    """Those whose lists no house rule has removed."""
    return [pattern for pattern in patterns if lists.keys() >= set(list_ids(pattern))]


def fill(pattern: str, lists: Mapping[str, Sequence[str]], dice: Roller, key: str) -> str:
    pieces = list(pieces_of(pattern))
    for at in range(1, len(pieces), 2):
        pieces[at] = dice.pick(lists[pieces[at]], key)
    return "".join(pieces)
