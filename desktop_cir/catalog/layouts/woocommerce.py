"""WooCommerce's export.

A variation names its parent by SKU, or as "id:44" if the parent has none. The parent has the
gallery and the categories, and is not itself sold.
"""

from collections.abc import Iterator
from itertools import count, takewhile

from desktop_cir.catalog.cells import CellReader
from desktop_cir.catalog.layouts.common import fallbacks, grouped, named
from desktop_cir.catalog.tables import Row, Table
from desktop_cir.library.records import ProductRecord


def recognises(table: Table) -> bool:
    return all(map(table.column, ("type", "sku id", "name", "regularprice", "images parent")))


def products(reader: CellReader) -> Iterator[ProductRecord]:
    table, pictures = reader.table, reader.roles.get("picture")
    id_column, parent_column = table.column("id"), table.column("parent")
    summary = table.column("shortdescription")
    pairs = (
        (table.column(f"attribute{n}name"), table.column(f"attribute{n}values")) for n in count(1)
    )
    attributes = list(takewhile(all, pairs))
    not_inherited = {reader.roles.get("sku"), reader.roles.get("barcode"), id_column}

    def own_handle(row: Row) -> str:
        by_id = row.get(id_column) and f"id:{row.get(id_column)}"
        return reader.code(row, "sku") or by_id or reader.text(row, "title")

    def options(row: Row, parent: Row) -> list[tuple[str, str]]:
        """A variation that leaves an attribute empty comes in all of its parent's values."""
        lists = {
            each.get(name): each.get(values)
            for each in (parent, row)
            for name, values in attributes
            if each.get(name) and each.get(values)
        }
        return [(name, value) for name, values in lists.items() for value in values.split(", ")]

    by_id = {f"id:{row.get(id_column)}": own_handle(row) for row in table.rows}

    def handle_of(row: Row) -> str:
        parent = row.get(parent_column)
        return by_id.get(parent, parent) or own_handle(row)

    for handle, rows in grouped(table.rows, handle_of).items():
        parent = next((row for row in rows if not row.get(parent_column)), Row(0, {}))
        shared = {name: cell for name, cell in parent.cells.items() if name not in not_inherited}
        variants, names = [], named(parent, pictures)
        for number, row in enumerate([row for row in rows if row is not parent] or rows):
            variants.append(reader.variant(handle, row, shared, options(row, parent)))
            names += [] if row is parent else named(row, pictures, number)
        names += fallbacks(handle, variants)
        words = reader.words(rows, summary)
        yield ProductRecord(handle, [row.cells for row in rows], variants, names, words)
