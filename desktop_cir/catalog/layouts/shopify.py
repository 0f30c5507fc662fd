"""Shopify's export, with its older or newer headers.

Rows that share a handle are one product, whose own cells are on the first. A later row is a
variant, a further picture, or both, and then that picture need not show that variant.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from desktop_cir.catalog.cells import CellReader
from desktop_cir.catalog.layouts.common import fallbacks, grouped, named
from desktop_cir.catalog.roles import squeezed
from desktop_cir.catalog.tables import Row, Table
from desktop_cir.library.records import ProductRecord

OF_VARIANT = re.compile(
    r"variant.*|option\dvalue|sku|barcode|price.*|compareatprice.*|costperitem|inventory.*"
    r"|weight.*|chargetax|taxcode|continueselling.*|requiresshipping|fulfillmentservice"
)
OF_PICTURE = re.compile(r"image.*|productimageurl")
PLACEHOLDER_OPTION = ("Title", "Default Title")


def recognises(table: Table) -> bool:
    signs = "imagesrc productimageurl option1value variantsku variantprice"
    return bool(table.column("handle urlhandle") and table.column(signs))


def products(reader: CellReader) -> Iterator[ProductRecord]:
    table = reader.table
    of_variant = {column for column in table.columns if OF_VARIANT.fullmatch(squeezed(column))}
    of_picture = {column for column in table.columns if OF_PICTURE.fullmatch(squeezed(column))}
    of_row = of_variant | of_picture
    options = [(table.column(f"option{n}name"), table.column(f"option{n}value")) for n in "123"]
    own_picture = table.column("variantimage variantimageurl")
    position = table.column("imageposition")
    by_handle = grouped(table.rows, lambda row: reader.code(row, "handle"))
    untracked = _lines_without_stock_keeping(reader, chain.from_iterable(by_handle.values()))

    def gallery_order(row: Row) -> float:
        return float(row.get(position)) if row.get(position).isdecimal() else float("inf")

    for handle, rows in by_handle.items():
        # Sorting in a spreadsheet may have moved the first row.
        first = next((row for row in rows if reader.text(row, "title")), rows[0])
        shared = {column: cell for column, cell in first.cells.items() if column not in of_row}
        sold = [row for row in rows if any(map(row.get, of_variant & row.cells.keys()))] or [first]
        variants, names = [], []
        for row in sorted(rows, key=gallery_order):
            names += named(row, reader.roles.get("picture"))
        for number, row in enumerate(sold):
            chosen = ((first.get(name), row.get(value)) for name, value in options)
            real = [pair for pair in chosen if all(pair) and pair != PLACEHOLDER_OPTION]
            variant = reader.variant(handle, row, shared, real)
            variants.append(replace(variant, in_stock=True) if row.line in untracked else variant)
            names += named(row, own_picture, number)
        names += fallbacks(handle, variants)
        yield ProductRecord(
            handle, [row.cells for row in rows], variants, names, reader.words(rows)
        )


def _lines_without_stock_keeping(reader: CellReader, rows: Iterable[Row]) -> set[int]:
    """Shopify always sells an untracked variant, whatever its quantity.

    A table with quantities over 0 on such rows is kept by hand, and there 0 means none.
    """
    tracker = reader.table.column("variantinventorytracker inventorytracker")
    untracked = (row for row in rows if tracker and not row.get(tracker))
    quantities = {row.line: n for row in untracked if (n := reader.quantity(row)) is not None}
    return set(quantities) if all(each <= 0 for each in quantities.values()) else set()
