"""Decide when to index again.

Notices make that prompt. Polling makes it certain: nothing gives notice of what another computer
writes to a share, of a linked folder, or of a folder past the system's limit on watches.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from desktop_cir.indexing.ignoring import IgnoreRules
from desktop_cir.indexing.notices import Notices, noticing
from desktop_cir.indexing.walk import FolderId, folder_id
from desktop_cir.keywords.upkeep import Upkeep
from desktop_cir.library.store import Store
from desktop_cir.progress import Listener, Progress

UP_TO_DATE = Progress("watch", "Up to date")
TICK_SECONDS = 0.5
QUIET_SECONDS = 1.0
# One file that keeps growing must not hold up the others.
MAX_DELAY_SECONDS = 10.0
MIN_POLL_SECONDS, MAX_POLL_SECONDS = 30.0, 1800.0
POLLING_SHARE_OF_TIME = 0.02
LEARNING_SHARE_OF_TIME = 0.25


@dataclass(frozen=True)
class Situation:
    """What the watches rest on. Another process, or a drive that comes or goes, changes it."""

    roots: list[Path]
    drives: dict[Path, FolderId | None]
    ignore_patterns: list[str]


class _FilesChangedError(Exception):
    """Indexing goes before learning."""


class _Learner:
    """Learns what words look like while there is nothing to index."""

    def __init__(self, store: Store, listener: Listener) -> None:
        self.upkeep, self._listener = Upkeep(store), listener
        self._rests_until = 0.0

    def catch_up(self, is_idle: Callable[[], bool]) -> None:
        def give_way(_: Progress) -> None:
            self._listener(UP_TO_DATE)
            if not is_idle():
                raise _FilesChangedError

        if (started := time.monotonic()) < self._rests_until:
            return
        # Somebody who is tagging changes the library every few seconds, hence the rest.
        with suppress(_FilesChangedError):
            try:
                self.upkeep.learn(give_way)
                self._rests_until = started + (time.monotonic() - started) / LEARNING_SHARE_OF_TIME
            except OSError:  # Watching goes on without the cache.
                self._rests_until = time.monotonic() + MAX_POLL_SECONDS


def watch(store: Store, update: Callable[[Listener], int], listener: Listener) -> NoReturn:
    """`update` indexes once, and returns how many pictures it encoded."""

    def report_only_work(progress: Progress) -> None:
        listener(UP_TO_DATE if progress.stage == "scan" else progress)

    poll_seconds, learner = MIN_POLL_SECONDS, _Learner(store, listener)
    while True:
        situation = _situation(store)
        # Listening starts before the scan, so a change made during a run brings another run.
        with (
            noticing(situation.roots, IgnoreRules(situation.ignore_patterns)) as notices,
            learner.upkeep.watching(),
        ):
            is_poll = False
            while _situation(store) == situation:
                started = time.monotonic()
                if not update(report_only_work if is_poll else listener):
                    rest = (time.monotonic() - started) / POLLING_SHARE_OF_TIME
                    poll_seconds = min(max(rest, MIN_POLL_SECONDS), MAX_POLL_SECONDS)
                _idle(store, situation, notices, started, poll_seconds, listener, learner)
                is_poll = notices.latest < started


def _idle(
    store: Store,
    situation: Situation,
    notices: Notices,
    last_scan: float,
    poll_seconds: float,
    listener: Listener,
    learner: _Learner,
) -> None:
    due = time.monotonic() + poll_seconds
    while time.monotonic() < due and _situation(store) == situation:
        listener(UP_TO_DATE)
        time.sleep(TICK_SECONDS)
        if notices.latest >= last_scan:
            if time.monotonic() - notices.latest >= QUIET_SECONDS:
                return
            due = min(due, time.monotonic() + MAX_DELAY_SECONDS)
        else:
            learner.catch_up(lambda: notices.latest < last_scan and _situation(store) == situation)


def _situation(store: Store) -> Situation:
    roots = store.files.roots()
    drives = [root / mount for root in roots for mount in store.files.mounts(root) | {b""}]
    return Situation(
        [root.path for root in roots],
        {drive: folder_id(drive) for drive in drives},
        store.settings.get("ignore", []),
    )
