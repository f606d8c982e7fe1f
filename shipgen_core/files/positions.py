"""Where a table's stations and waterlines lie, and in which unit, by its headings and notes."""

import re
from dataclasses import dataclass

import numpy as np

from ..errors import ShipGenError, UnsettledSpacing, UnsettledUnits
from ..geometry.arrays import Array
from ..reconstruct.reading import UNITS, Reading
from .layout import AFT, BLANKS, DISTANCE, FORE, STATION, WATERLINE, Block, Layout, Row
from .lengths import LENGTH, UNIT, Length, parse_length, stated_units, unit_named

_SPACED = r"\.? (?:spacing|interval|(?:are )?spaced)(?: (?:at|of|is))?"
_BETWEEN = r"(?:spacing|distance) (?:of|between)"
_PARTICULARS = {
    "frame": rf"\b(?:frames?|fr){_SPACED}|{_BETWEEN} frames",
    "station": rf"\b(?:stations?|st[an]?|sections?|ordinates?){_SPACED}"
    rf"|{_BETWEEN} stations|common interval",
    "waterline": rf"\b(?:water ?lines?|w\.?l){_SPACED}|{_BETWEEN} waterlines",
    "buttock": rf"\bbutt\w*{_SPACED}",
    "lpp": r"\bl\.?[bp]\.?p\b\.?|length b\.?p\b\.?|length between perp\w*\.?",
    "lwl": r"\blwl\b|length (?:on )?(?:the )?waterline|waterline length",
    "loa": r"\bl\.?o\.?a\b\.?|length over ?all",
    "beam": r"(?<!half.)\b(?:beam|breadth)\b(?:,? \(?(?:mou?lded|mld)\.?\)?)?",
    "draft": r"\bdra(?:f|ugh)t\b|\bdwl\b",
    "depth": r"\bdepth\b(?:,? \(?(?:mou?lded|mld)\.?\)?)?(?: to \w* ?deck)?|deck height",
}
_APART = {
    "frame": "frames",
    "station": "stations",
    "waterline": "waterlines",
    "buttock": "buttocks",
}
_PERPENDICULAR = r"\b[af]\.?p\b"
_CORNER_SPLIT = r"\\|/(?= ?[wz])"  # as in "Station \ WL"
_MOST_NUMBERED = 400  # no station or frame has a higher number
_MISFIT = 1.5  # the factor by which a hull may differ from the size in its title
_NAMED_LENGTH = 0.2  # how far the length in a boat's name may be from the table's, as a share


@dataclass(frozen=True)
class Scale:
    """What turns a table's cells into lengths in its own unit."""

    unit: str | None  # None if nothing states it
    axes: dict[str, str]  # the unit of bare numbers along x, y and z
    particulars: dict[str, float]  # those of _PARTICULARS that are known
    named: list[Length]  # lengths in the title, as in "40 ft ketch"
    imperial: bool  # whether the notes speak of feet or inches at all
    corner: str  # the heading of the stations, which may speak of the waterlines too
    reading: Reading
    decimal_comma: bool
    parts: int  # of an inch, in feet-inches-eighths

    @property
    def depth(self) -> float | None:
        return self.reading.deck_height or self.particulars.get("depth")

    def labels(self, texts: list[str]) -> list[Length | None]:
        """The one length or number in each of some headings, such as "WL 0.5" or "Fr 8"."""
        hyphenated = all(re.match(r"[a-z]+-\d", text) for text in texts if re.search(r"\d", text))
        marks = r"(?<=[a-z])[.-](?=\d)" if hyphenated else r"(?<=[a-z])\.(?=\d)"
        found = (
            [one[0].strip() for one in re.finditer(LENGTH, re.sub(marks, " ", t))] for t in texts
        )
        return [parse_length(n[0], True, self.parts) if len(n) == 1 else None for n in found]

    def convert(self, length: Length, axis: str) -> float:
        unit = length.unit or self.axes.get(axis)
        return Length(length.value, unit).to(self.unit) if self.unit else length.value

    def offsets(self, row: Row, axis: str) -> Array:
        """NaN for a blank."""
        values = np.full(len(row.cells), np.nan)
        for index, cell in enumerate(row.cells):
            if cell not in BLANKS:
                if (length := parse_length(cell, self.decimal_comma, self.parts)) is None:
                    raise ShipGenError(f"{cell[:40]!r}, under {row.name[:40]}, is not a number")
                values[index] = self.convert(length, axis)
        heading = f"{row.group} {row.name}"
        below = axis == "z" and "below" in heading and "above" not in heading
        return -values if below else values

    def check(self, length: float, beam: float, depth: float) -> None:
        """Refuse a hull whose size shows that its numbers were not all lengths in one unit."""
        given = self.particulars
        stated_length = given.get("lpp") or given.get("loa") or length
        ratios = np.array([length / stated_length, beam / given.get("beam", beam)])
        if length < max(1.5 * beam, depth) or (np.abs(np.log(ratios)) > np.log(_MISFIT)).any():
            raise UnsettledUnits(
                f"it would be {length:.4g} long, {beam:.4g} broad and {depth:.4g} deep, "
                "which does not fit a hull or the table's own title",
                "put the unit in each heading, or set --units and --station-spacing",
            )

    def declared(self, length: float) -> str | None:
        """The table's unit. A length in the boat's name settles it, if it fits the table's."""
        if self.unit or self.reading.units:
            return self.unit
        spaced = {"station", "frame", "lpp", "lwl"} & set(self.particulars)
        fitting = {
            unit
            for unit in UNITS
            if any(abs(one.to(unit) / length - 1) < _NAMED_LENGTH for one in self.named)
        }
        if len(fitting) == 1 and not spaced and (self.imperial or "m" in fitting):
            return fitting.pop()
        if self.imperial or fitting & {"ft", "in"}:
            raise UnsettledUnits(
                "its notes hint at feet or inches, but do not say what the offsets are in",
                "set --units",
            )
        return None


