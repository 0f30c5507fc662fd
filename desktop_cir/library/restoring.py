"""Merge a backup into a library. Nothing that the library has is changed or removed."""

import sqlite3
import zipfile
import zlib
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from desktop_cir.errors import CirError
from desktop_cir.library.database import NewerLibraryError
from desktop_cir.library.groupings import Groupings
from desktop_cir.library.layout import DATABASE_FILE
from desktop_cir.library.ratings import Ratings
from desktop_cir.library.rejections import Rejections
from desktop_cir.library.store import Store


@dataclass(frozen=True)
class Restored:
    """What the library did not have yet."""

    tagged: int
    collected: int
    searches: int
    rated: int = 0
    labels: int = 0


def restore(store: Store, file: Path) -> Restored:
    with TemporaryDirectory() as temporary, closing(_unpack(file, Path(temporary))) as backup:
        for kept in backup.references.all():
            store.references.keep(kept)
        with store.writing():
            Rejections(store.db).merge(Rejections(backup.db).all())
            return Restored(
                tagged=_merge(backup.tags, store.tags),
                collected=_merge(backup.collections, store.collections),
                searches=sum(map(store.searches.adopt, backup.searches.all())),
                rated=Ratings(store.db).merge(Ratings(backup.db).all()),
                labels=sum(
                    store.labels.add(row.triplet, row.created) for row in backup.labels.all()
                ),
            )


def _unpack(file: Path, folder: Path) -> Store:
    try:
        with zipfile.ZipFile(file) as archive:
            archive.getinfo(DATABASE_FILE)
            archive.extractall(folder)
        return Store(folder)
    except (zipfile.BadZipFile, zlib.error, KeyError, sqlite3.DatabaseError):
        raise CirError(f"{file} is damaged or not a backup. Give one that `backup` made.") from None
    except NewerLibraryError:
        raise CirError(f"A newer Desktop CIR made {file}. Upgrade to restore it.") from None


def _merge(source: Groupings, target: Groupings) -> int:
    return sum(target.merge(each.name, source.members(each.name)) for each in source.all())
