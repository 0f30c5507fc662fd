"""Roots, and the files under them that point at pictures."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from sqlite_utils import Database

from desktop_cir.errors import CirError
from desktop_cir.library.comparing import comparable, composed, stem_of
from desktop_cir.library.database import in_short_transactions, writing
from desktop_cir.library.paths import (
    absolute,
    composed_path,
    existing_folder,
    full_path,
    is_same_folder,
)


@dataclass(frozen=True)
class Root:
    id: int
    path: Path

    def __truediv__(self, relative: bytes) -> Path:
        return self.path / os.fsdecode(relative)


class Stamp(NamedTuple):
    """A file whose stamp has not changed is not read again."""

    size: int
    modified_ns: int

    @classmethod
    def of(cls, status: os.stat_result) -> Self:
        # Cameras and archives leave dates such as 1601, which SQLite's integers cannot hold.
        if abs(modified := status.st_mtime_ns) >= 2**63:
            modified = 2**63 - 1 if modified > 0 else -(2**63)
        return cls(status.st_size, modified)


# No file has this stamp, so every scan tries the file again.
NEVER_READ = Stamp(-1, -1)


class KnownFile(NamedTuple):
    stamp: Stamp
    problem: str | None
    offline: bool


@dataclass(frozen=True)
class Skipped:
    path: Path
    reason: str


class Files:
    def __init__(self, db: Database) -> None:
        self._db = db

    def roots(self) -> list[Root]:
        rows = self._db.execute("SELECT id, path FROM roots ORDER BY path")
        return [Root(root_id, Path(os.fsdecode(path))) for root_id, path in rows]

    def add_roots(self, folders: Iterable[Path]) -> None:
        known = {root.path for root in self.roots()}
        # A known root may be on a drive that is unplugged, so only new ones have to be there.
        new = [existing_folder(folder) for folder in folders if absolute(folder) not in known]
        for folder in new:
            if not any(is_same_folder(folder, other) for other in known):
                self._db.execute("INSERT OR IGNORE INTO roots (path) VALUES (?)", [bytes(folder)])
                known.add(folder)

    def remove_root(self, folder: Path) -> None:
        root = self._root_at(folder)
        self.forget(root, self.differences(root, {})[0])
        self._db.execute("DELETE FROM roots WHERE id = ?", [root.id])

    def relocate_root(self, folder: Path, new_folder: Path) -> None:
        root, new_folder = self._root_at(folder), existing_folder(new_folder)
        with writing(self._db):
            # If the new place was already added by itself, the two are one root from now on.
            new_path = bytes(new_folder)
            self._db.execute("DELETE FROM roots WHERE path = ? AND id != ?", [new_path, root.id])
            self._db.execute("UPDATE roots SET path = ? WHERE id = ?", [new_path, root.id])

    def differences(
        self, root: Root, found: Mapping[bytes, Stamp]
    ) -> tuple[dict[bytes, KnownFile], dict[bytes, Stamp]]:
        """The root's files as recorded and as found, without those that are online and the same."""
        rows = self._db.execute(
            "SELECT path, size, modified_ns, problem, offline FROM files WHERE root_id = ?",
            [root.id],
        )
        known, others = {}, dict(found)
        for path, size, modified, problem, offline in rows:
            if not offline and others.get(path) == (size, modified):
                del others[path]
            else:
                known[path] = KnownFile(Stamp(size, modified), problem, offline)
        return known, others

    def record(
        self,
        root: Root,
        path: bytes,
        stamp: Stamp,
        *,
        digest: str | None = None,
        problem: str | None = None,
    ) -> None:
        """Point a file at its content, or note why it has none. Ignored if the root has gone.

        The content's pictures have to be added first.
        """
        self._db.execute(
            """INSERT INTO files (root_id, path, size, modified_ns, digest, problem)
            SELECT id, ?, ?, ?, ?, ? FROM roots WHERE id = ?
            ON CONFLICT (root_id, path) DO UPDATE
            SET size = excluded.size, modified_ns = excluded.modified_ns,
                digest = excluded.digest, problem = excluded.problem, offline = 0""",
            [path, *stamp, digest, problem, root.id],
        )
        self._locate(root.id, path)

    def record_unreachable(self, root: Root, path: bytes, reason: str) -> None:
        """An indexed file keeps its picture and goes offline; another is listed with the reason."""
        self._db.execute(
            """INSERT INTO files (root_id, path, size, modified_ns, problem)
            SELECT id, ?, ?, ?, ? FROM roots WHERE id = ?
            ON CONFLICT (root_id, path) DO UPDATE
            SET offline = digest NOT NULL, problem = iif(digest IS NULL, excluded.problem, NULL),
                size = iif(digest IS NULL, excluded.size, size)
            WHERE iif(digest IS NULL, offline OR problem != excluded.problem, NOT offline)""",
            [path, *NEVER_READ, reason, root.id],
        )

    def retry(self, reason: str | None = None) -> None:
        """Have the next scan try skipped files again: all, or those skipped for one reason."""
        self._db.execute(
            """UPDATE files SET size = ?, modified_ns = ?
            WHERE digest IS NULL AND problem = coalesce(?, problem)""",
            [*NEVER_READ, reason],
        )

    def forget(self, root: Root, paths: Iterable[bytes]) -> None:
        self._write_each(
            "DELETE FROM files WHERE root_id = ? AND path = ?", ((root.id, path) for path in paths)
        )

    def set_offline(self, root: Root, changes: Mapping[bytes, bool]) -> None:
        self._write_each(
            "UPDATE files SET offline = ? WHERE root_id = ? AND path = ?",
            ((offline, root.id, path) for path, offline in changes.items()),
        )

    def mounts(self, root: Root) -> set[bytes]:
        rows = self._db.execute("SELECT path FROM mounts WHERE root_id = ?", [root.id])
        return {path for (path,) in rows}

    def note_scan(self, root: Root, mounts: set[bytes], unsupported: Mapping[str, int]) -> None:
        before = self._db.execute(
            "SELECT suffix, count FROM unsupported WHERE root_id = ?", [root.id]
        )
        if dict(before) == unsupported and self.mounts(root) == mounts:
            return
        with writing(self._db):
            self._db.execute("DELETE FROM mounts WHERE root_id = ?", [root.id])
            self._db.execute("DELETE FROM unsupported WHERE root_id = ?", [root.id])
            self._db.conn.executemany(
                "INSERT INTO mounts SELECT id, ? FROM roots WHERE id = ?",
                ((path, root.id) for path in mounts),
            )
            self._db.conn.executemany(
                "INSERT INTO unsupported SELECT id, ?, ? FROM roots WHERE id = ?",
                ((suffix, count, root.id) for suffix, count in unsupported.items()),
            )

    def digest_at(self, path: Path) -> str | None:
        """What the file held when it was last indexed."""
        path = absolute(path.parent) / path.name
        for root in self.roots():
            if path.is_relative_to(root.path):
                relative = os.fsencode(path.relative_to(root.path).as_posix())
                query = "SELECT digest FROM files WHERE root_id = ? AND path = ?"
                if row := self._db.execute(query, [root.id, relative]).fetchone():
                    return row[0]  # type: ignore[no-any-return]
        return None

    def newest_location(self) -> int:
        """Any file that is recorded later has a location with a higher id."""
        return int(self._db.execute("SELECT coalesce(max(id), 0) FROM locations").fetchone()[0])

    def count(self) -> int:
        return int(self._db.execute("SELECT count(digest) FROM files").fetchone()[0])

    def count_offline(self) -> int:
        query = "SELECT count(digest) FROM files WHERE offline"
        return int(self._db.execute(query).fetchone()[0])

    def skipped(self) -> list[Skipped]:
        rows = self._db.execute(
            """SELECT roots.path, files.path, problem FROM files JOIN roots ON roots.id = root_id
            WHERE digest IS NULL AND NOT offline ORDER BY 1, 2"""
        )
        return [Skipped(full_path(root, path), problem) for root, path, problem in rows]

    def unsupported(self) -> dict[str, int]:
        query = "SELECT suffix, sum(count) FROM unsupported GROUP BY suffix ORDER BY 2 DESC, 1"
        return dict(self._db.execute(query).fetchall())

    def _locate(self, root_id: int, path: bytes) -> None:
        folder, slash, file_name = path.rpartition(b"/")
        name = comparable(os.fsdecode(file_name))
        self._db.execute("DELETE FROM locations WHERE root_id = ? AND path = ?", [root_id, path])
        self._db.execute(
            """INSERT INTO locations (root_id, path, picture_id, size, folder, name, stem)
            SELECT root_id, path, id, size, ?, ?, ? FROM files JOIN pictures USING (digest)
            WHERE root_id = ? AND path = ?""",
            [composed(folder + slash), name, stem_of(name), root_id, path],
        )

    def _write_each(self, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
        for some in in_short_transactions(rows):
            with writing(self._db):
                self._db.conn.executemany(statement, some)

    def _root_at(self, folder: Path) -> Root:
        roots, wanted = self.roots(), (folder, absolute(folder))
        exact = [root for root in roots if root.path in wanted]
        typed = set(map(composed_path, wanted))
        as_typed = [root for root in roots if composed_path(root.path) in typed]
        if found := exact or as_typed:
            return found[0]
        raise CirError(f"{folder} is not one of the library's folders. `status` lists them.")
