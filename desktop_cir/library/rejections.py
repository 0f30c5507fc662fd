"""The suggested tags that the user rejected. They outlast restores and edits of files."""

from collections.abc import Iterable, Sequence

from sqlite_utils import Database

from desktop_cir.arrays import Ids
from desktop_cir.library.content import PictureKey, inherited
from desktop_cir.library.database import writing
from desktop_cir.library.groupings import folded
from desktop_cir.library.sql import LISTED, listed

Rejection = tuple[str, int, str]  # digest, page, and the tag's name as it is compared


class Rejections:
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

    def all(self) -> list[Rejection]:
        return self._db.execute("SELECT digest, page, folded FROM rejected_tags").fetchall()

    def merge(self, rejections: Iterable[Rejection]) -> None:
        """The caller holds the transaction."""
        query = "INSERT OR IGNORE INTO rejected_tags VALUES (?, ?, ?)"
        self._db.conn.executemany(query, rejections)

    def pass_on(self, old_pages: Sequence[PictureKey], new_pages: Sequence[PictureKey]) -> None:
        query = "SELECT folded FROM rejected_tags WHERE digest = ? AND page = ?"
        rejected = {key: {row[0] for row in self._db.execute(query, key)} for key in old_pages}
        for tag in set().union(*rejected.values()):
            had = {key: tag if tag in tags else None for key, tags in rejected.items()}
            self.merge((*key, tag) for key in inherited(had, new_pages))

    def _change(self, query: str, tag: str, keys: Iterable[PictureKey]) -> int:
        name = folded(tag)
        with writing(self._db):
            return sum(self._db.execute(query, [*key, name]).rowcount for key in keys)
