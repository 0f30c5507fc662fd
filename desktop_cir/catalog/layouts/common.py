"""What the layouts share."""

import re
from collections.abc import Callable, Iterable

from desktop_cir.catalog.picture_names import is_file_name, names_in
from desktop_cir.catalog.tables import Row
from desktop_cir.library.records import PictureName, VariantRecord

# A file called 12.jpg is seldom a picture of product 12, unless the table says so.
SHORTEST_FALLBACK = 3
NO_HANDLE = re.compile(r"((grand |sub-?)?totals?|summe|gesamt)?\W*", re.IGNORECASE)


def grouped(rows: Iterable[Row], handle_of: Callable[[Row], str]) -> dict[str, list[Row]]:
    """Totals, rules and rows with no handle are left out."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        if handle := handle_of(row):
            groups.setdefault(handle, []).append(row)
    return {handle: its_rows for handle, its_rows in groups.items() if _is_sold(handle, its_rows)}


def _is_sold(handle: str, rows: list[Row]) -> bool:
    cells = (cell for row in rows for cell in row.cells.values())
    return not NO_HANDLE.fullmatch(handle) or any(map(is_file_name, cells))


def named(row: Row, column: str | None, variant: int | None = None) -> list[PictureName]:
    return [PictureName(text, variant, line=row.line) for text in names_in(row.get(column))]


def fallbacks(handle: str, variants: list[VariantRecord]) -> list[PictureName]:
    """For shops whose files are named after handles or SKUs, whatever the table calls them."""
    codes: dict[str, int | None] = {handle: None}
    codes |= {variant.sku: number for number, variant in enumerate(variants)}
    return [
        PictureName(code, number, fallback=True, line=variants[number or 0].line)
        for code, number in codes.items()
        if len(code) >= SHORTEST_FALLBACK
    ]
