"""Drop what a library keeps only in case it is wanted again."""

import json
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import Timeout

from desktop_cir.library import archive, edits, snapshots
from desktop_cir.library.sql import LISTED
from desktop_cir.library.store import Store
from desktop_cir.progress import Listener, Progress

UNWANTED = f"hidden AND digest NOT IN {LISTED}"


@dataclass(frozen=True)
class Purged:
    pictures: int
    models: int  # whose vectors were dropped
    backup: Path | None  # written if any of the pictures was tagged, rated or in a collection


def purge(store: Store, listener: Listener) -> Purged:
    """Pictures that saved searches and labels name stay, so that those still work."""
    with store.only_indexer(listener):
        listener(Progress("organise", "Purging"))
        with store.writing():
            named = store.searches.digests() | store.labels.digests()
            kept = named | edits.unsettled(store)
            pictures, backup = _drop_pictures(store, json.dumps(sorted(kept)))
            models = store.spaces.drop_unused()
            if pictures:
                store.spaces.outdate_caches()
            store.references.drop_all_but(named)
        _drop_training_work(store)
        if pictures:
            shutil.rmtree(store.cache_folder, ignore_errors=True)
        # Deleted rows stay readable in the file and its log until both are rewritten.
        store.db.vacuum()
        store.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        if space := store.spaces.serving():
            snapshots.update(store, space, listener)
    return Purged(pictures, models, backup)


def _drop_training_work(store: Store) -> None:
    """It holds the texts and vectors of labels that may since have been deleted."""
    with suppress(Timeout), store.versions.trainer_lock().acquire(timeout=0):
        shutil.rmtree(store.versions.work_folder, ignore_errors=True)


def _drop_pictures(store: Store, kept: str) -> tuple[int, Path | None]:
    unwanted = f"digest IN (SELECT digest FROM pictures WHERE {UNWANTED})"
    curated = [f"{table} WHERE {unwanted}" for table in ("members", "ratings", "rejected_tags")]
    backup = None
    if any(
        store.db.execute(f"SELECT 1 FROM {rows} LIMIT 1", [kept]).fetchall() for rows in curated
    ):
        backup = archive.write_before("purge", store.db, store.folder)
        for rows in curated:
            store.db.execute(f"DELETE FROM {rows}", [kept])
    return store.db.execute(f"DELETE FROM pictures WHERE {UNWANTED}", [kept]).rowcount, backup
