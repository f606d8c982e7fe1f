"""Input files as people save them: gzipped or not, and tables with any usual separator."""

import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO
from zipfile import BadZipFile, ZipFile

from ..errors import ShipGenError, TooLarge

MAX_BYTES = 1_000_000_000
TEXT_FORMATS = ("csv", "tsv", "tab", "txt", "dat", "prn")
WORKBOOK_FORMATS = ("xlsx", "xlsm", "xls", "ods")


def kind_of(path: Path) -> str:
    """The format that a name announces, in lower case, whether gzipped or not."""
    return Path(path.name.lower().removesuffix(".gz")).suffix.removeprefix(".")


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TooLarge(f"it is larger than the limit of {MAX_BYTES / 1e9:g} GB")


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


def check_archive(data: bytes) -> None:
    """Refuse a zip file that would unpack past the limit."""
    try:
        check_size(sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()))
    except BadZipFile as error:
        raise ShipGenError("it is truncated, or is not what its name says") from error


def _sheet_text(data: bytes) -> str:
    """A workbook's first visible sheet with a row of numbers, as tab-separated text."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                rows = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python()
                cells = ([" ".join(str(cell).split()) for cell in row] for row in rows)
                lines = ["\t".join(row) for row in cells]
                if any(line.count("\t") > 1 and _is_numeric(line) for line in lines):
                    return "\n".join(lines)
    except CalamineError as error:
        raise ShipGenError(f"it is truncated, or is not a workbook ({error})") from error
    raise ShipGenError("none of its sheets holds a table of numbers")


def _as_text(data: bytes) -> TextIO:
    """UTF-8, or the UTF-16 that Excel calls Unicode text, with every line ended by \\n."""
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), "replace")


def decoded(data: bytes) -> str:
    return _as_text(data).read()


def open_table(path: Path) -> TextIO:
    """A text file, or a workbook as one."""
    data, kind = read_bytes(path), kind_of(path)
    if kind not in WORKBOOK_FORMATS:
        return _as_text(data)
    if kind != "xls":
        check_archive(data)
    return io.StringIO(_sheet_text(data))


def read_lines(path: Path) -> list[str]:
    return open_table(path).read().replace("\u2212", "-").splitlines()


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


def _is_numeric(line: str) -> bool:
    """Whether it seems a row of a table, and not a title."""
    numbers = len(re.findall(r"\d+(?:\.\d+)?", line))
    return numbers > max(2, len(re.findall(r"[^\W\d_]{3,}", line)))


def dialect(lines: list[str]) -> tuple[str, bool]:
    """The separator of a narrow table, and whether its decimal mark is a comma."""
    numeric = [line.strip(" ") for line in lines if _is_numeric(line)] or lines
    text = "\n".join(numeric)
    comma = len(re.findall(r"\d,\d", text)) > len(re.findall(r"\d\.\d", text))
    for mark in ";\t|":
        if text.count(mark) >= len(numeric):
            return mark, comma
    if len(re.findall(r"\d +[-+]?\d(?!\d*/)", text)) >= len(numeric):
        return " ", comma
    return ",", bool(re.search(r'"[-+]?\d+,\d+"', text))
