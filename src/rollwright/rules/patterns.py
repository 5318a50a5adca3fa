"""Patterns such as "{first} {last}", which make names and fill blanks from a game's lists."""

import re
from collections.abc import Mapping, Sequence

from rollwright.dice.roller import Roller

_PLACE = re.compile(r"\{([^{}]*)\}")


def list_ids(pattern: str) -> list[str]:
    return _PLACE.findall(pattern)


def fill(pattern: str, lists: Mapping[str, Sequence[str]], dice: Roller, key: str) -> str:
    return _PLACE.sub(lambda place: dice.pick(lists[place[1]], key), pattern)
