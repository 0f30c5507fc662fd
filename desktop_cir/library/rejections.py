"""Carry the suggested tags that the user rejected through restores and edits of files."""

from collections.abc import Iterable, Sequence

from sqlite_utils import Database

from desktop_cir.library.content import PictureKey
from desktop_cir.library.groupings import inherited

Rejection = tuple[str, int, str]  # digest, page, and the tag's name as it is compared


class Rejections:
    def __init__(self, db: Database) -> None:
        self._db = db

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
