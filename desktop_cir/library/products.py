"""The products of the imported catalogues, and the pictures that show them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from sqlite_utils import Database

from desktop_cir.arrays import Ids
from desktop_cir.library.comparing import comparable
from desktop_cir.library.content import PictureKey
from desktop_cir.library.filters import Filter
from desktop_cir.library.sql import LISTED, listed, select_ids

WITH_VARIANTS = """catalogues JOIN products ON catalogue_id = catalogues.id
    JOIN variants ON product_id = products.id"""


@dataclass(frozen=True)
class Product:
    """One product, seen through one of its variants."""

    catalogue: str
    handle: str  # With the catalogue's name, it identifies the product from import to import.
    sku: str
    title: str
    price: float | None
    in_stock: bool | None
    discontinued: bool
    fields: dict[str, str]  # the variant's row, with the product's cells filled in


class Products:
    def __init__(self, db: Database) -> None:
        self._db = db

    def count(self) -> int:
        """Without the discontinued ones."""
        query = "SELECT count(*) - (SELECT count(*) FROM products WHERE discontinued) FROM products"
        return int(self._db.execute(query).fetchone()[0])

    def of(self, picture_ids: Iterable[int], where: Sequence[str] = ()) -> dict[int, Product]:
        """For each picture that has one, the variant that it shows."""
        chosen = self.variants_of(picture_ids, where)
        products = self.through(chosen.values())
        # An import may have replaced the variants between the two queries.
        return {picture: products[each] for picture, each in chosen.items() if each in products}

    def owners(self, picture_ids: Ids, where: Sequence[str] = ()) -> Ids:
        """For each picture, a number for the product that `of` would give, or 0. Far quicker."""
        source = "links JOIN variants ON variants.id = variant_id"
        pairs = select_ids(self._db, "product_id << 32 | picture_id", source)
        pictures, products = pairs & 0xFFFFFFFF, pairs >> 32
        owners = np.zeros(1 + max(pictures.max(initial=0), picture_ids.max(initial=0)), np.int64)
        owners[pictures] = products
        shown = self.variants_of(pictures[owners[pictures] != products], where)
        query = f"SELECT id, product_id FROM variants WHERE id IN {LISTED}"
        product_of = dict(self._db.execute(query, [listed(shown.values())]))
        owners[list(shown)] = [product_of.get(variant, 0) for variant in shown.values()]
        return owners[picture_ids]

    def variants_of(self, picture_ids: Iterable[int], where: Sequence[str] = ()) -> dict[int, int]:
        """Of several, the first that meets `where`, is still sold and has it as its own photo."""
        pairs = self._db.execute(
            f"""SELECT picture_id, variant_id FROM links
            JOIN variants ON variants.id = variant_id WHERE picture_id IN {LISTED}
            ORDER BY product_id IN (SELECT id FROM products WHERE discontinued),
                NOT own, position, variant_id""",
            [listed(picture_ids)],
        ).fetchall()
        if pairs and (variants := Filter(self._db, where).variants) is not None:
            meeting = set(variants.tolist())
            pairs.sort(key=lambda pair: pair[1] not in meeting)
        return dict(reversed(pairs))

    def find(self, catalogue: str, handle: str) -> Product | None:
        """Seen through its first variant."""
        return next(iter(self.variants(catalogue, handle)), None)

    def variants(self, catalogue: str, handle: str) -> list[Product]:
        """The product seen through each of its variants, in the table's order."""
        source = f"{WITH_VARIANTS} WHERE folded = ? AND handle = ?"
        ids = select_ids(self._db, "variants.id", source, [comparable(catalogue), handle])
        return [product for _, product in sorted(self.through(ids).items())]

    def picture_ids(self, catalogue: str, handle: str) -> list[int]:
        """Its views that a file holds, the main one first."""
        rows = self._db.execute(
            f"""SELECT picture_id FROM {WITH_VARIANTS} JOIN links ON variant_id = variants.id
            JOIN pictures ON pictures.id = picture_id
            WHERE folded = ? AND handle = ? AND NOT hidden
            GROUP BY picture_id ORDER BY min(position)""",
            [comparable(catalogue), handle],
        )
        return [picture_id for (picture_id,) in rows]

    def shown_by(self, key: PictureKey) -> list[tuple[str, str]]:
        """The catalogue and handle of each product with this view, those that it leads first."""
        rows = self._db.execute(
            f"""SELECT name, handle FROM {WITH_VARIANTS} JOIN links ON variant_id = variants.id
            JOIN pictures ON pictures.id = picture_id WHERE digest = ? AND page = ?
            ORDER BY NOT own, position, variant_id""",
            key,
        )
        return list(dict.fromkeys(rows))

    def rows(self, catalogue: str, handle: str) -> list[dict[str, str]]:
        """As the table had them, under the catalogue's present columns."""
        found = self._db.execute(
            """SELECT rows FROM catalogues JOIN products ON catalogue_id = catalogues.id
            WHERE folded = ? AND handle = ?""",
            [comparable(catalogue), handle],
        ).fetchone()
        columns = self.columns(catalogue)
        return [_under(columns, row) for row in json.loads(found[0])] if found else []

    def columns(self, catalogue: str) -> list[str]:
        query = "SELECT columns FROM catalogues WHERE folded = ?"
        found = self._db.execute(query, [comparable(catalogue)]).fetchone()
        return list(json.loads(found[0])) if found else []

    def through(self, variant_ids: Iterable[int]) -> dict[int, Product]:
        rows = self._db.execute(
            f"""SELECT variants.id, name, handle, sku, title, price, in_stock, discontinued, cells
            FROM {WITH_VARIANTS} JOIN variant_cells ON variant_id = variants.id
            WHERE variants.id IN {LISTED}""",
            [listed(variant_ids)],
        ).fetchall()
        columns = {name: self.columns(name) for name in {row[1] for row in rows}}
        return {
            variant: Product(
                name,
                handle,
                sku,
                title,
                price,
                None if in_stock is None else bool(in_stock),
                bool(discontinued),
                _under(columns[name], json.loads(cells)),
            )
            for variant, name, handle, sku, title, price, in_stock, discontinued, cells in rows
        }


def _under(columns: list[str], cells: dict[str, str]) -> dict[str, str]:
    return {column: cells.get(column, "") for column in columns}
