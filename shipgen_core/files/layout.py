"""How a table of offsets is laid out: which cells are stations, lines, offsets and notes."""

import re
from dataclasses import dataclass
from itertools import islice, pairwise, zip_longest

import numpy as np

from ..errors import ShipGenError, TooLarge
from .lengths import LENGTH, UNIT, parse_length, plain, stated_units
from .text import dialect, number, split

MAX_OFFSETS = 1_000_000
BLANKS = ("", "-", "--", "---", "—", "n/a", "na", "nan", "x", "*")
AFT = r"\ba\.?p\b|transom|stern|\baft perp"
FORE = r"\bf\.?p\b|\bstem|\bbow\b|\bfor\w* perp"
STATION = r"\b(?:st[an]?s?|stations?|fr|frm|frames?|ord|ordinates?|sec|sections?|mou?lds?)(?![a-z])"
DISTANCE = r"\bx(?![a-z])|\bdist|\bpos|\bloc|\blong|\b(?:from|of) "
WATERLINE = r"(?<![a-z])(?:[dl]\.?)?w\.?l(?![a-z])|water ?lines?|\bz(?![a-z])"
BUTTOCK = r"\bbutt\w*|\bbtk|^b(?= ?\d)"
HEIGHTS = r"height|\bhts?\b|\babove\b|\bbelow\b|\bz$"
BREADTHS = r"breadth|width|half[- ]?beam|\bh\.?/?b\b|\by$"
CENTRELINE = r"keel|rabbet|profile|fairbody|bottom|skeg|\bcent(?:re|er) ?line|^c\.?l\b"
DECK_EDGE = r"deck|sheer|gunwale"
_LINE = rf"{WATERLINE}|{BUTTOCK}|{CENTRELINE}|{DECK_EDGE}|chine|knuckle|diag|^base|^bl$"
_GROUP = rf"{HEIGHTS}|{BREADTHS}|^(?:diagonals|buttocks|water ?lines)\W*$"
_REMARKS = r"remarks?|notes?|comments?"

Rows = list[list[str]]


class NotOffsets(ShipGenError):
    """Nothing marks the file as a table of offsets."""


@dataclass(frozen=True)
class Row:
    """One line of the hull, or the stations' names or distances, with a cell for each station."""

    group: str  # the heading or caption that it comes under
    name: str
    cells: list[str]


@dataclass(frozen=True)
class Block:
    """A table under one header, turned if need be so that its stations run across."""

    stations: list[Row]  # their names, their distances, or both
    lines: list[Row]


@dataclass(frozen=True)
class Layout:
    """All its text is plain, in the sense of `lengths.plain`."""

    blocks: list[Block]
    notes: list[str]  # titles, captions and footnotes
    decimal_comma: bool


def _has(pattern: str, cells: list[str]) -> int:
    return sum(bool(re.search(pattern, cell)) for cell in cells)


def _is_value(cell: str) -> bool:
    return parse_length(cell, True, 16) is not None


def _is_label(cell: str) -> bool:
    return bool(re.search(rf"{_LINE}|{AFT}|{FORE}|^(?:{STATION}|x)?[ .=:#]*{LENGTH}$", cell))


def _is_header(row: list[str]) -> bool:
    filled = list(filter(None, row[1:]))
    if len(filled) < 2 or _has(r"spac|interval|apart", row) or _is_subheading(row):
        return False
    if re.fullmatch(rf"(?:{STATION}|x)\W*(?:nos?|numbers?)?\W*", row[0]):
        return len(filled) > 2 or not _has(r"\d", filled)
    return sum(map(_is_label, filled)) >= max(0.7 * len(filled), 3)


def _is_note(row: list[str]) -> bool:
    """Text with a few numbers at most, unlike a row of offsets, even a blank one."""
    if re.fullmatch(rf"(?:{STATION}|wl|x|z)?[ .=:#]*{LENGTH}|[af]\.?p\.?", row[0]):
        return False
    values = sum(map(_is_value, row))
    if not values:
        return not _has(r"^[-—]+$", row[1:])
    if not row[0] or (len(row[0]) < 12 and _is_label(row[0])):
        return False
    words = sum(cell not in BLANKS for cell in row) - values
    return len(row) < 4 or (words >= max(values, 2) and not _has(_LINE, row[:2]))


