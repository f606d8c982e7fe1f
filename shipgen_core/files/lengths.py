"""Lengths and their units, as tables of offsets write them in cells, headings and notes."""

import re
from collections.abc import Iterable
from math import isfinite
from typing import NamedTuple
from unicodedata import normalize

from ..errors import UnsettledUnits
from ..reconstruct.reading import UNITS
from .text import number

_SPELLINGS = {
    "mm": r"mm|millimet(?:re|er)s?",
    "cm": r"cm|centimet(?:re|er)s?",
    "m": r"m|met(?:re|er)s?",
    "ft": r"ft|feet|foot|['’′]",
    "in": r"inch(?:es)?|ins?|[\"”]|''",
}
UNIT = rf"(?:{'|'.join(reversed(_SPELLINGS.values()))})(?![a-z])"
_FRACTIONS = {"¼": " 1/4", "½": " 1/2", "¾": " 3/4", "⅛": " 1/8", "⅜": " 3/8", "⅝": " 5/8"}
_PLAIN = str.maketrans(_FRACTIONS | {"⅞": " 7/8", "–": "-", "″": '"'})
_MIXED = r"(?:\d+[ -]+)?\d+/[1-9]\d*|\d+(?:[.,]\d+)*(?:e[-+]?\d+)?|[.,]\d+"
_FEET_INCHES = rf"(\d+) ?(?:{_SPELLINGS['ft']})\.?[ -]*({_MIXED}) ?(?:{_SPELLINGS['in']})?"
_EIGHTHS = r"(\d{1,3})(?:-(1[01]|0?\d)(?:-(\d\d?))?|\.(1[01]|0?\d)\.(\d\d?)) ?([-+]?)"
_QUANTITY = rf"({_MIXED}) ?(?:[(\[]?({UNIT})[)\]]?)?"
# Any length within a text. Its groups are of no use.
LENGTH = rf"[-+]?(?:{_FEET_INCHES}|\d+-\d+-\d+[-+]?|{_QUANTITY})"
_STATEMENT = re.compile(
    r"(?P<feet>\b(?:feet|ft)\W+(?:and\W+)?in(?:ches|s)?\b(?:\W+(?:and\W+)?(?:eighths|8ths))?)"
    r"|(?:[(\[_]|\b[xyz] ?/ ?|\bin (?:decimal )?|\b(?:units?|dimensions)\W+(?:are )?)"
    rf"(?!in +\w|['\"’”])(?P<led>{UNIT})(?![\d²³/^])"
    rf"|(?:^|(?<=[^\d\s])[,;:\t|-]|\b[xyz]\b) *(?P<alone>{UNIT})(?= *(?:[,;\t|]|\.?$))"
)
_SCOPES = {
    "x": r"\bx(?![a-z])|station|frame|distance|position",
    "y": r"\by(?![a-z])|breadth|width",
    "z": r"\bz(?![a-z])|waterline|\bwl|height",
}


class Length(NamedTuple):
    value: float
    unit: str | None = None  # None is the table's own

    def to(self, unit: str) -> float:
        return self.value * (UNITS[self.unit or unit] / UNITS[unit])


def plain(text: str) -> str:
    """In lower case, with fractions and dashes as a keyboard has them."""
    return normalize("NFKC", text.translate(_PLAIN)).lower().strip()


def unit_named(word: str | None) -> str | None:
    return next((u for u, names in _SPELLINGS.items() if re.fullmatch(names, word or "")), None)


def _mixed_number(text: str, comma: bool) -> float | None:
    if fraction := re.fullmatch(r"(?:(\d+)[ -]+)?(\d+)/(\d+)", text):
        return float(fraction[1] or 0) + float(fraction[2]) / float(fraction[3])
    return number(text, comma and "," in text)


def parse_length(text: str, comma: bool = False, parts: int = 8) -> Length | None:
    """From plain text such as 1.5, 600 mm, 9 1/2, 3' 4" or 3-4-5+.

    The last is in feet, inches and so many `parts` of an inch, and + or - is half a part.
    """
    sign = -1 if text.startswith("-") else 1
    text = re.sub(r"^[-+] ?", "", text)
    if found := re.fullmatch(_QUANTITY, text):
        value = _mixed_number(found[1], comma)
        if value is not None and isfinite(value):
            return Length(sign * value, unit_named(found[2]))
    if found := re.fullmatch(_FEET_INCHES, text):
        inches = _mixed_number(found[2], comma)
        return None if inches is None else Length(sign * (float(found[1]) + inches / 12), "ft")
    if (found := re.fullmatch(_EIGHTHS, text)) and (part := int(found[3] or found[5] or 0)) < parts:
        nudge = {"+": 0.5, "-": -0.5, "": 0}[found[6]]
        inches = int(found[2] or found[4]) + (part + nudge) / parts
        return Length(sign * (int(found[1]) + inches / 12), "ft")
    return None


def stated_units(texts: Iterable[str]) -> dict[str, str]:
    """The units that headings and notes state for x, y and z, and under "" for all else.

    "x (mm)" and "All dimensions in feet" state a unit, and "131 feet motor yacht" does not.
    """
    stated: dict[str, str] = {}
    for text in (plain(text).replace('"', "") for text in texts):
        start = 0
        for found in _STATEMENT.finditer(text):
            word = found["led"] or found["alone"]
            unit = unit_named(word) or "ft"
            subject = text[start : found.end()]
            start = found.end()
            scopes = [axis for axis, words in _SCOPES.items() if re.search(words, subject)]
            for scope in scopes or [""]:
                if stated.setdefault(scope, unit) != unit:
                    raise UnsettledUnits(
                        f"its headings mix units ({stated[scope]} and {unit})",
                        "say in each heading which it is in",
                    )
    return stated
