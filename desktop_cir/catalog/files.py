"""A CSV, TSV, XLSX or JSON Lines file as numbered rows of text."""

import csv
import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import TextIO

from desktop_cir.catalog.roles import KNOWN, squeezed
from desktop_cir.errors import CirError

MAX_ROWS = 2_000_000
MAX_CELL_LENGTH = 10_000_000
DELIMITERS = ",;\t|"
FIRST_ROWS = 50  # in which the header is looked for

Line = tuple[int, list[str]]

# The csv module has its limit only as a process-wide setting, and descriptions can pass it.
csv.field_size_limit(MAX_CELL_LENGTH)


class RealNumber(str):
    """A cell that its file holds as a number, so that its point is surely a decimal point."""


def read_delimited(file: Path, encoding: str, misquoted: list[int] | None = None) -> list[Line]:
    """Given `misquoted`, a line with a stray quotation mark is noted there and passed over."""
    with text_of(file, encoding) as stream:
        start = list(islice(stream, 4 * FIRST_ROWS))
        delimiter = max(DELIMITERS, key=lambda candidate: _fit(start, candidate))
        # Lines are quick to count. Only if there are too many need the rows be counted.
        if _is_too_long(_from_start(stream), MAX_ROWS + 1):
            rows = csv.reader(_from_start(stream), delimiter=delimiter)
            _check_length(file, (row for row in rows if any(row)), MAX_ROWS + 1)
        return _rows(file, _from_start(stream), delimiter, misquoted)


def _rows(file: Path, stream: TextIO, delimiter: str, misquoted: list[int] | None) -> list[Line]:
    # Only a reader that may have to go back needs the whole text in memory.
    texts = [] if misquoted is None else list(stream)
    lines: list[Line] = []
    number = 1
    while True:
        first = number
        rest = map(texts.__getitem__, range(first - 1, len(texts))) if texts else stream
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                lines.append((number, list(map(sys.intern, cells))))  # Most cells repeat.
                number = first + reader.line_num
        except csv.Error as error:
            if misquoted is None:
                raise CirError(
                    f"Line {number} of {file.name} has a quotation mark out of place ({error}). "
                    "Close the quotation, or save the table again from a spreadsheet."
                ) from None
            misquoted.append(number)
            number += 1  # An open quotation has swallowed the good rows after it.
        else:
            return lines


def read_workbook(file: Path, _: str) -> list[Line]:
    """Of the visible sheets, the largest: others tend to be covers and notes."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        with file.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in book.sheets_metadata
            if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        ]
    except CalamineError as error:
        raise CirError(
            f"{file.name} cannot be read as a workbook ({error}). "
            "Save it again as XLSX or CSV, without a password."
        ) from None
    largest = max(sheets, key=lambda sheet: sheet.height * sheet.width, default=None)
    rows = largest.to_python(skip_empty_area=False) if largest else []
    return [(number, list(map(_as_text, row))) for number, row in enumerate(rows, 1)]


def read_json_lines(file: Path, encoding: str) -> list[Line]:
    """The keys of all the objects come first, as line 0."""
    with text_of(file, encoding) as stream:
        _check_length(file, (line for line in stream if line.strip()), MAX_ROWS)
        numbered = enumerate(_from_start(stream), 1)
        objects = [
            (number, _object(file, number, line)) for number, line in numbered if line.strip()
        ]
    keys = list(dict.fromkeys(key for _, each in objects for key in each))
    rows = [(number, [each.get(key, "") for key in keys]) for number, each in objects]
    return [(0, keys), *rows]


def _object(file: Path, number: int, line: str) -> dict[str, str]:
    try:
        # Numbers keep their digits as they are written.
        found = json.loads(line, parse_float=RealNumber, parse_int=str)
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise CirError(
            f"Line {number} of {file.name} is not a JSON object. Write one whole object a line."
        )
    return {_as_text(key): _as_text(value) for key, value in found.items()}


def _as_text(value: object) -> str:
    match value:
        case str():  # JSON can spell half of a surrogate pair, which is no text.
            return value if value.isascii() else value.encode(errors="replace").decode()
        case float():  # Spreadsheets keep 15 digits, and hold whole numbers as floats too.
            return str(int(value)) if value.is_integer() else RealNumber(f"{value:.15g}")
        case bool():
            return str(value).lower()
        case datetime():
            return value.isoformat(" ", "seconds")
        case list():
            return ", ".join(map(_as_text, value))
        case dict():
            return _as_text(json.dumps(value, ensure_ascii=False))
        case _:
            return "" if value is None else str(value)


@contextmanager
def text_of(file: Path, encoding: str) -> Iterator[TextIO]:
    try:
        stream = file.open(encoding=encoding)
    except LookupError:
        raise CirError(f"There is no encoding {encoding!r}. Try cp1252 or utf-16.") from None
    try:
        with stream:
            yield stream
    except UnicodeError:
        raise CirError(
            f"{file.name} is not {encoding.removesuffix('-sig').upper()} text. Save it as "
            "CSV UTF-8 or XLSX, or name its encoding, as in --encoding cp1252."
        ) from None


def _from_start(stream: TextIO) -> TextIO:
    stream.seek(0)
    return stream


def _fit(lines: list[str], delimiter: str) -> tuple[int, int]:
    """How well a delimiter divides the lines. Titles and decimal commas mislead csv.Sniffer."""
    try:
        rows = [row for row in csv.reader(lines, delimiter=delimiter) if len(row) > 1]
    except csv.Error:
        return 0, 0
    headers = (len(KNOWN.intersection(map(squeezed, row))) for row in rows[:FIRST_ROWS])
    widths = Counter(map(len, rows))
    return max(headers, default=0), max((width * n**2 for width, n in widths.items()), default=0)


def _is_too_long(rows: Iterable[object], limit: int) -> bool:
    return next(islice(rows, limit, None), None) is not None


def _check_length(file: Path, rows: Iterable[object], limit: int) -> None:
    if _is_too_long(rows, limit):
        raise CirError(
            f"{file.name} has more than {MAX_ROWS:,} rows. Split it into several catalogues."
        )