@dataclass
class _Table:
    """Rows as they stand in the file."""

    rows: Rows
    heads: int  # how many of them are headings
    captions: dict[int, str]  # the notes that stand above rows

    @property
    def is_bare(self) -> bool:
        return len(self.rows) == self.heads

    def ends_at(self, row: list[str]) -> bool:
        """Whether a row is the header of another table."""
        if self.is_bare or _is_value(row[0]) or not _is_header(row):
            return False
        repeated = row[1:] == self.rows[self.heads - 1][1:] and not _has(_LINE, row[:1])
        worded = sum(not _is_value(cell) and cell not in BLANKS for cell in row[2:]) > 1
        return repeated or worded or re.fullmatch(rf"{STATION}\W*", row[0]) is not None


def _turning(rows: np.ndarray) -> float:
    """The share, up to a half, of the change down the columns that goes the lesser way."""
    steps = np.diff(rows, axis=0)
    rise, fall = np.nansum(steps.clip(min=0)), -np.nansum(steps.clip(max=0))
    return float(min(rise, fall) / (rise + fall)) if rise + fall else 0.0


def _stations_across(rows: Rows, heads: int) -> bool:
    """Whether stations head the columns. The first `heads` rows are headings."""
    top = [cell for row in rows[:heads] for cell in row[1:]]
    side = [cell for row in rows[heads:] for cell in (row[0], row[1] * (row[1] not in BLANKS))]
    stations = rf"(?:{STATION}|^x\b).*\d|^(?:{AFT}|{FORE})|\d.*(?:{AFT}|{FORE})"
    lines = rf"{_LINE}|{HEIGHTS}|{BREADTHS}|^(?:{STATION}|{DISTANCE})\D*$"
    evidence = _has(stations, top) + _has(lines, side) - _has(stations, side) - _has(lines, top)
    if evidence:
        return evidence > 0
    if corner := re.fullmatch(r"(.+)\\.+", rows[heads - 1][0]):
        return bool(re.search(WATERLINE, corner[1]))
    lengths = [[parse_length(cell, True, 16) for cell in row] for row in rows[heads - 1 :]]
    values = np.array([[one.value if one else np.nan for one in row] for row in lengths])
    # A hull narrows towards both ends, but seldom towards both the keel and the deck.
    down, across = _turning(values[1:, 1:]), _turning(values[1:, 1:].T)
    if min(down, across) < 0.1 and max(down, across) > 0.2:
        return across > down
    return bool(np.ptp(np.nan_to_num(values[0, 1:])) > np.ptp(np.nan_to_num(values[1:, 0])))


def _with_heights(rows: Rows) -> Rows:
    """If waterlines' names have a row of heights under them, with those for their names."""
    (corner, *names), (label, *heights), *others = rows
    waterlines = _has(WATERLINE, names) > 1 or re.match(WATERLINE, corner)
    titled = not label or re.match(rf"z\b|x\b|{HEIGHTS}|elev|level|{STATION}", label)
    numeric = all(cell in BLANKS or _is_value(cell) for cell in heights) and any(heights)
    if not (waterlines and titled and numeric) or re.search(r"\d|keel|sheer|deck|chine", label):
        return rows
    of_stations = re.match(rf"x\b|{STATION}", label)
    unit = "" if of_stations else stated_units([f"z {label}"]).get("z", "")
    names = [
        f"z={height} {unit}".strip() if _is_value(height) and not re.search(BUTTOCK, name) else name
        for name, height in zip(names, heights, strict=True)
    ]
    return [[label if of_stations else corner, *names], *others]


def _transposed(rows: Rows) -> Rows:
    return [list(column) for column in zip_longest(*rows, fillvalue="")]


