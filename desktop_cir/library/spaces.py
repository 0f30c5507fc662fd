"""Vector spaces, one for each checkpoint and preprocessing, and the vectors in them."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sqlite_utils import Database

from desktop_cir.arrays import Floats, Ids
from desktop_cir.encoders.model import Model
from desktop_cir.library.database import Settings, writing
from desktop_cir.library.sql import LISTED, listed

STORED_TYPE = np.dtype("<f2")


@dataclass(frozen=True)
class Space:
    id: int
    fingerprint: str
    source: str
    dimensions: int
    generation: str


class VectorBlock(NamedTuple):
    last_vector_id: int
    picture_ids: Ids
    vectors: Floats


class Spaces:
    """New pictures are encoded into the `target` space; searches use the `serving` one.

    The two differ only while a library changes its model.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
        self._settings = Settings(db)

    def serving(self) -> Space | None:
        return self.find(self._settings.get("serving_space"))

    def target(self) -> Space | None:
        return self.find(self._settings.get("target_space"))

    def aim_at(self, model: Model) -> Space:
        with writing(self._db):
            self._db.execute(
                """INSERT INTO spaces (fingerprint, source, dimensions, generation)
                VALUES (?, ?, ?, ?)
                ON CONFLICT (fingerprint) DO UPDATE SET source = excluded.source
                WHERE source != excluded.source""",
                [model.fingerprint, model.source, model.dimensions, secrets.token_hex(8)],
            )
            self._settings.set("target_space", model.fingerprint)
            space, serving = self.target(), self.serving()
            assert space
            if not serving or not self.count(serving):
                self.serve(space)
        return space

    def serve(self, space: Space) -> None:
        self._settings.set("serving_space", space.fingerprint)

    def add(self, space: Space, picture_id: int, vector: Floats, is_hasty: bool = False) -> None:
        cursor = self._db.execute(
            "INSERT INTO vectors (space_id, picture_id, vector) VALUES (?, ?, ?)",
            [space.id, picture_id, vector.astype(STORED_TYPE).tobytes()],
        )
        if is_hasty:
            self._db.execute("INSERT INTO hasty_vectors VALUES (?)", [cursor.lastrowid])

    def hasty(self, space: Space) -> list[int]:
        """Pictures that were encoded fast, and that have a file within reach to do better from."""
        rows = self._db.execute(
            """SELECT picture_id FROM hasty_vectors CROSS JOIN vectors ON vectors.id = vector_id
            CROSS JOIN pictures ON pictures.id = picture_id WHERE space_id = ?
            AND EXISTS (SELECT 1 FROM files WHERE digest = pictures.digest AND NOT offline)""",
            [space.id],
        )
        return [picture_id for (picture_id,) in rows]

    def refine(self, space: Space, picture_id: int, vector: Floats) -> None:
        """Caches go on serving the old vector until `after_refining`."""
        ((vector_id,),) = self._db.execute(
            "UPDATE vectors SET vector = ? WHERE picture_id = ? AND space_id = ? RETURNING id",
            [vector.astype(STORED_TYPE).tobytes(), picture_id, space.id],
        ).fetchall()
        self._db.execute("DELETE FROM hasty_vectors WHERE vector_id = ?", [vector_id])
        self._settings.set("has_refined", True)

    def after_refining(self, space: Space) -> Space:
        """The space, with its caches outdated if this run or a stopped one refined anything."""
        if self._settings.get("has_refined"):
            with writing(self._db):
                self.outdate_caches()
                self._settings.set("has_refined", False)
        return self.find(space.fingerprint) or space

    def vector(self, space: Space, picture_id: int) -> Floats | None:
        query = "SELECT vector FROM vectors WHERE picture_id = ? AND space_id = ?"
        row = self._db.execute(query, [picture_id, space.id]).fetchone()
        return np.frombuffer(row[0], STORED_TYPE).astype(np.float32) if row else None

    def count(self, space: Space) -> int:
        query = "SELECT count(*) FROM vectors WHERE space_id = ?"
        return int(self._db.execute(query, [space.id]).fetchone()[0])

    def newer_than(
        self, space: Space, vector_id: int, block_rows: int = 2048
    ) -> Iterator[VectorBlock]:
        query = """SELECT id, picture_id, vector FROM vectors
            WHERE id > ? AND space_id = ? ORDER BY id LIMIT ?"""
        while rows := self._db.execute(query, [vector_id, space.id, block_rows]).fetchall():
            ids, picture_ids, blobs = zip(*rows, strict=True)
            vector_id = ids[-1]
            vectors = np.frombuffer(b"".join(blobs), STORED_TYPE).reshape(len(rows), -1)
            yield VectorBlock(vector_id, np.array(picture_ids), vectors.astype(np.float32))

    def unencoded(self, space: Space) -> list[int]:
        """Searchable pictures that have no vector in this space."""
        rows = self._db.execute(
            """SELECT id FROM pictures WHERE NOT hidden AND NOT EXISTS
            (SELECT 1 FROM vectors WHERE picture_id = pictures.id AND space_id = ?)""",
            [space.id],
        )
        return [picture_id for (picture_id,) in rows]

    def drop_unused(self) -> int:
        """Delete the spaces of earlier models with their vectors, and return how many."""
        in_use = listed(space.id for space in (self.serving(), self.target()) if space)
        self._db.execute(f"DELETE FROM vectors WHERE space_id NOT IN {LISTED}", [in_use])
        return self._db.execute(f"DELETE FROM spaces WHERE id NOT IN {LISTED}", [in_use]).rowcount

    def outdate_caches(self) -> None:
        """Call in the transaction that deletes vectors."""
        self._db.execute("UPDATE spaces SET generation = ?", [secrets.token_hex(8)])

    def find(self, fingerprint: str | None) -> Space | None:
        row = next(
            self._db.query("SELECT * FROM spaces WHERE fingerprint = ?", [fingerprint]), None
        )
        return Space(**row) if row else None
