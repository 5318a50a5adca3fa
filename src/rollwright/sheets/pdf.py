"""Sheets and cards as PDF, through Typst. Users' text goes in as JSON, never as markup."""

import json
import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
import typst

from rollwright import limits
from rollwright.errors import InvalidError
from rollwright.sheets.sheet import Sheet
from rollwright.words import inert, look_up

_TEMPLATE = Path(__file__).parent / "templates" / "main.typ"
_PAPERS = {"a4": "a4", "letter": "us-letter"}


def pdf(sheets: Iterable[Sheet], *, cards: bool = False, paper: str = "a4") -> bytes:
    wanted = list(islice(sheets, limits.PDF_SHEETS + 1))
    if len(wanted) > limits.PDF_SHEETS:
        raise InvalidError(f"A PDF is limited to {limits.PDF_SHEETS:,} characters. Give a folder/.")
    data = {
        "sheets": _inert(msgspec.to_builtins(wanted)),
        "cards": cards,
        "paper": look_up("paper", paper, _PAPERS)[1],
    }
    compiler = typst.Compiler(str(_TEMPLATE), font_paths=_fonts())
    try:
        # Under PDF/A a missing glyph is an error. Otherwise Typst would draw an empty box.
        document = compiler.compile(
            sys_inputs={"data": json.dumps(data)}, pdf_standards="a-2b", pdf_tags=False
        )
    except typst.TypstError as error:
        raise _refusal(error.message) from None
    assert isinstance(document, bytes)
    return document


@cache
def _fonts() -> typst.Fonts:
    """Typst's own fonts, which cover Latin, Greek and Cyrillic, and then the system's."""
    return typst.Fonts()


def _inert(value: Any) -> Any:
    if isinstance(value, dict):
        return {inert(key): _inert(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_inert, value))
    return inert(value) if isinstance(value, str) else value


def _refusal(message: str) -> InvalidError:
    found = re.search(r'the text `"(.*?)"` could not be displayed', message)
    if found is None:
        return InvalidError(f"The PDF cannot be made: {message}")
    text = re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), found[1])
    names = ", ".join(f"U+{ord(c):04X} {unicodedata.name(c, 'with no name')}" for c in text)
    return InvalidError(
        f"No font on this computer has '{text}' ({names}). "
        "Install one that does, such as a Noto font, or use --format html."
    )
