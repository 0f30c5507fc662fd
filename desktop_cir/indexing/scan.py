"""Compare the folders with the library: record what has gone, and list what needs reading."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from desktop_cir.indexing.ignoring import IgnoreRules
from desktop_cir.indexing.sidecars import Sidecars, pair
from desktop_cir.indexing.walk import ABSENT, Listing, folder_id, walk
from desktop_cir.library import edits
from desktop_cir.library.database import in_short_transactions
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

    def may_have_many_pages(self) -> bool:
        return self.relative.lower().endswith((b".pdf", b".ai"))


class Scan(NamedTuple):
    changed: list[ChangedFile]
    sidecars: dict[Root, Sidecars]


def scan(store: Store, listener: Listener) -> Scan:
    rules = IgnoreRules(store.settings.get("ignore", []))
    roots = store.files.roots()
    visited = {identity for root in roots if (identity := folder_id(root.path))}
    changed, sidecars, seen, report = [], {}, 0, throttled(listener)

    def on_folder(files: int) -> None:
        report(Progress("scan", "Looking for pictures", seen + files))

    for root in roots:
        listing = walk(root.path, rules, visited, on_folder)
        seen += len(listing.files)
        changed += _reconcile(store, root, listing, rules)
        sidecars[root] = pair(listing)
    return Scan(changed, sidecars)


def _reconcile(store: Store, root: Root, listing: Listing, rules: IgnoreRules) -> list[ChangedFile]:
    known, found = store.files.differences(root, listing.files)
    # A drive that is not mounted leaves an empty folder, or none. The root may be such a place.
    absent_drives = (store.files.mounts(root) | {b""}) - listing.occupied_folders
    away = absent_drives | listing.broken_links | listing.unreachable.keys()
    unreachable = dict(listing.unreachable)
    if unreachable.get(b"") == ABSENT and not all(file.problem for file in known.values()):
        del unreachable[b""]  # Its offline files say so, and an unplugged drive is no fault.

    offline, gone = {}, []
    for path in known.keys() - found.keys() - unreachable.keys():
        is_away = not away.isdisjoint(_with_parents(path))
        if not is_away or known[path].stamp == NEVER_READ or rules.cover(os.fsdecode(path)):
            gone.append(path)
        elif not known[path].offline:
            offline[path] = True

    changed = []
    for path, stamp in found.items():
        before = known.get(path)
        if not before or before.stamp != stamp:
            changed.append(ChangedFile(root, path, stamp))
        elif before.offline:
            offline[path] = False

    edits.note(store, root, (file.relative for file in changed if file.relative in known))
    store.files.note_scan(root, listing.mounts | absent_drives, listing.unsupported)
    store.files.forget(root, gone)
    store.files.set_offline(root, offline)
    for some in in_short_transactions(unreachable.items()):
        with store.writing():
            for path, reason in some:
                store.files.record_unreachable(root, path, reason)
    return changed


def _with_parents(path: bytes) -> Iterator[bytes]:
    while path:
        yield path
        path = path.rpartition(b"/")[0]
    yield b""
