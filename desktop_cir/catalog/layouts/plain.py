"""Any other table. A row is a product, unless it shares its handle or its SKU with others."""

import re
from collections.abc import Iterator
from itertools import islice

from desktop_cir.catalog.cells import CellReader
from desktop_cir.catalog.layouts.common import fallbacks, grouped, named
from desktop_cir.catalog.picture_names import is_file_name, names_in
from desktop_cir.catalog.roles import Role
from desktop_cir.catalog.tables import Row, Table
from desktop_cir.library.records import PictureName, ProductRecord, VariantRecord

PICTURE_HEADER = re.compile(r"image|picture|photo|bild|img", re.IGNORECASE)
SHARED_ROLES: tuple[Role, ...] = ("title", "description", "tags")


def products(reader: CellReader) -> Iterator[ProductRecord]:
    table, roles = reader.table, reader.roles
    main = roles["picture"]
    further = [
        column
        for column in table.columns
        if column != main and PICTURE_HEADER.search(column) and holds_file_names(table, column)
    ]
    of_views = {main, *further, roles.get("handle"), roles.get("sku")}
    inherited = [roles[role] for role in SHARED_ROLES if role in roles]

    def handle_of(row: Row) -> str:
        code = reader.code(row, "handle") or reader.code(row, "sku")
        return code or next(iter(names_in(row.get(main))), "")

    for handle, rows in grouped(table.rows, handle_of).items():
        shared = {column: rows[0].get(column) for column in inherited}
        variants: list[VariantRecord] = []
        names: list[PictureName] = []
        numbers: dict[str, int] = {}
        for row in rows:
            sku = reader.code(row, "sku")
            is_only_a_view = of_views.issuperset(row.cells) and (sku in numbers or not sku)
            if not variants or not is_only_a_view:
                numbers[sku] = len(variants)
                variants.append(reader.variant(handle, row, shared))
            for column in (main, *further):
                names += named(row, column, numbers.get(sku))
        if "sku" in roles and roles["sku"] != main:
            names += fallbacks(handle, variants)
        yield ProductRecord(
            handle, [row.cells for row in rows], variants, names, reader.words(rows)
        )


def holds_file_names(table: Table, column: str) -> bool:
    cells = list(islice(filter(None, (row.get(column) for row in table.rows)), 20))
    return 2 * sum(map(is_file_name, cells)) > len(cells)