def _particulars(notes: list[str], parts: int) -> tuple[dict[str, Length], list[str]]:
    """The spacings and dimensions that notes give, and the notes without them."""
    given: dict[str, Length] = {}
    rest = []
    for note in notes:
        for name, words in _PARTICULARS.items():
            lead = rf"(?:{words})[ ,:=]*(?:(?:in )?[(\[]?(?P<unit>{UNIT})[)\]]?)?[ ,:=]*"
            apart = rf"\b{_APART.get(name, '$^')} (?:are |at )*(?P<apart>{LENGTH}) ?(?:apart|cent)"
            for found in re.finditer(rf"{lead}(?P<value>{LENGTH})|{apart}", note):
                length = parse_length((found["value"] or found["apart"]).strip(), True, parts)
                if length is None or not length.value > 0:
                    continue
                length = Length(length.value, length.unit or unit_named(found["unit"]))
                if given.setdefault(name, length) != length and name in _APART:
                    raise ShipGenError(
                        f"it gives more than one {name} spacing", "give each its distance instead"
                    )
                note = note.replace(found[0], ";")
        rest.append(note)
    return given, rest


def _with_units(texts: list[str], parts: int) -> list[Length]:
    """The lengths in texts that carry their own unit."""
    found = re.finditer(LENGTH, " ; ".join(texts))
    lengths = (parse_length(one[0].strip(), True, parts) for one in found)
    return [length for length in lengths if length and length.unit]


def scale_of(layout: Layout, reading: Reading) -> Scale:
    parts = 16 if re.search("sixteenths|16ths", " ".join(layout.notes)) else 8
    given, notes = _particulars(layout.notes, parts)
    heads = [row for block in layout.blocks for row in block.stations]
    lines = [row for block in layout.blocks for row in block.lines]
    headings = [row.name for row in heads]
    for row in lines:  # the unit in "WL 0.5 (m)" is of that height, and not of the offsets
        headings += [row.group] * (row.group not in layout.notes)
        headings += [row.name] * (not re.search(r"\d", row.name))
    stated = stated_units([*notes, *headings])
    written = {
        "x": [cell for row in heads for cell in row.cells],
        "z": [row.name for row in lines if not re.search("butt", row.name)],
        "y": [cell for row in lines for cell in row.cells if not re.fullmatch(r"[\d.,]*", cell)],
    }
    axes = {axis: unit for axis in "xyz" if (unit := stated.get(axis) or stated.get(""))}
    for axis, cells in written.items():
        if units := {length.unit for length in _with_units(cells, parts) if length.unit}:
            axes.setdefault(axis, min(units))
    units = set(axes.values())
    unit = axes.get("y") or (min(units) if len(units) == 1 else reading.units)
    if units and not unit:
        raise UnsettledUnits(
            f"its headings mix units ({' and '.join(sorted(units))})",
            "set --units to that of the half-breadths",
        )
    named = _with_units([re.sub(r"-(?=f[oet]|met)", " ", note) for note in notes], parts)
    named += [given[name] for name in ("loa",) if name in given and given[name].unit]
    imperial = any(length.unit in ("ft", "in") for length in (*named, *given.values()))
    imperial |= any(re.search(r"\b(?:feet|ft|inches)\b", note) for note in notes)
    particulars = {name: length.to(unit or reading.units or "m") for name, length in given.items()}
    corner = " ".join(row.name for row in layout.blocks[0].stations)
    return Scale(
        unit, axes, particulars, named, imperial, corner, reading, layout.decimal_comma, parts
    )


