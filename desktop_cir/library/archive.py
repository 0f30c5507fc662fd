"""The backup file: a ZIP of a library that holds nothing but the user's own data.

It has the schema of the library that it came from, so writing one needs no knowledge of that
schema, and restoring an old one goes through the same migrations as opening an old library.
"""

import secrets
import time
import zipfile
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlite_utils import Database

from desktop_cir.library.layout import BACKUPS_FOLDER, DATABASE_FILE, REFERENCES_FOLDER
from desktop_cir.library.schema import USER_TABLES, migrations
from desktop_cir.new_files import new_file


def write(db: Database, folder: Path, file: Path) -> None:
    """Back up the library in `folder`, which `db` has open."""
    with TemporaryDirectory() as temporary:
        _copy_user_tables(db, Path(temporary, DATABASE_FILE))
        with (
            new_file(file) as stream,
            zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive,
        ):
            archive.write(Path(temporary, DATABASE_FILE), DATABASE_FILE)
            for kept in sorted(folder.glob(f"{REFERENCES_FOLDER}/*")):
                archive.write(kept, kept.relative_to(folder), zipfile.ZIP_STORED)


def write_before(step: str, db: Database, folder: Path) -> Path:
    """Keep a backup inside the library, before a step that could cost the user's data."""
    (folder / BACKUPS_FOLDER).mkdir(exist_ok=True)
    name = f"{time.strftime('%Y-%m-%d-%H%M%S')}-before-{step}-{secrets.token_hex(2)}.zip"
    write(db, folder, folder / BACKUPS_FOLDER / name)
    return folder / BACKUPS_FOLDER / name


def _copy_user_tables(db: Database, file: Path) -> None:
    with closing(Database(file, execute_plugins=False)) as copy, copy.atomic(), db.atomic():
        # Virtual tables make their own shadow tables, so those are there when their turn comes.
        for name, statement in db.execute(
            "SELECT name, sql FROM sqlite_master WHERE sql NOT NULL AND name NOT GLOB 'sqlite_*'"
        ).fetchall():
            if not copy.table(name).exists():
                copy.execute(statement)
        for name in {migrations.migrations_table, *USER_TABLES}:
            if db.table(name).exists():
                blanks = ", ".join("?" for _ in db.table(name).columns)
                rows = db.execute(f"SELECT * FROM {name}")
                copy.conn.executemany(f"INSERT INTO {name} VALUES ({blanks})", rows)
