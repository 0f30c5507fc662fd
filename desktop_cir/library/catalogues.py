"""The catalogues of a library."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from desktop_cir.errors import CirError
from desktop_cir.library.comparing import comparable
from desktop_cir.library.database import writing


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

    def id_of(self, name: str) -> int | None:
        query = "SELECT id FROM catalogues WHERE folded = ?"
        row = self._db.execute(query, [comparable(name)]).fetchone()
        return row[0] if row else None

    def remove(self, name: str) -> None:
        with writing(self._db):
            if not (catalogue_id := self.id_of(name)):
                raise CirError(f"There is no catalogue {name!r}. `catalog list` shows them all.")
            self.empty(catalogue_id)
            self._db.execute("DELETE FROM catalogues WHERE id = ?", [catalogue_id])

    def empty(self, catalogue_id: int) -> None:
        for statement in (
            "DELETE FROM texts WHERE rowid IN (SELECT id FROM products WHERE catalogue_id = ?)",
            "DELETE FROM products WHERE catalogue_id = ?",
            "DELETE FROM facets WHERE catalogue_id = ?",
        ):
            self._db.execute(statement, [catalogue_id])
