"""A file as a table: its header found, and what is not data left out."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from desktop_cir.catalog import files, roles
from desktop_cir.catalog.files import FIRST_ROWS, Line
from desktop_cir.catalog.picture_names import is_file_name
from desktop_cir.errors import CirError
from desktop_cir.library.comparing import field_key
from desktop_cir.library.records import Cells

# Any other suffix is read as delimited text.
READERS = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), files.read_workbook),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), files.read_json_lines),
}


class Row(NamedTuple):
    line: int
    cells: Cells

    def get(self, column: str | None) -> str:
        return self.cells.get(column or "", "").strip()


@dataclass(frozen=True)
class Table:
    file: Path
    columns: list[str]
    rows: list[Row]

    @cached_property
    def real_numbers(self) -> set[str]:
        cells = (cell for row in self.rows for cell in row.cells.values())
        return {cell for cell in cells if isinstance(cell, files.RealNumber)}

    @cached_property
    def by_key(self) -> dict[str, str]:
        return {roles.squeezed(column): column for column in reversed(self.columns)}

    def column(self, keys: str) -> str:
        """The first of these that the table has, or ""."""
        return roles.first_of(self.by_key, keys)


def read_table(file: Path, encoding: str | None = None) -> Table:
    read = READERS.get(file.suffix.lower(), files.read_delimited)
    try:
        lines = [line for line in read(file, encoding or "utf-8-sig") if "".join(line[1]).strip()]
    except OSError as error:
        raise CirError(f"Cannot read {file}: {error.strerror}. Name a table of products.") from None
    start = 0 if read is files.read_json_lines else _header_index(file, lines[:FIRST_ROWS])
    if len(lines) <= start + 1:
        raise CirError(f"{file.name} has no products. It needs a header and a row for each.")
    header, body = lines[start][1], lines[start + 1 :]
    columns = _column_names(header)
    rows = [_row(file, columns, line) for line in body if line[1] != header]
    # Spreadsheets save empty columns too.
    used = [
        column
        for column, heading in zip(columns, header, strict=True)
        if heading.strip() or any(column in row.cells for row in rows)
    ]
    return Table(file, used, rows)


def _header_index(file: Path, lines: list[Line]) -> int:
    """Titles above a header fill few cells, and rows below it hold numbers or file names."""
    filled = [[cell.strip() for cell in cells if cell.strip()] for _, cells in lines]
    widest = max(map(len, filled), default=0)
    candidates: list[tuple[int, int, int]] = []
    for index, cells in enumerate(filled):
        if 2 * len(cells) > widest:
            is_data = any(is_file_name(cell) or re.fullmatch(r"[\d.,]+", cell) for cell in cells)
            known = len(roles.guess(cells))
            if is_data and known < 2 and candidates:
                break
            if known or not is_data:
                candidates.append((known, len(cells), -index))
    if lines and not candidates:
        raise CirError(f"{file.name} has no header. Add a first row that names the columns.")
    return -max(candidates, default=(0, 0, 0))[2]


def _column_names(header: list[str]) -> list[str]:
    names: dict[str, str] = {}
    for position, heading in enumerate(header, 1):
        name = base = " ".join(heading.replace("\ufeff", "").split()) or f"Column {position}"
        copy = 1
        while field_key(name) in names:
            copy += 1
            name = f"{base} {copy}"
        names[field_key(name)] = name
    return list(names.values())


def _row(file: Path, columns: list[str], line: Line) -> Row:
    number, cells = line
    if "".join(cells[len(columns) :]).strip():
        raise CirError(
            f"Line {number} of {file.name} has {len(cells)} cells, and the header {len(columns)}. "
            "Put quotation marks round any cell that holds the delimiter."
        )
    return Row(number, {name: cell for name, cell in zip(columns, cells, strict=False) if cell})