def _usual_step(numbers: Array) -> float:
    """The commonest step between them, or that from 0 to a lone one."""
    known = np.unique(numbers[np.isfinite(numbers)])
    steps = np.diff(known).round(6) if len(known) > 1 else np.abs(known)
    distinct, counts = np.unique(steps, return_counts=True)
    return float(distinct[counts == counts.max()][-1]) if len(steps) else 1.0


def _could_count(numbers: Array) -> bool:
    """Whether they might be numbers, with halves and quarters between them, and not lengths."""
    known = numbers[np.isfinite(numbers)]
    return not (8 * known % 1).any() and np.abs(known).max(initial=0) <= _MOST_NUMBERED


def _is_step(spacing: float, numbers: Array) -> bool:
    """Whether headings are lengths that already step by a spacing."""
    return abs(_usual_step(numbers) / spacing - 1) < 0.01


def _with_perpendiculars(names: list[str], numbers: Array, span: float | None) -> Array:
    """With a number for a bare AP or FP: the next in order, or the length between the two."""
    numbers, known = numbers.copy(), np.flatnonzero(np.isfinite(numbers))
    for index in np.flatnonzero(np.isnan(numbers)):
        if len(known) < 2 or not re.search(_PERPENDICULAR, names[index]):
            raise ShipGenError(
                f"the station {names[index][:40]!r} has no position", "give each its distance"
            )
        rising = numbers[known[-1]] > numbers[known[0]]
        ordered = known if rising else known[::-1]
        lower = [numbers[n] for n in ordered if (n < index) == rising]
        step = _usual_step(numbers[known])
        if not lower or lower[-1] < 0:
            numbers[index] = max(np.ceil(numbers[ordered[len(lower)]]) - 1, 0) if step <= 1 else 0
        elif span:
            numbers[index] = span
        else:
            numbers[index] = np.floor(lower[-1]) + 1 if step <= 1 else lower[-1] + step
    return numbers


def _spacing_from_length(names: list[str], numbers: Array, scale: Scale) -> float | None:
    """The length between perpendiculars over the stations between them, where that is clear."""
    ends = numbers[[bool(re.search(_PERPENDICULAR, name)) for name in names]]
    span = np.floor(numbers.max()) - np.ceil(max(numbers.min(), 0))
    lpp = scale.particulars.get("lpp")
    if lpp and len(ends) == 2 and np.ptp(ends):
        return lpp / float(np.ptp(ends))
    length = lpp or scale.particulars.get("lwl")
    # Of 11 or 21 intervals, one is likely to be an overhang.
    clear = span in (10, 20) or lpp and span > 0 and span not in (11, 12, 21, 22)
    return length / span if length and clear else None


