"""Keeping the lexicon up with the library. Searches only ever read it."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from filelock import FileLock, Timeout

from desktop_cir.keywords.corpus import read_corpus
from desktop_cir.keywords.learning import learn
from desktop_cir.keywords.lexicon import Lexicon, LexiconFile
from desktop_cir.library.descriptions import Descriptions
from desktop_cir.library.spaces import Space
from desktop_cir.library.store import Store
from desktop_cir.progress import Listener, Progress, ignore, throttled

METHOD = 1  # Raise it when a change to the learning should reach existing libraries.
GROWTH = 1.25  # Pictures without words matter little, until there are this many times as many.
QUICK_UP_TO = 3000  # links, tags and keywords: about a second's work
LABEL = "Learning what words look like"


class Due(NamedTuple):
    space: Space
    stamp: str
    size: int


class Upkeep:
    def __init__(self, store: Store) -> None:
        self._store, self._file = store, LexiconFile(store)
        self._version: tuple[int, int] | None = None
        self._wanted: Due | None = None

    def lexicon(self) -> Lexicon | None:
        """As last learned, which may be behind the library."""
        wanted = self._what_is_wanted()
        return self._file.read(wanted.space) if wanted else None

    def due(self) -> Due | None:
        """What is to be learned, if anything. Quick while the library does not change."""
        wanted, lexicon = self._what_is_wanted(), self.lexicon()
        return None if wanted and lexicon and lexicon.stamp == wanted.stamp else wanted

    def learn(self, listener: Listener = ignore) -> None:
        """Bring the lexicon up to date, or wait for the process that is doing so."""
        if not self._what_is_wanted():
            self._file.remove()
        if not self.due():
            return
        report = throttled(listener)
        with self._only_learner(report):
            if due := self.due():
                corpus = read_corpus(
                    self._store, due.space, lambda: report(Progress("organise", LABEL))
                )
                total = len(corpus.keywords)

                def pause(share: float) -> None:
                    report(Progress("organise", LABEL, round(share * total), total))

                self._file.write(learn(corpus, due.space.fingerprint, due.stamp, pause))

    def keep_up(self, listener: Listener = ignore) -> None:
        """Learn now, unless that takes a while and a watcher will do it in the background."""
        with suppress(OSError):  # A cache that cannot be written must not fail other work.
            due = self.due()
            if not (due and due.size > QUICK_UP_TO and self._is_watched()):
                self.learn(listener)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Tell other processes that this one calls `learn` whenever it is idle."""
        lock = self._lock("watcher")
        with suppress(Timeout):  # Another has told them.
            lock.acquire(timeout=0.1)
        try:
            yield
        finally:
            lock.release()

    def _is_watched(self) -> bool:
        try:
            with self._lock("watcher").acquire(blocking=False):
                return False
        except Timeout:
            return True

    @contextmanager
    def _only_learner(self, listener: Listener) -> Iterator[None]:
        lock = self._lock("learner")
        while not lock.is_locked:
            try:
                lock.acquire(blocking=False)
            except Timeout:
                listener(Progress("wait", LABEL))
                time.sleep(0.05)
        try:
            yield
        finally:
            lock.release()

    def _lock(self, name: str) -> FileLock:
        return FileLock(self._store.folder / f"{name}.lock")

    def _what_is_wanted(self) -> Due | None:
        """None in a library without words."""
        if (version := self._store.version()) != self._version:
            space, state = self._store.spaces.serving(), Descriptions(self._store.db).state()
            self._version, self._wanted = version, None
            if space and state.size:
                scale = int(math.log(self._store.pictures.count() + 1, GROWTH))
                self._wanted = Due(space, f"{METHOD} {scale} {state.digest}", state.size)
        return self._wanted
