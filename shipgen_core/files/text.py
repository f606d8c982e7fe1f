"""Input files as people save them: gzipped or not, and tables with any usual separator."""

import csv
import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import ShipGenError
from ..reconstruct.reading import UNITS

MAX_BYTES = 1_000_000_000


def kind_of(path: Path) -> str:
    """The format that a name announces, in lower case, whether gzipped or not."""
    return Path(path.name.lower().removesuffix(".gz")).suffix.removeprefix(".")


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ShipGenError(f"it is larger than the limit of {MAX_BYTES / 1e9:g} GB")


def read_bytes(path: Path) -> bytes:
    check_size(path.stat().st_size)
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ShipGenError("it is truncated, or not a gzip file") from error
    check_size(len(data))
    if not data or data.isspace():
        raise ShipGenError("it is empty")
    return data


def read_lines(path: Path) -> list[str]:
    return read_bytes(path).decode("utf-8-sig", "replace").replace("\u2212", "-").splitlines()


def split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                yield cells
    except csv.Error as error:
        raise ShipGenError(str(error)) from error


def number(cell: str, decimal_comma: bool) -> float | None:
    if "_" in cell or (decimal_comma and "." in cell):
        return None
    try:
        return float((cell.replace(",", ".") if decimal_comma else cell).replace("\u2212", "-"))
    except ValueError:
        return None


def dialect(lines: list[str]) -> tuple[str, bool]:
    """The separator of a narrow table, and whether its decimal mark is a comma."""
    numeric = [
        line.strip() for line in lines if re.fullmatch(r"[^a-df-z]*\d[^a-df-z]*", line, re.I)
    ] or lines
    text = "\n".join(numeric)
    for mark in ";\t|":
        if text.count(mark) >= len(numeric):
            return mark, text.count(",") > text.count(".")
    if len(re.findall(r"\d +[-+]?\d", text)) >= len(numeric):
        return " ", text.count(",") > text.count(".")
    return ",", bool(re.search(r'"[-+]?\d+,\d', text))


def named_units(heading: str) -> str | None:
    """The unit of length in a title or a header, such as "x (mm)" or "offsets in ft"."""
    words = {"millimet": "mm", "centimet": "cm", "met": "m", "feet": "ft", "inch": "in"}
    pattern = r"(?:[(\[_]|\bin |, |: )(mm|cm|m|ft|in(?=[)\]]))\b"
    pattern += r"|\b(millimet|centimet|met(?=re|er)|feet|inch)"
    found = {words.get(a or b, a) for a, b in re.findall(pattern, heading.lower())} & set(UNITS)
    if len(found) > 1:
        raise ShipGenError(f"its headings mix units ({', '.join(sorted(found))}); give all in one")
    return found.pop() if found else None