def _block(table: _Table) -> Block:
    rows, heads, captions = table.rows, table.heads, table.captions
    columns = [c for c in _transposed(rows) if any(c) and not re.fullmatch(_REMARKS, c[heads - 1])]
    if len(rows) < heads + 2 or len(columns) < 3:
        raise ShipGenError("it needs three stations and two waterlines")
    rows = _transposed(_with_heights(columns))
    rows = _with_heights(rows) if heads == 1 else rows
    if _stations_across(rows, heads):
        body = _transposed(rows[heads:])
        worded = [not any(map(_is_value, c)) and not set(c) <= {*BLANKS} for c in body]
        first = next((n for n, c in enumerate(rows[heads - 1]) if n and c and not worded[n]), 1)
    else:
        rows = _transposed(rows)
        first = heads
        captions = {0: captions.get(0, "")}
    stations: list[Row] = []
    lines: list[Row] = []
    group = ""
    for index, row in enumerate(rows):
        labels = list(filter(None, row[:first]))
        for text in (captions.get(index, ""), *row[: first - 1], row[first - 1] * (index == 0)):
            if re.search(_GROUP, text):
                group = text
        name = " ".join(label for label in labels if label != group or index == 0)
        placing = _has(rf"{DISTANCE}|{STATION}", [name]) > _has(f"{_LINE}|{_GROUP}", [name])
        if not any(row[first:]) and not _is_label(name):
            group = name if re.search(_GROUP, name) else group
        elif placing or not (stations or re.match(rf"(?:{WATERLINE})\W*\d", name)):
            stations.append(Row("", name, row[first:]))
        else:
            lines.append(Row(group, name, row[first:]))
    if not stations:
        raise ShipGenError("it has no row or column of stations")
    return Block(stations, lines)


def _is_subheading(row: list[str]) -> bool:
    """A second row of headings, such as units, or "height" under "deck"."""
    filled = list(filter(None, row[1:]))
    pattern = rf"{HEIGHTS}|{BREADTHS}|^[(\[]?{UNIT}[)\]]?$"
    return len(filled) > 1 and _has(pattern, filled) == len(filled)


def _spread(row: list[str]) -> list[str]:
    """Headings of merged cells, repeated over the blanks that follow them."""
    return [cell or next(filter(None, row[n:0:-1]), "") for n, cell in enumerate(row)]


def _groups_thousands(rows: Rows) -> bool:
    """Whether 1,250 stands beside 850, and never 0,850 or 1,25."""
    cells = [cell for row in rows for cell in row]
    decimals = _has(r"^-?(?:0,\d+|\d+,(?:\d\d?|\d{4,}))$", cells)
    return not decimals and _has(r"^\d{3}$", cells) > 1


def _tables(rows: Rows, spaced: bool) -> tuple[list[_Table], list[str]]:
    """The tables among some rows, and the notes. Among `spaced` cells, a blank is lost."""
    tables: list[_Table] = []
    notes: list[str] = []
    caption = ""
    for above, row in pairwise([[], *rows]):
        table = tables[-1] if tables else None
        if table and table.is_bare and _is_subheading(row):
            header = table.rows.pop()
            table.rows += [_spread(header + [""] * (len(row) - len(header))), row]
            table.heads += 1
        elif table.ends_at(row) if table else _is_header(row):
            if number(row[0], False):
                raise NotOffsets("its first row is not a header of waterlines or stations")
            grouped = caption and _has(f"{_GROUP}|{_LINE}", above[1:]) and not _has(r"\d", above)
            headings = [above, row] if grouped else [row]
            tables.append(_Table(headings, len(headings), {0: caption}))
            caption = ""
        elif not table or _is_note(row):
            caption = " ".join(filter(None, row))
            notes.append(caption)
        elif spaced and len(row) < len(table.rows[-1]):
            raise ShipGenError(
                f"the row at {row[0][:40]} is short of cells", "mark each blank with a dash"
            )
        else:
            table.captions[len(table.rows)] = caption
            table.rows.append(row)
            caption = ""
    if not tables:
        raise NotOffsets("it has no row of waterlines or stations above its numbers")
    return tables, notes


def read_layout(lines: list[str]) -> Layout:
    separator, comma = dialect(lines[:60])
    rows = list(islice(split((line.strip(" ") for line in lines), separator), MAX_OFFSETS + 1))
    if sum(map(len, rows)) > MAX_OFFSETS:
        raise TooLarge(f"it has more than the limit of {MAX_OFFSETS:,} offsets")
    rows = [list(map(plain, row)) for row in rows]
    if _groups_thousands(rows):
        rows = [[re.sub(r"(?<=\d),(?=\d{3}\b)", "", cell) for cell in row] for row in rows]
    margin = min((next((n for n, cell in enumerate(row) if cell), 0) for row in rows), default=0)
    tables, notes = _tables([row[margin:] for row in rows], separator == " ")
    return Layout(list(map(_block, tables)), notes, comma)
