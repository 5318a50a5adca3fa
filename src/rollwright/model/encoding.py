"""Characters as JSON, and back."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec

from rollwright.errors import InvalidError, Remedy
from rollwright.model.character import FORMAT, Character
from rollwright.model.migration import from_format_1
from rollwright.model.patches import Fields
from rollwright.model.traits import FEWEST_FIELDS, PropertyValue, SavedTrait, Trait, as_saved
from rollwright.words import decode_text

# JSON lets these through as they are, and a terminal would act on them.
_ACTIVE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_USUAL_START = b'{\n  "format": %d,' % FORMAT
_KEYS = [b'  "%b": ' % name.encode() for name in Character.__struct_fields__]
# What a file with the wrong shape raises, where no schema stands in the way.
WRONG_SHAPE = (msgspec.ValidationError, RecursionError, LookupError, TypeError, AttributeError)


@lru_cache(maxsize=256)
def _lists_in(*names_then_types: Any) -> list[str] | None:
    """For a shape of trait that is sound and owns no others, the fields that are lists of words."""
    half = len(names_then_types) // 2
    types = dict(zip(names_then_types[:half], names_then_types[half:], strict=True))
    if not {*types.values()} <= {bool, int, str, list} or "traits" in types:
        return None
    try:
        msgspec.convert({name: kind() for name, kind in types.items()}, SavedTrait)
    except msgspec.ValidationError:
        return None
    return [name for name, kind in types.items() if kind is list]


def _is_sound(saved: Fields) -> bool:
    """A campaign has thousands of traits, in a few dozen shapes that are each checked once."""
    get = saved.get
    if (
        len(saved) == FEWEST_FIELDS
        and type(get("kind")) is type(get("id")) is type(get("name")) is str
    ):
        return type(get("level")) is int
    lists = _lists_in(*saved, *map(type, saved.values()))
    return lists is not None and not (lists and {type(w) for n in lists for w in saved[n]} - {str})


def _read_trait(_: type, saved: Any) -> Trait:
    if type(saved) is not dict or not _is_sound(saved):
        return _converted(saved)
    trait = object.__new__(Trait)
    trait.__dict__ = saved.copy()
    if "guidance" in saved:
        trait.guidance = tuple(trait.guidance)
    return trait


def _converted(saved: Any) -> Trait:
    try:
        fields: Any = msgspec.convert(saved, SavedTrait, dec_hook=_read_trait)
    except msgspec.ValidationError as error:
        # msgspec adds the trait's place in the file to a ValueError, but not to its own error.
        raise ValueError(str(error).replace(" - at `$.", " as its `")) from None
    trait = Trait(**fields)
    for name in saved.keys() - fields.keys():
        vars(trait)[name] = value = saved[name]
        words = value if type(value) is list else ()
        if type(value) in (dict, float) or not all(type(word) is str for word in words):
            raise ValueError(f"`{name}` should be a flag, a whole number, text or a list of texts")
    return trait


encode = msgspec.json.Encoder(enc_hook=as_saved).encode
_DECODER = msgspec.json.Decoder(Character, dec_hook=_read_trait)


def as_fields(value: Any) -> Any:
    """A character, or any part of one, as plain JSON values."""
    return msgspec.json.decode(encode(value))


def from_fields(fields: Fields) -> Character:
    return msgspec.convert(fields, Character, dec_hook=_read_trait)


def json_schema() -> dict[str, Any]:
    def refer(_: type) -> dict[str, Any]:
        return {"$ref": "#/$defs/SavedTrait"}

    (root, _, property), definitions = msgspec.json.schema_components(
        [Character, SavedTrait, PropertyValue], schema_hook=refer
    )
    definitions["SavedTrait"]["additionalProperties"] = property
    return {**root, "$defs": definitions}


def _escaped(json: bytes) -> str:
    text = json.decode()
    if json.isascii() and "\x7f" not in text:
        return text
    return _ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def json_line(character: Character) -> str:
    return _escaped(encode(character)) + "\n"


def json_text(character: Character) -> str:
    """A line for each field, trait and roll: easy to read, and to compare in version control."""
    fields = []
    for key, value in zip(_KEYS, msgspec.structs.astuple(character), strict=True):
        if not value or isinstance(value, str | int):
            fields.append(key + encode(value))
        elif isinstance(value, list):
            fields.append(b"%b[\n    %b\n  ]" % (key, b",\n    ".join(map(_inline, value))))
        else:
            fields.append(key + _inline(value))
    return _escaped(b"{\n%b\n}\n" % b",\n".join(fields))


def _inline(value: Any) -> bytes:
    return msgspec.json.format(encode(value), indent=0)


def decode_character(data: bytes, file: str) -> Character:
    characters = decode_characters(data, file)
    if len(characters) != 1:
        raise InvalidError(
            f"{file} holds {len(characters):,} characters, and this needs a file with one.",
            remedy=Remedy("split-file", {"file": file}),
        )
    return characters[0]


def decode_characters(data: bytes, file: str) -> list[Character]:
    """The characters in a file: one, a JSON array of them, or one to a line."""
    if data.startswith(_USUAL_START):  # any other file is looked at step by step
        with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return [_DECODER.decode(data)]
    text = decode_text(data, file, "A character's file must be UTF-8, so save it again as that.")
    try:
        if file.lower().endswith(".jsonl"):
            parsed = msgspec.json.Decoder().decode_lines(text)
        else:
            parsed = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        if re.match(r'[\s\[]*\{\s*"format"', text):
            raise InvalidError(
                f"{file} is cut short or damaged ({error}). Restore it from a copy."
            ) from None
        what = "empty" if not text.strip() else "not a Rollwright character: it is not JSON"
        raise InvalidError(f"{file} is {what}.") from None
    return [_character(each, file) for each in (parsed if isinstance(parsed, list) else [parsed])]


def _character(value: Any, file: str) -> Character:
    version = value.get("format") if isinstance(value, dict) else None
    if type(version) is not int or version < 1:
        raise InvalidError(f"{file} is not a Rollwright character: it has no format number.")
    if version > FORMAT:
        raise InvalidError(
            f"{file} is in format {version}, and this Rollwright reads up to format {FORMAT}. "
            "Upgrade Rollwright to open it. The file has not been touched."
        )
    try:
        return from_fields(from_format_1(value) if version == 1 else value)
    except WRONG_SHAPE as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InvalidError(f"{file} is not a whole Rollwright character: {cause}.") from None
