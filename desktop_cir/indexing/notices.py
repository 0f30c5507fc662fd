"""Hear from the operating system that something has changed in the folders."""

import contextlib
import os
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

from desktop_cir.indexing.ignoring import IgnoreRules
from desktop_cir.media import READABLE_SUFFIXES, SIDECAR_SUFFIX, UNSUPPORTED_SUFFIXES

# Opening and closing are left out, so reading a file is no change. So is a folder's own
# modification, which would also tell of every file that does not matter.
CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]


@dataclass
class Notices:
    """Only when a change was last heard of: a scan finds out what it was."""

    latest: float = float("-inf")


class _Handler(events.FileSystemEventHandler):
    def __init__(self, folder: Path, rules: IgnoreRules, notices: Notices) -> None:
        self._folder, self._rules, self._notices = folder, rules, notices

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        paths = filter(None, (event.src_path, event.dest_path))
        if any(self._matters(event, os.fsdecode(path)) for path in paths):
            self._notices.latest = time.monotonic()

    def _matters(self, event: events.FileSystemEvent, path: str) -> bool:
        suffix = Path(path).suffix.lower()
        # A link to a folder, and on Windows a deleted folder, are reported as files.
        may_be_folder = not suffix and not isinstance(event, events.FileModifiedEvent)
        is_listed = suffix in {SIDECAR_SUFFIX, *READABLE_SUFFIXES, *UNSUPPORTED_SUFFIXES}
        relative = path.removeprefix(str(self._folder)).replace(os.sep, "/").strip("/")
        return (event.is_directory or may_be_folder or is_listed) and not self._rules.cover(
            relative
        )


@contextlib.contextmanager
def noticing(folders: Iterable[Path], rules: IgnoreRules) -> Iterator[Notices]:
    notices = Notices()
    with Observer() as observer:
        for folder in folders:
            # An absent folder, or one past the system's limit on watches, is left to polling.
            with contextlib.suppress(OSError):
                handler = _Handler(folder, rules, notices)
                observer.schedule(handler, folder, recursive=True, event_filter=CHANGES)
        yield notices
