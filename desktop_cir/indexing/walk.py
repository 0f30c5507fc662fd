"""List what lies under a root, without reading any file."""

import os
import stat
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path

from desktop_cir.indexing.ignoring import IgnoreRules
from desktop_cir.library.files import Stamp
from desktop_cir.media import READABLE_SUFFIXES, SIDECAR_SUFFIX, UNSUPPORTED_SUFFIXES

# FILE_ATTRIBUTE_OFFLINE, _RECALL_ON_OPEN and _RECALL_ON_DATA_ACCESS; and macOS's SF_DATALESS.
WINDOWS_ONLINE_ONLY = 0x1000 | 0x40000 | 0x400000
MACOS_ONLINE_ONLY = 0x40000000
ONLINE_ONLY = "The file is only in the cloud. Keep it on this computer to have it indexed."
ABSENT = "The folder is not there. Connect its drive, or relocate or remove the folder."

FolderId = tuple[int, int]


@dataclass
class Listing:
    """Paths are relative to the root, whose own path is empty."""

    files: dict[bytes, Stamp] = field(default_factory=dict)
    sidecars: dict[bytes, Stamp] = field(default_factory=dict)
    # Files and folders that cannot be read now, with the reason. What they held is not gone.
    unreachable: dict[bytes, str] = field(default_factory=dict)
    broken_links: set[bytes] = field(default_factory=set)
    mounts: set[bytes] = field(default_factory=set)
    occupied_folders: set[bytes] = field(default_factory=set)
    unsupported: Counter[str] = field(default_factory=Counter)


def folder_id(folder: Path) -> FolderId | None:
    try:
        return _id_of(folder.stat())
    except OSError:
        return None


def is_online_only(status: os.stat_result) -> bool:
    return bool(
        getattr(status, "st_file_attributes", 0) & WINDOWS_ONLINE_ONLY
        or getattr(status, "st_flags", 0) & MACOS_ONLINE_ONLY
    )


def walk(
    root: Path, rules: IgnoreRules, visited: set[FolderId], on_folder: Callable[[int], None]
) -> Listing:
    """Folders in `visited` are not entered, which stops link loops and keeps nested roots apart."""
    listing = Listing()
    # Links wait at the back, so a folder that has a path of its own is listed under that.
    waiting: deque[tuple[str, int | None]] = deque([("", None)])
    while waiting:
        relative, parent_device = waiting.popleft()
        name = os.fsencode(relative)
        try:
            status = (root / relative).stat()
            identity = _id_of(status)
            if relative and identity in visited:
                listing.occupied_folders.add(name)  # Not absent: its files are listed elsewhere.
                continue
            if identity:
                visited.add(identity)
            with os.scandir(root / relative) as found:
                entries = sorted(found, key=attrgetter("name"))
        except OSError as error:
            is_absent = isinstance(error, FileNotFoundError)
            reason = ABSENT if is_absent else f"The folder cannot be read: {error.strerror}."
            listing.unreachable[name] = reason
            continue
        if parent_device not in (None, status.st_dev):
            listing.mounts.add(name)
        below, prefix = [], f"{relative}/" if relative else ""
        ignored = rules.matching(prefix, [entry.name for entry in entries])
        if len(entries) > len(ignored):
            listing.occupied_folders.add(name)
        for entry in entries:
            path = prefix + entry.name
            if entry.name in ignored:
                _note_icloud_placeholder(listing, path, rules)
            elif not _note_unless_folder(listing, entry, path):
                if entry.is_symlink():
                    waiting.append((path, status.st_dev))
                else:
                    below.append((path, status.st_dev))
        waiting.extendleft(reversed(below))
        on_folder(len(listing.files))
    return listing


def _id_of(status: os.stat_result) -> FolderId | None:
    return (status.st_dev, status.st_ino) if status.st_ino else None  # Some shares number nothing.


def _suffix(name: str) -> str:
    return name[name.rfind(".") :].lower()


def _note_unless_folder(listing: Listing, entry: os.DirEntry[str], path: str) -> bool:
    suffix, name = _suffix(entry.name), os.fsencode(path)
    try:
        if entry.is_dir():
            return False
        if suffix in UNSUPPORTED_SUFFIXES:
            listing.unsupported[suffix] += 1
        elif suffix in READABLE_SUFFIXES:
            status = entry.stat()
            if is_online_only(status):
                listing.unreachable[name] = ONLINE_ONLY
            elif stat.S_ISREG(status.st_mode):  # Reading a pipe would never end.
                listing.files[name] = Stamp.of(status)
        elif suffix == SIDECAR_SUFFIX:
            if stat.S_ISREG((status := entry.stat()).st_mode) and not is_online_only(status):
                listing.sidecars[name] = Stamp.of(status)
        elif entry.is_symlink():
            entry.stat()
    except OSError as error:
        is_link = os.path.islink(entry)  # noqa: PTH114 (Path.is_symlink can raise)
        if suffix in READABLE_SUFFIXES and is_link:
            listing.unreachable[name] = "The link leads nowhere."
        elif is_link:
            listing.broken_links.add(name)
        elif not isinstance(error, FileNotFoundError):
            listing.unreachable[name] = f"The file cannot be read: {error.strerror}."
    return True


def _note_icloud_placeholder(listing: Listing, path: str, rules: IgnoreRules) -> None:
    """Before macOS 14, iCloud replaces an evicted "a.jpg" with ".a.jpg.icloud"."""
    folder, slash, name = path.rpartition("/")
    if name.startswith(".") and name.endswith(".icloud"):
        original = folder + slash + name[1:].removesuffix(".icloud")
        if _suffix(original) in READABLE_SUFFIXES and not rules.match(original):
            listing.unreachable[os.fsencode(original)] = ONLINE_ONLY
            listing.occupied_folders.add(os.fsencode(folder))
