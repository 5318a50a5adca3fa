"""A trait, in the one shape that every game shares, and lists of them."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Required, TypedDict

from rollwright.model.refs import TraitRef

PropertyValue = bool | int | str | list[str]


class Trait:
    """Changed in place while a character is being made, and never after.

    Any keyword beyond the fields is a property that the game declares. It is an attribute here
    and a field of its own in the file, and is None for a trait that lacks it.
    """

    # A trait's `__dict__` has only what it was given, as its file does. These stand for the rest.
    cost: int | None = None  # at creation; a refund is negative
    effective: int | None = None  # the level after modifiers
    grade: str | None = None  # a degree in words, shown before the name
    detail: str | None = None  # its blank
    traits: "list[Trait] | None" = None  # those that it owns, as a vehicle has a speed
    overridden: bool = False  # given in place of what the method or the dice would give
    guidance: tuple[str, ...] = ()

    def __init__(self, /, kind: str, id: str, name: str, level: int, **more: Any) -> None:
        self.kind = kind
        self.id = id
        self.name = name
        self.level = level
        if more:
            self.__dict__.update(more)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # what copy and pickle look for is no property
            raise AttributeError(name)
        return None

    if TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> None: ...

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Trait):
            return NotImplemented
        return self.__dict__ == other.__dict__ or as_saved(self) == as_saved(other)

    def __repr__(self) -> str:
        return f"Trait({', '.join(f'{key}={value!r}' for key, value in as_saved(self).items())})"

    @property
    def ref(self) -> TraitRef:
        return TraitRef.parse(self.id)

    @property
    def properties(self) -> dict[str, PropertyValue]:
        own = self.__dict__
        return {name: own[name] for name in sorted(own.keys() - FIELDS) if own[name] is not None}

    @property
    def title(self) -> str:
        """The name with its grade and blank: "Serious Irrational Fear (Deep water)"."""
        name = f"{self.grade} {self.name}" if self.grade else self.name
        return f"{name} ({self.detail})" if self.detail and self.detail != self.name else name

    def as_owner(self) -> "list[Trait]":
        """Those that it owns. A mere label becomes a thing of its own kind, named by its blank."""
        if self.traits is None:
            self.kind, self.traits = self.ref.id, []
            self.name = self.detail = self.detail or self.name
        return self.traits

    @property
    def effective_level(self) -> int:
        return self.level if self.effective is None else self.effective


class SavedTrait(TypedDict, total=False):
    """A trait. Any other field is a property that its game declares."""

    kind: Required[str]
    id: Required[str]
    name: Required[str]
    level: Required[int]
    cost: int | None
    effective: int | None
    grade: str | None
    detail: str | None
    traits: list[Trait] | None
    overridden: bool
    guidance: tuple[str, ...]


FEWEST_FIELDS = len(SavedTrait.__required_keys__)  # most traits have just these fields
FIELDS = SavedTrait.__required_keys__ | SavedTrait.__optional_keys__
_USUAL = {name: vars(Trait)[name] for name in SavedTrait.__annotations__ if name in vars(Trait)}


def as_saved(trait: Trait) -> dict[str, Any]:
    """The fields that say something, then the properties."""
    own = trait.__dict__
    saved = {"kind": own["kind"], "id": own["id"], "name": own["name"], "level": own["level"]}
    if len(own) > FEWEST_FIELDS:
        for name in _in_order(*own):
            if own[name] != _USUAL.get(name):
                saved[name] = own[name]
    return saved


@lru_cache(maxsize=256)
def _in_order(*names: str) -> list[str]:
    return [name for name in _USUAL if name in names] + sorted(set(names) - FIELDS)


def copied(traits: list[Trait]) -> list[Trait]:
    copies = [Trait(**as_saved(trait)) for trait in traits]
    for copy in copies:
        if copy.traits is not None:
            copy.traits = copied(copy.traits)
    return copies


def find(traits: list[Trait], ref: TraitRef) -> Trait | None:
    if ref.owner:
        owner = find(traits, ref.owner)
        traits = (owner and owner.traits) or []
    id = ref.in_list
    return next((trait for trait in traits if trait.id == id), None)


def every_trait(
    traits: list[Trait], owner: TraitRef | None = None
) -> Iterator[tuple[TraitRef, Trait]]:
    """Each trait, followed by those that it owns."""
    for trait in traits:
        ref = trait.ref._replace(owner=owner) if owner else trait.ref
        yield ref, trait
        if trait.traits:
            yield from every_trait(trait.traits, ref)


def by_id(traits: Iterable[Trait]) -> dict[str, Trait]:
    return {trait.id: trait for trait in traits}


def numbered(traits: list[Trait]) -> list[Trait]:
    """Makes ids unique within a list, in place: a second Scholar becomes `scholar.2`."""
    if len(by_id(traits)) == len(traits):
        return traits
    seen: dict[str, int] = {}
    for trait in traits:
        id = trait.id
        seen[id] = instance = seen.get(id, 0) + 1
        if instance > 1:
            trait.id = trait.ref._replace(instance=instance).in_list
    return traits
