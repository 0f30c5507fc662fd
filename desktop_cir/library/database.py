"""Open a library's SQLite file, and turn its failures into advice."""

import errno
import json
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import batched
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlite_utils import Database

from desktop_cir.errors import CirError
from desktop_cir.library import archive
from desktop_cir.library.layout import DATABASE_FILE
from desktop_cir.library.schema import migrations

# A writer that waits for SQLite's lock only tries now and then, so the lock must be free a while.
GAP_SECONDS = 0.02

ADVICE = {
    sqlite3.SQLITE_FULL: "The disk that holds {} is full. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "The disk that holds {} failed or is full. Check it and try again.",
    sqlite3.SQLITE_BUSY: "Another program has locked the library {}. Close it and try again.",
    sqlite3.SQLITE_READONLY: "The library {} is read-only. Allow writing, or copy it elsewhere.",
    sqlite3.SQLITE_CANTOPEN: "The library {} cannot be opened. Check its permissions.",
    sqlite3.SQLITE_CORRUPT: "The library {} is damaged. Restore a copy, or start a new library.",
    sqlite3.SQLITE_NOTADB: "The library {} is damaged. Restore a copy, or start a new library.",
}


class NewerLibraryError(CirError):
    """The library has migrations that this release does not know."""


@contextmanager
def storage_advice(folder: Path) -> Iterator[None]:
    """Report a failure of the disk or the database as a message."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # The low byte is the primary code.
        if code not in ADVICE:
            raise
        raise CirError(ADVICE[code].format(folder)) from error
    except OSError as error:
        place = error.filename or folder
        if error.errno == errno.ENOSPC:
            raise CirError(ADVICE[sqlite3.SQLITE_FULL].format(place)) from error
        raise CirError(f"Cannot use {place}: {error.strerror or error}. Check it.") from error


def connect(folder: Path) -> Database:
    folder.mkdir(parents=True, exist_ok=True)
    db = Database(sqlite3.connect(folder / DATABASE_FILE, timeout=30), execute_plugins=False)
    try:
        _upgrade(db, folder)
        db.execute("PRAGMA foreign_keys = ON")
        # With WAL, a power cut can then cost the last commits but cannot damage the file.
        db.execute("PRAGMA synchronous = NORMAL")
    except BaseException:
        db.close()
        raise
    return db


def _upgrade(db: Database, folder: Path) -> None:
    if _is_behind(db, folder):
        with FileLock(folder / "upgrade.lock"):
            if _is_behind(db, folder):  # Another process may have done it meanwhile.
                if migrations.applied(db):
                    archive.write_before("upgrade", db, folder)
                db.enable_wal()
                migrations.apply(db)


def _is_behind(db: Database, folder: Path) -> bool:
    with closing(Database(memory=True, execute_plugins=False)) as empty:
        known = {migration.name for migration in migrations.pending(empty)}
    applied = {migration.name for migration in migrations.applied(db)}
    if applied - known:
        raise NewerLibraryError(
            f"A newer Desktop CIR made the library {folder}. Upgrade to open it."
        )
    return applied != known


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """A transaction that queues for the write lock first.

    sqlite-utils begins deferred, and SQLite fails such a transaction without waiting when it has
    read and another process then writes.
    """
    if db.conn.in_transaction:
        yield
        return
    with db.conn:
        db.execute("BEGIN IMMEDIATE")
        yield


def in_short_transactions[T](rows: Iterable[T], size: int = 2000) -> Iterator[tuple[T, ...]]:
    """Cut a long write into parts for one transaction each, with gaps for the user's edits."""
    for some in batched(rows, size):
        yield some
        if len(some) == size:
            time.sleep(GAP_SECONDS)


class Settings:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, name: str, default: Any = None) -> Any:
        row = self._db.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else default

    def set(self, name: str, value: object) -> None:
        if value != self.get(name):  # Any write makes every open window and search look again.
            self._db.execute("REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value)])
