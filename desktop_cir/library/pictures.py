"""Pictures, which are identified by their content, and their thumbnails."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
from sqlite_utils import Database

from desktop_cir.arrays import Ids
from desktop_cir.library import sorting
from desktop_cir.library.content import Facts, PictureKey
from desktop_cir.library.filters import Filter
from desktop_cir.library.paths import full_path
from desktop_cir.library.sql import listed, select_ids

FACTS = "width, height, format, transparent, truncated, pages"


@dataclass(frozen=True)
class Picture:
    id: int
    key: PictureKey
    facts: Facts
    path: Path
    copies: tuple[Path, ...]  # other files with the same content
    size: int  # bytes
    offline: bool  # `path` cannot be reached now


class Pictures:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, key: PictureKey, facts: Facts, thumbnail: bytes) -> int:
        cursor = self._db.execute(
            """INSERT INTO pictures
            (digest, page, width, height, format, transparent, truncated, pages, hidden)
            VALUES (:digest, :page, :width, :height, :format, :transparent, :truncated, :pages,
                NOT EXISTS (SELECT 1 FROM files WHERE digest = :digest))""",
            {**key._asdict(), **vars(facts)},
        )
        assert cursor.lastrowid
        self._db.execute("INSERT INTO thumbnails VALUES (?, ?)", [cursor.lastrowid, thumbnail])
        return cursor.lastrowid

    def ids_of(self, digest: str) -> list[int]:
        """The pages of one content, in order. Empty if the library has never seen it."""
        rows = self._db.execute("SELECT id FROM pictures WHERE digest = ? ORDER BY page", [digest])
        return [picture_id for (picture_id,) in rows]

    def pages_of(self, digest: str) -> dict[PictureKey, Facts]:
        query = f"SELECT page, {FACTS} FROM pictures WHERE digest = ? ORDER BY page"
        rows = self._db.execute(query, [digest])
        return {PictureKey(digest, page): _facts(*facts) for page, *facts in rows}

    def id_of(self, key: PictureKey) -> int | None:
        query = "SELECT id FROM pictures WHERE digest = ? AND page = ?"
        row = self._db.execute(query, key).fetchone()
        return row[0] if row else None

    def get(self, ids: Iterable[int], where: Sequence[str] = ()) -> list[Picture]:
        """The pictures that have a file, in the order given.

        Of several copies, `path` is one that meets `where`, and one that is online if any is.
        """
        sql, parameters = Filter(self._db, where).on_files
        meets = f"""EXISTS (SELECT 1 FROM locations
            WHERE locations.root_id = files.root_id AND locations.path = files.path AND {sql})"""
        rows = self._db.execute(
            f"""SELECT pictures.id, digest, page, files.size, offline, {FACTS},
                roots.path, files.path
            FROM json_each(?) AS wanted CROSS JOIN pictures ON pictures.id = wanted.value
            JOIN files USING (digest) JOIN roots ON roots.id = root_id
            ORDER BY wanted.key, NOT {meets}, offline, roots.path, files.path""",
            [listed(ids), *parameters],
        )
        pictures = []
        for _, group in groupby(rows, lambda row: row[0]):
            files = list(group)
            picture_id, digest, page, size, offline, *facts = files[0][:-2]
            path, *copies = (full_path(*file[-2:]) for file in files)
            key = PictureKey(digest, page)
            pictures.append(
                Picture(picture_id, key, _facts(*facts), path, tuple(copies), size, bool(offline))
            )
        return pictures

    def find(self, key: PictureKey) -> Picture | None:
        picture_id = self.id_of(key)
        return next(iter(self.get([picture_id])), None) if picture_id else None

    def matching(self, where: Sequence[str] = (), *, first_pages: bool = False) -> Ids:
        """The ids of searchable pictures that meet the conditions, in the order of indexing.

        With `first_pages`, a file is represented by the first of its pages that meets them.
        """
        ids = Filter(self._db, where).pictures()
        if not first_pages:
            return ids
        query = "SELECT id, digest FROM pictures WHERE pages > 1 ORDER BY id"
        documents = dict(self._db.execute(query))
        pages = ids[np.isin(ids, list(documents))].tolist()
        firsts = {documents[page]: page for page in reversed(pages)}
        return ids[~np.isin(ids, list(set(pages).difference(firsts.values())))]

    def sorted_by(self, ids: Sequence[int], sort: str, where: Sequence[str] = ()) -> list[int]:
        """By "date", "name" or "price", or the reverse with "-" in front. Unknown values go last.

        `where` chooses among the variants that a picture shows.
        """
        return sorting.sorted_by(self._db, ids, sort, where)

    def hidden(self) -> Ids:
        return select_ids(self._db, "id", "pictures WHERE hidden")

    def count(self) -> int:
        query = "SELECT count(*) - (SELECT count(*) FROM pictures WHERE hidden) FROM pictures"
        return int(self._db.execute(query).fetchone()[0])

    def thumbnail(self, picture_id: int) -> bytes | None:
        query = "SELECT jpeg FROM thumbnails WHERE picture_id = ?"
        row = self._db.execute(query, [picture_id]).fetchone()
        return row[0] if row else None

    def stored_preview(self, key: PictureKey) -> tuple[Facts, bytes] | None:
        """The facts and the thumbnail, which remain when every file has gone."""
        row = self._db.execute(
            f"""SELECT {FACTS}, jpeg FROM pictures JOIN thumbnails ON picture_id = id
            WHERE digest = ? AND page = ?""",
            key,
        ).fetchone()
        return (_facts(*row[:-1]), row[-1]) if row else None


def _facts(width: int, height: int, kind: str, transparent: int, cut: int, pages: int) -> Facts:
    return Facts(width, height, kind, bool(transparent), bool(cut), pages)
