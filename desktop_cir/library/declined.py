"""The suggested tags that the user has turned down."""

from collections.abc import Iterable

from sqlite_utils import Database

from desktop_cir.arrays import Ids
from desktop_cir.library.content import PictureKey
from desktop_cir.library.database import writing
from desktop_cir.library.groupings import folded
from desktop_cir.library.sql import LISTED, listed


class Declined:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, tag: str, keys: Iterable[PictureKey]) -> int:
        query = "INSERT OR IGNORE INTO rejected_tags (digest, page, folded) VALUES (?, ?, ?)"
        return self._change(query, tag, keys)

    def remove(self, tag: str, keys: Iterable[PictureKey]) -> int:
        query = "DELETE FROM rejected_tags WHERE digest = ? AND page = ? AND folded = ?"
        return self._change(query, tag, keys)

    def of(self, picture_ids: Ids) -> list[tuple[int, str]]:
        """Each picture with each tag that was rejected for it."""
        query = f"""SELECT pictures.id, folded FROM rejected_tags JOIN pictures USING (digest, page)
            WHERE pictures.id IN {LISTED}"""
        return self._db.execute(query, [listed(picture_ids)]).fetchall()

    def _change(self, query: str, tag: str, keys: Iterable[PictureKey]) -> int:
        name = folded(tag)
        with writing(self._db):
            return sum(self._db.execute(query, [*key, name]).rowcount for key in keys)
