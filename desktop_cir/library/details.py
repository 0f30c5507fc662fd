"""What is read of a picture only so that it can be filtered on: its metadata and its colours."""

from collections.abc import Iterable

from sqlite_utils import Database

from desktop_cir.library.catalogue_schema import KEYWORD_TEXTS
from desktop_cir.library.comparing import comparable
from desktop_cir.library.files import Root, Stamp
from desktop_cir.media import Metadata
from desktop_cir.media.palette import Lab


class Details:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, picture_id: int, metadata: Metadata, colours: Iterable[Lab] = ()) -> None:
        self._db.conn.executemany(
            "INSERT OR IGNORE INTO colours VALUES (?, ?, ?, ?)",
            ((picture_id, *colour) for colour in colours),
        )
        self._overlay(picture_id, metadata)

    def sidecars(self, root: Root) -> dict[bytes, Stamp | None]:
        """For each file that holds a picture, the stamp of the sidecar that was read for it."""
        rows = self._db.execute(
            """SELECT path, sidecars.size, modified_ns FROM locations
            LEFT JOIN sidecars ON location_id = id WHERE root_id = ?""",
            [root.id],
        )
        return {path: None if size is None else Stamp(size, time) for path, size, time in rows}

    def apply_sidecar(self, root: Root, path: bytes, stamp: Stamp, metadata: Metadata) -> None:
        query = "SELECT id, picture_id FROM locations WHERE root_id = ? AND path = ?"
        for location_id, picture_id in self._db.execute(query, [root.id, path]).fetchall():
            self._overlay(picture_id, metadata)
            self._db.execute("REPLACE INTO sidecars VALUES (?, ?, ?)", [location_id, *stamp])

    def _overlay(self, picture_id: int, metadata: Metadata) -> None:
        """What the metadata does not mention stays as it is."""
        if metadata.taken or metadata.rating is not None:
            self._db.execute(
                """INSERT INTO details VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE
                SET taken = coalesce(?2, taken), rating = coalesce(?3, rating)""",
                [picture_id, metadata.taken and metadata.taken.isoformat(), metadata.rating],
            )
        if metadata.keywords:
            self._db.execute("DELETE FROM keywords WHERE picture_id = ?", [picture_id])
            self._db.conn.executemany(
                "INSERT OR IGNORE INTO keywords VALUES (?, ?, ?)",
                ((picture_id, comparable(keyword), keyword) for keyword in metadata.keywords),
            )
            self._db.execute(
                "REPLACE INTO texts (rowid, title) VALUES (?, ?)",
                [KEYWORD_TEXTS + picture_id, "\n".join(metadata.keywords)],
            )
