"""Compare the folders with the library: record what has gone, and list what needs reading."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from desktop_cir.indexing.ignoring import IgnoreRules
from desktop_cir.indexing.walk import Listing, folder_id, walk
from desktop_cir.library.files import NEVER_READ, Root, Stamp
from desktop_cir.library.store import Store
from desktop_cir.progress import Listener, Progress, throttled


@dataclass(frozen=True, slots=True)
class ChangedFile:
    root: Root
    relative: bytes
    stamp: Stamp

    @property
    def path(self) -> Path:
        return self.root / self.relative

    def has_changed_again(self) -> bool:
        try:
            status = self.path.stat()
        except OSError:
            return True
        return (status.st_size, status.st_mtime_ns) != self.stamp


def scan(store: Store, listener: Listener, *, retry: bool) -> list[ChangedFile]:
    rules = IgnoreRules(store.settings.get("ignore", []))
    roots = store.files.roots()
    visited = {identity for root in roots if (identity := folder_id(root.path))}
    changed, seen, report = [], 0, throttled(listener)

    def on_folder(files: int) -> None:
        report(Progress("scan", "Looking for pictures", seen + files))

    for root in roots:
        listing = walk(root.path, rules, visited, on_folder)
        seen += len(listing.files)
        changed += _reconcile(store, root, listing, rules, retry)
    return changed


def _reconcile(
    store: Store, root: Root, listing: Listing, rules: IgnoreRules, retry: bool
) -> list[ChangedFile]:
    known = store.files.known(root)
    # A drive that is not mounted leaves an empty folder, or none. The root may be such a place.
    absent_drives = (store.files.mounts(root) | {b""}) - listing.occupied_folders
    away = absent_drives | listing.broken_links | listing.unreachable.keys()

    offline, gone = {}, []
    for path in known.keys() - listing.files.keys():
        is_away = not away.isdisjoint(_with_parents(path))
        if not is_away or known[path].has_problem or rules.cover(os.fsdecode(path)):
            gone.append(path)
        elif not known[path].offline:
            offline[path] = True

    changed = []
    for path, stamp in listing.files.items():
        before = known.get(path)
        if not before or before.stamp != stamp or (retry and before.has_problem):
            changed.append(ChangedFile(root, path, stamp))
        elif before.offline:
            offline[path] = False

    with store.writing():
        store.files.forget(root, gone)
        store.files.set_offline(root, offline)
        store.files.note_scan(root, listing.mounts | absent_drives, listing.unsupported)
        for path, reason in listing.unreachable.items():
            is_indexed = path in known and not known[path].has_problem
            is_unplugged_root = not path and not os.path.lexists(root.path)
            if not is_indexed and not is_unplugged_root:
                store.files.record(root, path, NEVER_READ, problem=reason)
    return changed


def _with_parents(path: bytes) -> Iterator[bytes]:
    while path:
        yield path
        path = path.rpartition(b"/")[0]
    yield b""
