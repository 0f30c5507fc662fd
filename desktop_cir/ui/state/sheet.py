"""The contact sheet: which pictures the grid shows, in what order, and which are selected."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from desktop_cir.api import Library
from desktop_cir.arrays import Ids
from desktop_cir.curation import Entry
from desktop_cir.library.pictures import Picture
from desktop_cir.library.products import Product
from desktop_cir.search.reply import Result
from desktop_cir.ui.state.fetcher import Fetcher
from desktop_cir.ui.state.lane import Lane
from desktop_cir.ui.state.selection import Selection


class Known(NamedTuple):
    picture: Picture
    product: Product | None
    stars: int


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
        self.entries: dict[int, Entry] = {}  # a collection's, by the ids of their cards
        self.stacks: Mapping[int, Sequence[int]] = {}  # the ids under a card
        self.open_stacks: set[int] = set()
        self.has_products = False
        self.where: tuple[str, ...] = ()
        self._known: Fetcher[int, Known] = Fetcher(
            self._load, batch=400, megabytes=16, bytes_of=lambda known: 3000 * bool(known.product)
        )
        self._known.arrived.connect(self.changed)

    def __len__(self) -> int:
        return len(self.ids)

    def show_library(
        self,
        ids: Ids,
        *,
        fresh: bool,
        stacks: Mapping[int, Sequence[int]] | None = None,
        has_products: bool = False,
    ) -> None:
        self._results, self.entries = {}, {}
        self.stacks, self.has_products = stacks or {}, has_products
        self._show(ids, fresh)

    def show_results(self, results: Sequence[Result], *, fresh: bool) -> None:
        self._results, self.entries = {result.picture.id: result for result in results}, {}
        self.stacks = {r.picture.id: [each.id for each in r.stack] for r in results if r.stack}
        self.has_products = any(result.product for result in results)
        self._show(np.array(list(self._results), np.int64), fresh)

    def show_entries(self, entries: Sequence[Entry], *, fresh: bool) -> None:
        # A member may have no picture, or share one, so its card's id is below any picture's.
        self._results, self.entries = {}, {-1 - abs(hash(e.member)) // 2: e for e in entries}
        self.stacks, self.has_products = {}, any(entry.product for entry in entries)
        self._show(np.array(list(self.entries), np.int64), fresh)

    def reread(self, where: tuple[str, ...]) -> None:
        """Files move and go offline under a listing. `where` chooses among copies and variants."""
        self.where = where
        self._known.expire()

    def result(self, index: int) -> Result | None:
        return self._results.get(int(self.ids[index]))

    def entry(self, index: int) -> Entry | None:
        return self.entries.get(int(self.ids[index]))

    def picture_id(self, index: int) -> int | None:
        if entry := self.entry(index):
            return entry.picture.id if entry.picture else None
        return int(self.ids[index])

    def picture(self, index: int) -> Picture | None:
        """None until it has been read, which `changed` announces."""
        known = self._read(index)
        return known.picture if known else self._as_listed(int(self.ids[index]))

    def product(self, index: int) -> Product | None:
        """None for a card from inside a stack, which is just a picture."""
        card = int(self.ids[index])
        if entry := self.entry(index):
            return entry.product
        if card in self._views():
            return None
        known = self.result(index) or self._read(index)
        return known.product if known else None

    def stars(self, index: int) -> int:
        known = self._read(index)
        return known.stars if known else 0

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

    def selection(self, *, whole: bool = False) -> Selection:
        ids = self.ids if whole else self.ids[self.selected]
        return Selection(ids.tolist(), self.where, self.entries, self._views())

    def with_selection(self, then: Callable[[list[Picture]], object]) -> None:
        """At once if every selected picture has been read, or else when they have."""
        selection, pictures = self.selection(), []
        for each in selection.ids:
            known = self._known.peek(each)
            if picture := known.picture if known else self._as_listed(each):
                pictures.append(picture)
            elif not self.entries:
                self._lane.run(Library.pictures, selection.ids, self.where, then=then)
                return
        if pictures:
            then(pictures)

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

    def _read(self, index: int) -> Known | None:
        picture_id = self.picture_id(index)
        return None if picture_id is None else self._known.get(picture_id)

    def _as_listed(self, card: int) -> Picture | None:
        listed = self._results.get(card) or self.entries.get(card)
        return listed.picture if listed else None

    def _views(self) -> frozenset[int]:
        return frozenset(each for top in self.open_stacks for each in self.stacks.get(top, ()))

    def _show(self, ids: Ids, fresh: bool) -> None:
        before, self.ids = self.ids, ids
        if fresh or not len(before):
            self.selected = np.zeros(len(ids), bool)
            self.current = self._anchor = 0
            self.replaced.emit()
        else:
            had_selection = self.selected.any()
            self.selected = np.isin(ids, before[self.selected])
            follow = partial(self._follow, before)
            self.current, self._anchor = follow(self.current), follow(self._anchor)
            if had_selection and len(ids) and not self.selected.any():
                self.selected[self.current] = True  # So that culling goes on with the next.
            self.rearranged.emit(before)
        self.changed.emit()

    def _follow(self, before: Ids, index: int) -> int:
        moved_to = self.index_of(before[index])
        return max(0, min(index, len(self) - 1)) if moved_to is None else moved_to

    def _load(self, ids: list[int], done: Callable[[Sequence[Known | None]], None]) -> None:
        self._lane.run(_know, ids, self.where, then=done, failed=lambda _: done([None] * len(ids)))


def _know(library: Library, ids: list[int], where: tuple[str, ...]) -> list[Known | None]:
    products, stars = library.catalog.of(ids, where), library.ratings.of(ids)
    found = {
        each.id: Known(each, products.get(each.id), stars.get(each.id, 0))
        for each in library.pictures(ids, where)
    }
    return [found.get(each) for each in ids]
