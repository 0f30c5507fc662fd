"""Tags and collections. Both are a name and its members, which are pictures by content."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from sqlite_utils import Database

from desktop_cir.errors import CirError
from desktop_cir.library.content import PictureKey
from desktop_cir.library.database import writing

Kind = Literal["tag", "collection"]
MAX_NAME_LENGTH = 200


@dataclass(frozen=True)
class Grouping:
    name: str
    pictures: int  # searchable; members whose files have all gone are not counted


def folded(name: str) -> str:
    """Names that differ only in case or in Unicode form are one name."""
    if not 0 < len(name.strip()) <= MAX_NAME_LENGTH or any(map(_is_not_text, name)):
        raise CirError(f"A name is 1 to {MAX_NAME_LENGTH} characters on one line. Choose another.")
    return unicodedata.normalize("NFC", name.strip().casefold())


def _is_not_text(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cs")


class Groupings:
    """Those of one kind."""

    def __init__(self, db: Database, kind: Kind) -> None:
        self._db, self._kind = db, kind

    def all(self) -> list[Grouping]:
        rows = self._db.execute(
            """SELECT name, (SELECT count(*) FROM members JOIN pictures USING (digest, page)
                WHERE grouping_id = groupings.id AND NOT hidden)
            FROM groupings WHERE kind = ? ORDER BY folded""",
            [self._kind],
        )
        return [Grouping(*row) for row in rows]

    def members(self, name: str) -> list[PictureKey]:
        """In the order of adding, with those that no file holds now."""
        query = "SELECT digest, page FROM members WHERE grouping_id = ? ORDER BY position, page, id"
        return [PictureKey(*row) for row in self._db.execute(query, [self._id_of(name)])]

    def names_of(self, key: PictureKey) -> list[str]:
        rows = self._db.execute(
            """SELECT name FROM members JOIN groupings ON groupings.id = grouping_id
            WHERE digest = ? AND page = ? AND kind = ? ORDER BY folded""",
            [*key, self._kind],
        )
        return [name for (name,) in rows]

    def add(self, name: str, keys: Iterable[PictureKey]) -> int:
        """Create the name if need be, and return how many members are new."""
        with writing(self._db):
            self._db.execute(
                "INSERT OR IGNORE INTO groupings (kind, name, folded) VALUES (?, ?, ?)",
                [self._kind, name.strip(), folded(name)],
            )
            grouping_id = self._id_of(name)
            query = "SELECT coalesce(max(position), 0) FROM members WHERE grouping_id = ?"
            (last,) = self._db.execute(query, [grouping_id]).fetchone()
            return self._db.conn.executemany(
                """INSERT OR IGNORE INTO members (grouping_id, position, digest, page)
                VALUES (?, ?, ?, ?)""",
                ((grouping_id, position, *key) for position, key in enumerate(keys, last + 1)),
            ).rowcount

    def remove(self, name: str, keys: Iterable[PictureKey]) -> int:
        with writing(self._db):
            grouping_id = self._id_of(name)
            return self._db.conn.executemany(
                "DELETE FROM members WHERE grouping_id = ? AND digest = ? AND page = ?",
                ((grouping_id, *key) for key in keys),
            ).rowcount

    def delete(self, name: str) -> None:
        with writing(self._db):
            self._db.execute("DELETE FROM groupings WHERE id = ?", [self._id_of(name)])

    def pass_on(self, old_pages: Sequence[PictureKey], new_pages: Sequence[PictureKey]) -> None:
        """Each page takes the places of the old page of its number, or those of all old pages."""
        query = """SELECT grouping_id, position FROM members
            JOIN groupings ON groupings.id = grouping_id
            WHERE digest = ? AND page = ? AND kind = ?"""
        places = {key.page: dict(self._db.execute(query, [*key, self._kind])) for key in old_pages}
        of_whole_file = {
            grouping_id: position
            for page in places.values()
            for grouping_id, position in page.items()
            if all(grouping_id in other for other in places.values())
        }
        self._db.conn.executemany(
            """INSERT OR IGNORE INTO members (grouping_id, position, digest, page)
            VALUES (?, ?, ?, ?)""",
            [
                (*place, *key)
                for key in new_pages
                for place in places.get(key.page, of_whole_file).items()
            ],
        )

    def _id_of(self, name: str) -> int:
        query = "SELECT id FROM groupings WHERE kind = ? AND folded = ?"
        if row := self._db.execute(query, [self._kind, folded(name)]).fetchone():
            return int(row[0])
        raise CirError(f"There is no {self._kind} {name!r}. `{self._kind} list` shows them all.")
