"""Searches that can be resumed: the recent ones, and those that the user has pinned."""

import json
import time
from dataclasses import dataclass
from typing import Any

from sqlite_utils import Database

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
