"""CSV and XLSX in which text stays text and numbers stay numbers."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from desktop_cir.errors import CirError
from desktop_cir.export.destination import as_text

Cell = str | Decimal

# No leading zero, and shorter than a barcode, which a spreadsheet would show as 5.9E+12.
# Nor three decimals, because "1.200" is twelve hundred in some shops.
NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,10})(\.[0-9]{1,2}|\.[0-9]{4})?|-?0\.[0-9]{3}")
CODE_COLUMN = re.compile(r"(?i)(\b|_)(sku|id|handle|code|barcode|ean|upc|gtin|parent)(\b|_)")
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
NEGATIVE_AMOUNT = re.compile(r"-[0-9][0-9.,]*")
MAX_XLSX_ROWS, MAX_XLSX_CHARACTERS = 1_048_576, 32_767


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def typed(name: str, texts: Sequence[str]) -> list[Cell]:
    """A catalogue's column as numbers if it holds nothing else and is no identifier."""
    if CODE_COLUMN.search(name) or not all(map(NUMBER.fullmatch, filter(None, texts))):
        return list(texts)
    return [Decimal(text) if text else "" for text in texts]


def write_csv(table: Table, file: Path) -> None:
    # Excel reads UTF-8 only after a byte order mark.
    with file.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows(map(_defused, row) for row in (table.header, *table.rows))


def _defused(cell: Cell) -> Cell:
    """A spreadsheet runs a cell that starts like a formula, quoted or not."""
    if isinstance(cell, Decimal):
        return cell
    is_formula = FORMULA.match(cell) and not NEGATIVE_AMOUNT.fullmatch(cell)
    return ("'" if is_formula else "") + as_text(cell)


def write_xlsx(table: Table, file: Path) -> None:
    from xlsxwriter import Workbook

    _require_fit(table)
    with file.open("wb") as stream, Workbook(stream, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        # "@" is the text format, which also keeps a cell's zeros when someone edits it.
        text = book.add_format({"num_format": "@"})
        heading = book.add_format({"num_format": "@", "bold": True, "bottom": 1})
        for down, row in enumerate((table.header, *table.rows)):
            for across, cell in enumerate(row):
                if isinstance(cell, Decimal):
                    sheet.write_number(down, across, cell)
                elif cell:
                    sheet.write_string(down, across, as_text(cell), text if down else heading)
        sheet.freeze_panes(1, 0)
        sheet.autofit(max_width=400)


def _require_fit(table: Table) -> None:
    """XlsxWriter would cut off the excess in silence."""
    longest = max((len(str(cell)) for row in table.rows for cell in row), default=0)
    if len(table.rows) >= MAX_XLSX_ROWS or longest > MAX_XLSX_CHARACTERS:
        raise CirError(
            f"A workbook holds {MAX_XLSX_ROWS:,} rows, and {MAX_XLSX_CHARACTERS:,} characters "
            "in a cell. Export CSV instead."
        )
