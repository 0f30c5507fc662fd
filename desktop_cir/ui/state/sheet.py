"""The contact sheet: which pictures the grid shows, in what order, and which are selected."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from desktop_cir.api import Library
from desktop_cir.arrays import Ids
from desktop_cir.library.pictures import Picture
from desktop_cir.search.reply import Result
from desktop_cir.ui.state.fetcher import Fetcher
from desktop_cir.ui.state.lane import Lane


class Sheet(QObject):
    """It holds only ids for a library that is browsed, so that a million pictures cost little."""

    replaced = Signal()  # by another listing, which starts at the top
    rearranged = Signal(object)  # with the ids before; the user keeps their place
    changed = Signal()  # in any way, the selection included

    def __init__(self, lane: Lane) -> None:
        super().__init__()
        self._lane = lane
        self.ids: Ids = np.empty(0, np.int64)
        self.selected = np.zeros(0, bool)
        self.current = self._anchor = 0
        self._results: dict[int, Result] = {}
        self._where: tuple[str, ...] = ()
        self._pictures: Fetcher[int, Picture] = Fetcher(
            self._load, batch=400, megabytes=16, bytes_of=lambda _: 0
        )
        self._pictures.arrived.connect(self.changed)

    def __len__(self) -> int:
        return len(self.ids)

    def show_library(self, ids: Ids, *, fresh: bool) -> None:
        self._results = {}
        self._show(ids, fresh)

    def reread(self, where: tuple[str, ...]) -> None:
        """Files move and go offline under a listing. `where` chooses among a picture's copies."""
        self._where = where
        self._pictures.expire()

    def show_results(self, results: Sequence[Result], *, fresh: bool) -> None:
        self._results = {result.picture.id: result for result in results}
        self._show(np.array(list(self._results), np.int64), fresh)

    def result(self, index: int) -> Result | None:
        return self._results.get(int(self.ids[index]))

    def picture(self, index: int) -> Picture | None:
        """None until it has been read, which `changed` announces."""
        result = self.result(index)
        return self._pictures.get(int(self.ids[index])) or (result.picture if result else None)

    def index_of(self, picture_id: int) -> int | None:
        found = np.flatnonzero(self.ids == picture_id)
        return int(found[0]) if len(found) else None

    @property
    def selection_size(self) -> int:
        return int(np.count_nonzero(self.selected))

    @property
    def lead(self) -> int | None:
        """The selected picture that stands for the selection."""
        if not self.selected.any():
            return None
        return self.current if self.selected[self.current] else int(self.selected.argmax())

    def with_selection(self, then: Callable[[list[Picture]], object]) -> None:
        """At once if every selected picture has been read, or else when they have."""
        ids: list[int] = self.ids[self.selected].tolist()
        known = []
        for each in ids:
            result = self._results.get(each)
            if not (picture := self._pictures.peek(each) or (result.picture if result else None)):
                self._lane.run(Library.pictures, ids, self._where, then=then)
                return
            known.append(picture)
        if known:
            then(known)

    def select(self, index: int, *, extend: bool = False, toggle: bool = False) -> None:
        if not len(self):
            return
        self.current = index = max(0, min(index, len(self) - 1))
        if not toggle:
            self.selected[:] = False
        if extend:
            self.selected[min(index, self._anchor) : max(index, self._anchor) + 1] = True
        else:
            self.selected[index] = not self.selected[index]
            self._anchor = index
        self.changed.emit()

    def select_all(self, selected: bool = True) -> None:
        self.selected[:] = selected
        self.changed.emit()

    def _show(self, ids: Ids, fresh: bool) -> None:
        before, self.ids = self.ids, ids
        if fresh or not len(before):
            self.selected = np.zeros(len(ids), bool)
            self.current = self._anchor = 0
            self.replaced.emit()
        else:
            self.selected = np.isin(ids, before[self.selected])
            follow = partial(self._follow, before)
            self.current, self._anchor = follow(self.current), follow(self._anchor)
            self.rearranged.emit(before)
        self.changed.emit()

    def _follow(self, before: Ids, index: int) -> int:
        moved_to = self.index_of(before[index])
        return max(0, min(index, len(self) - 1)) if moved_to is None else moved_to

    def _load(self, ids: list[int], done: Callable[[Sequence[Picture | None]], None]) -> None:
        def align(pictures: list[Picture]) -> None:
            found = {picture.id: picture for picture in pictures}
            done([found.get(each) for each in ids])

        self._lane.run(Library.pictures, ids, self._where, then=align, failed=lambda _: align([]))
