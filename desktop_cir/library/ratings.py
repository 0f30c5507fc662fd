"""The stars that the user gives to pictures."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from sqlite_utils import Database

from desktop_cir.errors import CirError
from desktop_cir.library.content import PictureKey, inherited
from desktop_cir.library.database import writing
from desktop_cir.library.sql import LISTED, listed

MAX_STARS = 5
Stars = Mapping[PictureKey, int | None]  # None for a picture that the user has not rated


@dataclass(frozen=True)
class RatingEdit:
    before: Stars
    after: Stars

    @property
    def count(self) -> int:
        return len(self.after)

    def __bool__(self) -> bool:
        return self.count > 0

    def reversed(self) -> "RatingEdit":
        return RatingEdit(self.after, self.before)


class Ratings:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> dict[PictureKey, int]:
        rows = self._db.execute("SELECT digest, page, stars FROM ratings")
        return {PictureKey(digest, page): stars for digest, page, stars in rows}

    def of(self, key: PictureKey) -> int | None:
        query = "SELECT stars FROM ratings WHERE digest = ? AND page = ?"
        row = self._db.execute(query, key).fetchone()
        return row[0] if row else None

    def shown(self, picture_ids: Iterable[int]) -> dict[int, int]:
        rows = self._db.execute(
            f"""SELECT id, coalesce(stars, rating) AS shown FROM pictures
            LEFT JOIN ratings USING (digest, page) LEFT JOIN details ON picture_id = id
            WHERE id IN {LISTED} AND shown > 0""",
            [listed(picture_ids)],
        )
        return dict(rows)

    def set(self, keys: Iterable[PictureKey], stars: int | None) -> RatingEdit:
        if stars is not None and stars not in range(MAX_STARS + 1):
            raise CirError(f"A rating is 0 to {MAX_STARS} stars. Give a whole number.")
        with writing(self._db):
            before = {key: was for key in keys if (was := self.of(key)) != stars}
            edit = RatingEdit(before, dict.fromkeys(before, stars))
            self.apply(edit)
            return edit

    def apply(self, edit: RatingEdit) -> None:
        with writing(self._db):
            for key, stars in edit.after.items():
                if stars is None:
                    self._db.execute("DELETE FROM ratings WHERE digest = ? AND page = ?", key)
                else:
                    self._db.execute("REPLACE INTO ratings VALUES (?, ?, ?)", [*key, stars])

    def merge(self, ratings: Mapping[PictureKey, int]) -> int:
        """Rate the pictures that have no rating, and return how many those were."""
        with writing(self._db):
            rows = ((*key, stars) for key, stars in ratings.items())
            query = "INSERT OR IGNORE INTO ratings VALUES (?, ?, ?)"
            return self._db.conn.executemany(query, rows).rowcount

    def pass_on(self, old_pages: Sequence[PictureKey], new_pages: Sequence[PictureKey]) -> None:
        self.merge(inherited({key: self.of(key) for key in old_pages}, new_pages))
