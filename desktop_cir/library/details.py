"""What is read of a picture only so that it can be filtered on: its metadata and its colours."""

from collections.abc import Iterable

from sqlite_utils import Database

from desktop_cir.library.catalogue_schema import KEYWORD_TEXTS
from desktop_cir.library.comparing import comparable
from desktop_cir.media import Metadata
from desktop_cir.media.palette import Lab


class Details:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, picture_id: int, metadata: Metadata, colours: Iterable[Lab] = ()) -> None:
        insert = self._db.conn.executemany
        insert(
            "INSERT OR IGNORE INTO colours VALUES (?, ?, ?, ?)",
            ((picture_id, *colour) for colour in colours),
        )
        if metadata.taken or metadata.rating is not None:
            taken = metadata.taken.isoformat() if metadata.taken else None
            self._db.execute(
                "INSERT INTO details VALUES (?, ?, ?)", [picture_id, taken, metadata.rating]
            )
        if metadata.keywords:
            insert(
                "INSERT OR IGNORE INTO keywords VALUES (?, ?, ?)",
                ((picture_id, comparable(keyword), keyword) for keyword in metadata.keywords),
            )
            self._db.execute(
                "INSERT INTO texts (rowid, title) VALUES (?, ?)",
                [KEYWORD_TEXTS + picture_id, "\n".join(metadata.keywords)],
            )
