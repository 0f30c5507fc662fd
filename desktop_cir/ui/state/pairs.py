"""The line of similar pairs whose differences the user describes."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from desktop_cir.errors import CirError
from desktop_cir.library.content import PictureKey
from desktop_cir.library.pictures import Picture
from desktop_cir.search.request import Round
from desktop_cir.ui.state import training_jobs
from desktop_cir.ui.state.labelling import Labelling
from desktop_cir.ui.state.lane import Lane
from desktop_cir.ui.state.undo import Step, Undo

BATCH = 24
RUNNING_LOW = 12  # More are asked for this early, so that a fast typist never waits.


class Pair(NamedTuple):
    reference: Picture
    target: Picture
    text: str = ""


class Pairs(QObject):
    changed = Signal()

    def __init__(self, lane: Lane, labelling: Labelling, undo: Undo) -> None:
        super().__init__()
        self._lane, self._labelling, self._undo = lane, labelling, undo
        self._seen: set[tuple[PictureKey, PictureKey]] = set()
        self._past: list[tuple[Pair, Step | None]] = []  # A skipped pair has no step.
        self.waiting: list[Pair] = []
        self.is_loading = False
        self.problem: CirError | None = None

    @property
    def saved(self) -> list[Pair]:
        return [pair for pair, step in self._past if step]

    @property
    def can_go_back(self) -> bool:
        return bool(self._past)

    def fetch(self) -> None:
        if len(self.waiting) < RUNNING_LOW and not self.is_loading:
            self.is_loading, self.problem = True, None
            job = training_jobs.propose
            self._lane.run(job, BATCH, list(self._seen), then=self._take, failed=self._fail)
        self.changed.emit()

    def save(self, text: str) -> None:
        pair = self.waiting.pop(0)._replace(text=text)
        rounds = (Round(image=pair.reference.key, text=text),)

        def replayed(backwards: bool) -> None:
            self._move(pair, step, backwards)

        step = self._labelling.record(rounds, pair.target.key, replayed=replayed)
        self._past.append((pair, step))
        self.fetch()

    def skip(self) -> None:
        self._past.append((self.waiting.pop(0)._replace(text=""), None))
        self.fetch()

    def swap(self, text: str) -> None:
        self.waiting[0] = Pair(self.waiting[0].target, self.waiting[0].reference, text)
        self.changed.emit()

    def go_back(self) -> None:
        """To the pair before, taking back its label and keeping the words to correct."""
        if not self._past:
            return
        pair, step = self._past[-1]
        if step in self._undo.done:
            self._undo.undo(step)
        else:
            self._move(pair, step, backwards=True)

    def _move(self, pair: Pair, step: Step | None, backwards: bool) -> None:
        if backwards:
            self._past.remove((pair, step))
            self.waiting.insert(0, pair)
        else:
            self._past.append((pair, step))
            self.waiting = list(filter(partial(_differ, pair), self.waiting))
        self.changed.emit()

    def _take(self, proposed: list[tuple[Picture, Picture]]) -> None:
        self.is_loading = False
        self.waiting += [Pair(*each) for each in proposed]
        self._seen.update((first.key, second.key) for first, second in proposed)
        self.changed.emit()

    def _fail(self, error: CirError) -> None:
        self.is_loading, self.problem = False, error
        self.changed.emit()


def _differ(pair: Pair, other: Pair) -> bool:
    return {pair.reference.key, pair.target.key} != {other.reference.key, other.target.key}
