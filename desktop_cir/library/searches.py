"""Searches that can be resumed: the recent ones, and those that the user has pinned."""

import json
import re
import time
from dataclasses import dataclass
from typing import Any

from sqlite_utils import Database

from desktop_cir.library.content import PictureKey
from desktop_cir.library.database import writing

RECENT_KEPT = 50


@dataclass(frozen=True)
class SavedSearch:
    id: int
    name: str
    request: dict[str, Any]
    pinned: bool
    used_at: float  # seconds since 1970


class Searches:
    def __init__(self, db: Database) -> None:
        self._db = db

    def save(self, name: str, request: dict[str, Any], pinned: bool, search_id: int | None) -> int:
        with writing(self._db):
            cursor = self._db.execute(
                "REPLACE INTO searches VALUES (?, ?, ?, ?, ?)",
                [search_id, name, json.dumps(request), pinned, time.time()],
            )
            self._db.execute(
                """DELETE FROM searches WHERE id IN (SELECT id FROM searches WHERE NOT pinned
                ORDER BY used_at DESC, id DESC LIMIT -1 OFFSET ?)""",
                [RECENT_KEPT],
            )
        assert cursor.lastrowid
        return cursor.lastrowid

    def all(self) -> list[SavedSearch]:
        """Pinned ones first, then the most recent."""
        rows = self._db.execute(
            "SELECT id, name, request, pinned, used_at FROM searches ORDER BY 4 DESC, 5 DESC"
        )
        return [
            SavedSearch(search_id, name, json.loads(request), bool(pinned), used_at)
            for search_id, name, request, pinned, used_at in rows
        ]

    def delete(self, search_id: int) -> None:
        self._db.execute("DELETE FROM searches WHERE id = ?", [search_id])

    def adopt(self, search: SavedSearch) -> bool:
        """Add a search from a backup, unless the library has it."""
        cursor = self._db.execute(
            """INSERT INTO searches (name, request, pinned, used_at)
            SELECT :name, :request, :pinned, :used_at WHERE NOT EXISTS
            (SELECT 1 FROM searches WHERE name = :name AND request = :request AND pinned >= :pinned)
            """,
            {**vars(search), "request": json.dumps(search.request)},
        )
        return bool(cursor.rowcount)

    def digests(self) -> set[str]:
        """The contents that any search names."""
        rows = self._db.execute("SELECT request FROM searches")
        return {digest for (text,) in rows for digest in digests_in(text)}

    def replace_picture(self, old: PictureKey, new: PictureKey, *, unless_cropped: bool) -> None:
        query = "SELECT id, request FROM searches WHERE instr(request, ?)"
        for search_id, text in self._db.execute(query, [old.digest]).fetchall():
            request = with_picture_replaced(text, old, new, unless_cropped)
            update = "UPDATE searches SET request = ? WHERE id = ?"
            self._db.execute(update, [json.dumps(request), search_id])


def as_stored(key: PictureKey) -> dict[str, Any]:
    return {"sha256": key.digest, "page": key.page + 1}


def digests_in(stored: str) -> set[str]:
    """The contents that a stored search or label names."""
    return set(re.findall(r'"sha256": "(\w+)"', stored))


def with_picture_replaced(
    stored: str, old: PictureKey, new: PictureKey, unless_cropped: bool
) -> dict[str, Any]:
    """Crops are in pixels, so they do not carry over to a picture of another size."""

    def replaced(fields: dict[str, Any]) -> dict[str, Any]:
        return as_stored(new) if fields == as_stored(old) else fields

    is_held = unless_cropped and any("crop" in each for each in json.loads(stored)["rounds"])
    return dict(json.loads(stored, object_hook=None if is_held else replaced))
