"""The catalogues of a library."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from desktop_cir.errors import CirError
from desktop_cir.library.catalogue_writing import delete_products
from desktop_cir.library.comparing import comparable
from desktop_cir.library.database import writing
from desktop_cir.library.sql import LISTED, listed, select_ids

PRODUCTS = "catalogues JOIN products ON catalogue_id = catalogues.id"
NAMES = f"{PRODUCTS} JOIN picture_names ON product_id = products.id"


@dataclass(frozen=True)
class Catalogue:
    name: str
    source: Path  # the file that was last imported
    layout: str
    columns: list[str]
    products: int  # that are not discontinued
    discontinued: int


class Catalogues:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Catalogue]:
        rows = self._db.execute(
            """SELECT name, source, layout, columns,
                (SELECT count(*) FROM products WHERE catalogue_id = catalogues.id),
                (SELECT count(*) FROM products WHERE discontinued AND +catalogue_id = catalogues.id)
            FROM catalogues ORDER BY folded"""
        )
        return [
            Catalogue(
                name, Path(os.fsdecode(file)), layout, json.loads(columns), total - gone, gone
            )
            for name, file, layout, columns, total, gone in rows
        ]

    def save(
        self,
        name: str,
        *,
        source: Path,
        layout: str,
        columns: list[str],
        choices: Mapping[str, object],
        linked_to: int,
    ) -> int:
        """Create a catalogue or describe it anew, and return its id."""
        described = [bytes(source), layout, json.dumps(columns), json.dumps(choices), linked_to]
        self._db.execute(
            """INSERT INTO catalogues (source, layout, columns, choices, linked_to, name, folded)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE
            SET source = ?1, layout = ?2, columns = ?3, choices = ?4, linked_to = ?5""",
            [*described, name, comparable(name)],
        )
        return self._id_of(name)

    def remove(self, name: str) -> None:
        with writing(self._db):
            catalogue_id = self._id_of(name)
            source = "products WHERE catalogue_id = ?"
            delete_products(self._db, select_ids(self._db, "id", source, [catalogue_id]))
            self._db.execute("DELETE FROM catalogues WHERE id = ?", [catalogue_id])

    def choices(self, name: str) -> dict[str, Any]:
        query = "SELECT choices FROM catalogues WHERE folded = ?"
        row = self._db.execute(query, [comparable(name)]).fetchone()
        return dict(json.loads(row[0])) if row else {}

    def handles(self, name: str) -> set[str]:
        query = f"SELECT handle FROM {PRODUCTS} WHERE folded = ?"
        return {handle for (handle,) in self._db.execute(query, [comparable(name)])}

    def outlines(self, name: str) -> set[tuple[str, str, str]]:
        """The handle, first title and first picture name of each product that is still sold."""
        query = f"""SELECT handle,
                (SELECT title FROM variants JOIN variant_cells ON variant_id = variants.id
                    WHERE product_id = products.id ORDER BY variants.id),
                coalesce((SELECT text FROM picture_names
                    WHERE product_id = products.id ORDER BY picture_names.id), '')
            FROM {PRODUCTS} WHERE folded = ? AND NOT discontinued"""
        return set(self._db.execute(query, [comparable(name)]))

    def found_pictures(self, name: str) -> dict[tuple[str, str], list[int]]:
        """Those that a file still holds, by handle and picture name."""
        found: dict[tuple[str, str], list[int]] = {}
        for handle, text, picture_id in self._db.execute(
            f"""SELECT handle, text, picture_id FROM {NAMES}
            JOIN pictures ON pictures.id = picture_id
            WHERE folded = ? AND NOT hidden ORDER BY picture_names.id""",
            [comparable(name)],
        ):
            if picture_id not in found.setdefault((handle, text), []):
                found[handle, text].append(picture_id)
        return found

    def selling(self, code: str, picture_ids: Iterable[int]) -> set[str]:
        """Those in which a product that is still sold has this code and one of these pictures."""
        rows = self._db.execute(
            f"""SELECT name FROM {PRODUCTS} JOIN variants ON product_id = products.id
            JOIN codes ON codes.variant_id = variants.id JOIN links USING (variant_id)
            WHERE code = ? AND picture_id IN {LISTED} AND NOT discontinued""",
            [comparable(code), listed(picture_ids)],
        )
        return {name for (name,) in rows}

    def _id_of(self, name: str) -> int:
        query = "SELECT id FROM catalogues WHERE folded = ?"
        if row := self._db.execute(query, [comparable(name)]).fetchone():
            return int(row[0])
        raise CirError(f"There is no catalogue {name!r}. `catalog list` shows them all.")
