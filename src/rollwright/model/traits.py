"""A trait, in the one shape that every game shares, and lists of them."""

from collections.abc import Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Required, TypedDict

from rollwright.model.refs import TraitRef

PropertyValue = bool | int | str | list[str]


class Trait:
    """Changed in place while a character is being made, and never after.

    Any keyword beyond the fields is a property that the game declares. It is an attribute here
    and a field of its own in the file, and is None for a trait that lacks it.
    """

    # The properties are all that is in `__dict__`.
    __slots__ = (
        *("kind", "id", "name", "level", "cost", "effective", "grade", "detail", "traits"),
        *("overridden", "guidance", "__dict__"),
    )

    def __init__(
        self,
        /,
        kind: str,
        id: str,
        name: str,
        level: int,
        cost: int | None = None,
        effective: int | None = None,
        grade: str | None = None,
        detail: str | None = None,
        traits: "list[Trait] | None" = None,
        overridden: bool = False,
        guidance: tuple[str, ...] = (),
        **properties: PropertyValue | None,
    ) -> None:
        self.kind, self.id = kind, id
        self.name, self.level = name, level
        self.cost = cost  # at creation; a refund is negative
        self.effective = effective  # the level after modifiers
        self.grade = grade  # a degree in words, shown before the name
        self.detail = detail  # its blank
        self.traits = traits  # those that it owns, as a vehicle has a speed
        self.overridden = overridden  # given in place of what the method or the dice would give
        self.guidance = guidance
        if properties:
            self.__dict__ = properties

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # what copy and pickle look for is no property
            raise AttributeError(name)
        return None

    if TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> None: ...

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Trait):
            return NotImplemented
        return _fields(self) == _fields(other) and (
            self.__dict__ == other.__dict__ or self.properties == other.properties
        )

    def __repr__(self) -> str:
        return f"Trait({', '.join(f'{key}={value!r}' for key, value in as_saved(self).items())})"

    @property
    def ref(self) -> TraitRef:
        return TraitRef.parse(self.id)

    @property
    def properties(self) -> dict[str, PropertyValue]:
        return {name: value for name, value in sorted(self.__dict__.items()) if value is not None}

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


_fields = attrgetter(*SavedTrait.__annotations__)
_WITHOUT_EXTRAS = _fields(Trait("", "", "", 0))[4:]


def as_saved(trait: Trait) -> dict[str, Any]:
    """The fields that say something, then the properties."""
    values = _fields(trait)
    saved = {"kind": values[0], "id": values[1], "name": values[2], "level": values[3]}
    if values[4:] != _WITHOUT_EXTRAS:
        names = list(SavedTrait.__annotations__)[4:]
        for name, value, usual in zip(names, values[4:], _WITHOUT_EXTRAS, strict=True):
            if value != usual:
                saved[name] = value
    return saved | trait.properties if trait.__dict__ else saved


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


def by_id(traits: list[Trait]) -> dict[str, Trait]:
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
