"""Finds mistyped ids in house rules. `[tables.mould]` is well formed, but would change nothing."""

from collections.abc import Iterator
from typing import Any

from rollwright.character import Document
from rollwright.rules.documents import matches
from rollwright.rules.patterns import list_ids
from rollwright.rules.schema import Problem
from rollwright.words import nearest


def lookalikes(game: Document, house: Document) -> Iterator[Problem]:
    """New entries that nothing names or describes, and that are spelt like an existing one."""
    named = {*_texts(game), *_texts(house)}
    offered = [section for _, section in matches(game, ("options", "*", "choices_from"))]
    for (section, id), entry in matches(house, ("*", "*")):
        existing = game.get(section)
        if not isinstance(existing, dict) or not isinstance(entry, dict | list):
            continue
        described = isinstance(entry, dict) and entry.keys() & {"name", "about"}
        if id in existing or id in named or section in offered or described or ":" in id:
            continue
        if meant := nearest(id, existing, 0.8):
            yield Problem(
                (section, id),
                f"the game has no such entry, and nothing uses it. Did you mean '{meant}'?",
            )


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
        yield from list_ids(value)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
