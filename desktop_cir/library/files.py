"""Roots, and the files under them that point at pictures."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from desktop_cir.errors import CirError
from desktop_cir.library.database import writing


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


NEVER_READ = Stamp(-1, -1)


class KnownFile(NamedTuple):
    stamp: Stamp
    has_problem: bool
    offline: bool


@dataclass(frozen=True)
class Skipped:
    path: Path
    reason: str


def full_path(root: bytes, relative: bytes) -> Path:
    return Path(os.fsdecode(root), os.fsdecode(relative))


class Files:
    def __init__(self, db: Database) -> None:
        self._db = db

    def roots(self) -> list[Root]:
        rows = self._db.execute("SELECT id, path FROM roots ORDER BY path")
        return [Root(root_id, Path(os.fsdecode(path))) for root_id, path in rows]

    def add_roots(self, folders: Iterable[Path]) -> None:
        known = {root.path for root in self.roots()}
        # A known root may be on a drive that is unplugged, so only new ones have to be there.
        new = [_existing(folder) for folder in folders if _absolute(folder) not in known]
        with writing(self._db):
            for folder in new:
                self._db.execute("INSERT OR IGNORE INTO roots (path) VALUES (?)", [bytes(folder)])

    def remove_root(self, folder: Path) -> None:
        self._db.execute("DELETE FROM roots WHERE id = ?", [self._root_at(folder).id])

    def relocate_root(self, folder: Path, new_folder: Path) -> None:
        root, new_folder = self._root_at(folder), _existing(new_folder)
        with writing(self._db):
            # If the new place was already added by itself, the two are one root from now on.
            new_path = bytes(new_folder)
            self._db.execute("DELETE FROM roots WHERE path = ? AND id != ?", [new_path, root.id])
            self._db.execute("UPDATE roots SET path = ? WHERE id = ?", [new_path, root.id])

    def known(self, root: Root) -> dict[bytes, KnownFile]:
        rows = self._db.execute(
            "SELECT path, size, modified_ns, digest IS NULL, offline FROM files WHERE root_id = ?",
            [root.id],
        )
        return {row[0]: KnownFile(Stamp(row[1], row[2]), row[3], row[4]) for row in rows}

    def record(
        self,
        root: Root,
        path: bytes,
        stamp: Stamp,
        *,
        digest: str | None = None,
        problem: str | None = None,
    ) -> None:
        """Point a file at its content, or note why it has none. Ignored if the root has gone."""
        self._db.execute(
            """INSERT INTO files (root_id, path, size, modified_ns, digest, problem)
            SELECT id, ?, ?, ?, ?, ? FROM roots WHERE id = ?
            ON CONFLICT (root_id, path) DO UPDATE
            SET size = excluded.size, modified_ns = excluded.modified_ns,
                digest = excluded.digest, problem = excluded.problem, offline = 0""",
            [path, *stamp, digest, problem, root.id],
        )

    def forget(self, root: Root, paths: Iterable[bytes]) -> None:
        with writing(self._db):
            self._db.conn.executemany(
                "DELETE FROM files WHERE root_id = ? AND path = ?",
                ((root.id, path) for path in paths),
            )

    def set_offline(self, root: Root, changes: Mapping[bytes, bool]) -> None:
        with writing(self._db):
            self._db.conn.executemany(
                "UPDATE files SET offline = ? WHERE root_id = ? AND path = ?",
                ((offline, root.id, path) for path, offline in changes.items()),
            )

    def mounts(self, root: Root) -> set[bytes]:
        rows = self._db.execute("SELECT path FROM mounts WHERE root_id = ?", [root.id])
        return {path for (path,) in rows}

    def note_scan(self, root: Root, mounts: set[bytes], unsupported: Mapping[str, int]) -> None:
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
        path = path.parent.resolve() / path.name
        for root in self.roots():
            if path.is_relative_to(root.path):
                relative = os.fsencode(path.relative_to(root.path).as_posix())
                query = "SELECT digest FROM files WHERE root_id = ? AND path = ?"
                if row := self._db.execute(query, [root.id, relative]).fetchone():
                    return row[0]  # type: ignore[no-any-return]
        return None

    def count(self) -> int:
        return int(self._db.execute("SELECT count(digest) FROM files").fetchone()[0])

    def count_offline(self) -> int:
        query = "SELECT count(digest) FROM files WHERE offline"
        return int(self._db.execute(query).fetchone()[0])

    def skipped(self) -> list[Skipped]:
        rows = self._db.execute(
            """SELECT roots.path, files.path, problem FROM files JOIN roots ON roots.id = root_id
            WHERE digest IS NULL ORDER BY 1, 2"""
        )
        return [Skipped(full_path(root, path), problem) for root, path, problem in rows]

    def unsupported(self) -> dict[str, int]:
        query = "SELECT suffix, sum(count) FROM unsupported GROUP BY suffix ORDER BY 2 DESC, 1"
        return dict(self._db.execute(query).fetchall())

    def _root_at(self, folder: Path) -> Root:
        for root in self.roots():
            if root.path in (folder, _absolute(folder)):
                return root
        raise CirError(f"{folder} is not one of the library's folders. `status` lists them.")


def _absolute(folder: Path) -> Path:
    return Path(os.path.realpath(folder.expanduser()))


def _existing(folder: Path) -> Path:
    if not os.path.isdir(_absolute(folder)):  # noqa: PTH112 (Path.is_dir can raise)
        cause = "is a file, not a folder" if os.path.isfile(folder) else "does not exist"  # noqa: PTH113
        raise CirError(f"{folder} {cause}. Give a folder of pictures.")
    return _absolute(folder)