def stations(block: Block, scale: Scale) -> Array:
    """The distance of each along the hull."""
    measured = [row for row in block.stations if re.search(DISTANCE, row.name)]
    row = (measured or block.stations)[-1]
    labels = scale.labels(row.cells)
    numbers = np.array([label.value if label else np.nan for label in labels])
    heading = re.split(_CORNER_SPLIT, row.name)
    own = " ".join(part for part in heading if not re.search(WATERLINE, part))
    words = " ".join([own, *row.cells])
    frames = bool(re.search(r"\bfr", words)) and not re.search(r"\bfrom\b", words)
    spacing = scale.particulars.get("frame" if frames else "station")
    lpp = scale.particulars.get("lpp")
    with_unit = stated_units([own]).get("x") or any(label and label.unit for label in labels)
    lengths = bool(measured or with_unit or re.search(r"\bx\b", words)) or not _could_count(numbers)
    if not frames and not re.search(r"\bno\b|number|#", own):
        if spacing:
            lengths |= _is_step(spacing, numbers)
        elif not re.search(rf"{STATION}|{_PERPENDICULAR}", words):
            lengths |= _usual_step(numbers) > 1
    if lengths and not scale.reading.station_spacing:
        along = np.array([scale.convert(label, "x") if label else np.nan for label in labels])
        return _with_perpendiculars(row.cells, along, lpp)
    spacing = scale.reading.station_spacing or spacing
    numbers = _with_perpendiculars(row.cells, numbers, lpp / spacing if lpp and spacing else None)
    spacing = spacing or (None if frames else _spacing_from_length(row.cells, numbers, scale))
    if not spacing:
        raise UnsettledSpacing(
            f"its {'frames' if frames else 'stations'} are numbered, with no spacing",
            "set --station-spacing, to 1 if the headings are distances",
        )
    return numbers * spacing


def bow_of(block: Block, positions: Array) -> str | None:
    """The direction of the bow, if the stations' names or heading show it."""
    for row in block.stations:
        for pattern, sign in ((FORE, 1), (AFT, -1)):
            for cell, position in zip(row.cells, positions, strict=True):
                if re.search(pattern, cell):
                    return "x" if sign * (position - np.median(positions)) > 0 else "-x"
    heading = " ".join(row.name for row in block.stations)
    if re.search(r"(?:forward|fwd) (?:of|from)", heading):
        return "x"
    if re.search(r"aft (?:of|from)(?! a)|abaft", heading):
        return "-x"
    for pattern, sign in ((AFT, 1), (FORE, -1)):
        if re.search(rf"from (?:the )?(?:{pattern})", heading):
            return "x" if sign * np.median(positions) > 0 else "-x"
    return None


def levels(names: list[str], kind: str, scale: Scale) -> list[float]:
    """The height of each waterline, or the distance of each buttock from the centre plane."""
    labels = scale.labels(names)
    numbers = np.array([label.value if label else np.nan for label in labels])
    option = scale.reading.waterline_spacing if kind == "waterline" else None
    spacing = option or scale.particulars.get(kind)
    own = re.split(_CORNER_SPLIT, scale.corner)[-1]
    lengths = any(label and label.unit for label in labels) or not _could_count(numbers)
    lengths |= bool(re.search(r"\bz\b|height", " ".join([own, *names])))
    lengths |= bool(re.search(WATERLINE, own) and stated_units([own]))
    worded = re.search(r"[a-z]", "".join(names)) or re.search(rf"{STATION}|{WATERLINE}", own)
    # Beside feet and inches, a bare 6 may be either.
    doubtful = _usual_step(numbers) in (1, 2) or (scale.unit == "ft" and _usual_step(numbers) > 2)
    if option or (spacing and not lengths and not _is_step(spacing, numbers)):
        found = numbers * spacing
    elif spacing or lengths or not (worded and doubtful and np.nan_to_num(numbers).any()):
        axis = "z" if kind == "waterline" else "y"
        found = np.array([scale.convert(label, axis) if label else np.nan for label in labels])
    else:
        ways = {
            "waterline": "set --waterline-spacing, to 1 if the headings are heights",
            "buttock": 'add a title such as "Buttock spacing 0.5"',
        }
        raise UnsettledSpacing(f"its {kind}s are numbered, with no spacing", ways[kind])
    sides = np.array([-1 if re.search(r"below|\d ?b$", name) else 1 for name in names])
    about = any(re.search(r"(?:above|below)(?! base)|\d ?[ab]$", name) for name in names)
    design = 0.0 if about or (found < 0).any() else scale.particulars.get("draft")
    for index in np.flatnonzero(np.isnan(found)):
        if design is None or not re.search(r"\b[dl]\.?w\.?l|design|load", names[index]):
            raise ShipGenError(
                f"the heading {names[index][:40]!r} is not a {kind}'s position",
                'give it one, as in "DWL 2.5 m"',
            )
        found[index] = design
    return list((sides * found).tolist())
