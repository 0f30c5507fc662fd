"""The stored labels: searches, each with the picture that it was after."""

import json
import time
from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlite_utils import Database

from desktop_cir.library.content import PictureKey
from desktop_cir.library.database import writing
from desktop_cir.library.searches import as_stored, digests_in, with_picture_replaced
from desktop_cir.library.sql import LISTED, listed


class LabelRow(NamedTuple):
    id: int
    created: float  # seconds since 1970
    triplet: dict[str, Any]


class LabelRows:
    def __init__(self, db: Database) -> None:
        self._db = db

    def count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM labels").fetchone()[0])

    def all(self) -> list[LabelRow]:
        """Oldest first."""
        return self._select("true")

    def get(self, ids: Iterable[int]) -> list[LabelRow]:
        return self._select(f"id IN {LISTED}", listed(ids))

    def naming(self, digest: str) -> list[LabelRow]:
        return self._select("id IN (SELECT label_id FROM label_pictures WHERE digest = ?)", digest)

    def id_of(self, triplet: dict[str, Any]) -> int | None:
        query = "SELECT id FROM labels WHERE triplet = ?"
        row = self._db.execute(query, [_as_text(triplet)]).fetchone()
        return row[0] if row else None

    def add(
        self, triplet: dict[str, Any], created: float | None = None, label_id: int | None = None
    ) -> bool:
        """False if the library has the label already. A taken id gives way to a new one."""
        text = _as_text(triplet)
        with writing(self._db):
            # Not INSERT OR IGNORE, which would use up an id.
            cursor = self._db.execute(
                """INSERT INTO labels
                SELECT nullif(:id, (SELECT id FROM labels WHERE id = :id)), :created, :text
                WHERE NOT EXISTS (SELECT 1 FROM labels WHERE triplet = :text)""",
                {"id": label_id, "created": created or time.time(), "text": text},
            )
            if cursor.rowcount:
                named = [(digest, cursor.lastrowid) for digest in digests_in(text)]
                self._db.conn.executemany("INSERT INTO label_pictures VALUES (?, ?)", named)
        return bool(cursor.rowcount)

    def rewrite(self, row: LabelRow, triplet: dict[str, Any]) -> None:
        """A label that becomes the same as another merges into that one."""
        with writing(self._db):
            self.delete([row.id])
            self.add(triplet, row.created, row.id)

    def delete(self, ids: Iterable[int]) -> None:
        self._db.execute(f"DELETE FROM labels WHERE id IN {LISTED}", [listed(ids)])

    def digests(self) -> set[str]:
        """The contents that any label names."""
        return {row[0] for row in self._db.execute("SELECT DISTINCT digest FROM label_pictures")}

    def replace_picture(self, old: PictureKey, new: PictureKey, *, unless_cropped: bool) -> None:
        for row in self.naming(old.digest):
            text = _as_text(row.triplet)
            # A target that was saved over its own reference must not become its own answer.
            if _as_text(as_stored(new)) not in text:
                self.rewrite(row, with_picture_replaced(text, old, new, unless_cropped))

    def _select(self, condition: str, *parameters: str) -> list[LabelRow]:
        query = f"SELECT id, created, triplet FROM labels WHERE {condition} ORDER BY created, id"
        rows = self._db.execute(query, parameters)
        return [LabelRow(label_id, created, json.loads(text)) for label_id, created, text in rows]


def _as_text(triplet: dict[str, Any]) -> str:
    """One spelling for each label, because the text is what makes it unique."""
    return json.dumps(triplet, sort_keys=True)
