"""Writing an imported table's products over those of a catalogue."""

import heapq
import json
from collections.abc import Iterable, Mapping

from sqlite_utils import Database

from desktop_cir.library.comparing import LONGEST_KEY
from desktop_cir.library.fields import MAX_VALUES
from desktop_cir.library.links import Links
from desktop_cir.library.records import Facet, ProductRecord
from desktop_cir.library.sql import LISTED, listed, select_ids


def write(
    db: Database, catalogue_id: int, products: list[ProductRecord], facets: Mapping[str, Facet]
) -> None:
    """Products that the table no longer has stay, as discontinued. Call in a transaction."""
    _make_room(db, catalogue_id, {product.handle for product in products})
    first_product, first_variant = _next_id(db, "products"), _next_id(db, "variants")
    _write_facets(db, catalogue_id, facets, first_variant)
    by_id = dict(enumerate(products, first_product))
    owned = ((owner, variant) for owner, product in by_id.items() for variant in product.variants)
    variants = list(enumerate(owned, first_variant))

    insert = db.conn.executemany
    insert(
        "INSERT INTO products VALUES (?, ?, ?, 0, ?)",
        ((key, catalogue_id, each.handle, json.dumps(each.rows)) for key, each in by_id.items()),
    )
    insert(
        "INSERT INTO variants VALUES (?, ?, ?, ?)",
        ((key, owner, each.price, each.in_stock) for key, (owner, each) in variants),
    )
    insert(
        "INSERT INTO variant_cells VALUES (?, ?, ?, ?)",
        ((key, each.sku, each.title, json.dumps(each.cells)) for key, (_, each) in variants),
    )
    insert(
        "INSERT INTO codes VALUES (?, ?)",
        ((key, code) for key, (_, each) in variants for code in each.codes),
    )
    texts = ((key, _titles(each), each.text) for key, each in by_id.items())
    insert(
        "INSERT INTO texts (rowid, title, body) VALUES (?, ?, ?)",
        (row for row in texts if row[1] or row[2]),
    )
    Links(db).replace({key: each.names for key, each in by_id.items()})


def delete_products(db: Database, ids: Iterable[int]) -> None:
    parameters = [listed(ids)]
    db.execute(f"DELETE FROM texts WHERE rowid IN {LISTED}", parameters)
    db.execute(f"DELETE FROM products WHERE id IN {LISTED}", parameters)


def _make_room(db: Database, catalogue_id: int, handles: set[str]) -> None:
    known = db.execute("SELECT id, handle FROM products WHERE catalogue_id = ?", [catalogue_id])
    delete_products(db, [product for product, handle in known if handle in handles])
    db.execute("UPDATE products SET discontinued = 1 WHERE catalogue_id = ?", [catalogue_id])
    db.execute(
        """UPDATE variants SET in_stock = 0
        WHERE in_stock AND product_id IN (SELECT id FROM products WHERE discontinued)"""
    )


def _next_id(db: Database, table: str) -> int:
    return int(db.execute(f"SELECT coalesce(max(id), 0) + 1 FROM {table}").fetchone()[0])


def _titles(product: ProductRecord) -> str:
    return "\n".join(dict.fromkeys(variant.title for variant in product.variants))


def _write_facets(
    db: Database, catalogue_id: int, facets: Mapping[str, Facet], first_variant: int
) -> None:
    kept = _values_of_discontinued(db, catalogue_id)
    db.execute("DELETE FROM facets WHERE catalogue_id = ?", [catalogue_id])
    insert = """INSERT INTO facet_values VALUES (?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET variants = variants || ',' || excluded.variants"""
    for key, facet in facets.items():
        facet_id = db.execute(
            "INSERT INTO facets (catalogue_id, name, folded, kind, summary) VALUES (?, ?, ?, ?, ?)",
            [catalogue_id, facet.name, key, facet.kind, json.dumps(_summary(facet))],
        ).lastrowid
        rows = (
            (facet_id, text, value.number, _commas(first_variant + n for n in value.variants))
            for text, value in sorted(facet.values.items())
        )
        db.conn.executemany(insert, rows)
        db.conn.executemany(insert, ((facet_id, *row) for row in kept.get(key, ())))


def _values_of_discontinued(db: Database, catalogue_id: int) -> dict[str, list[tuple[object, ...]]]:
    source = "products JOIN variants ON product_id = products.id WHERE catalogue_id = ?"
    remaining = set(map(str, select_ids(db, "variants.id", source, [catalogue_id]).tolist()))
    if not remaining:
        return {}
    kept: dict[str, list[tuple[object, ...]]] = {}
    for key, text, number, variants in db.execute(
        """SELECT facets.folded, facet_values.folded, number, variants
        FROM facets JOIN facet_values ON facet_id = facets.id WHERE catalogue_id = ?""",
        [catalogue_id],
    ):
        if still := remaining.intersection(variants.split(",")):
            kept.setdefault(key, []).append((text, number, ",".join(still)))
    return kept


def _commas(ids: Iterable[int]) -> str:
    return ",".join(map(str, ids))


def _summary(facet: Facet) -> dict[str, object]:
    short = (value for value in facet.values.values() if len(value.text) <= LONGEST_KEY)
    commonest = heapq.nlargest(MAX_VALUES, short, key=lambda value: len(value.variants))
    return {"values": [(one.text, len(one.variants)) for one in commonest]}
