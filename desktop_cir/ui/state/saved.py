"""Saves each search as it is made, and lists the saved ones."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from desktop_cir.api import Library
from desktop_cir.search.marks import marks_after
from desktop_cir.search.request import Request
from desktop_cir.ui.state.lane import Lane
from desktop_cir.ui.state.messages import Messages, Offer
from desktop_cir.ui.state.search import Search

NAME_LENGTH = 120
MORE_FOR = re.compile('collection!="(.+)"')


class Saved(NamedTuple):
    id: int
    name: str
    pinned: bool
    request: Request


@dataclass
class _Slot:
    """Where a search is stored. The lane fills in the id, so saves need not wait for it."""

    id: int | None = None


class SavedSearches(QObject):
    """A pinned search never changes: going on from it makes a new recent one."""

    changed = Signal()

    def __init__(self, lane: Lane, search: Search, messages: Messages) -> None:
        super().__init__()
        self._lane, self._search, self._messages = lane, search, messages
        self._slot = _Slot()
        self._stored: Request | None = None
        self.all: list[Saved] = []
        search.edited.connect(self._save)
        search.restarted.connect(self._leave_slot)

    @property
    def current(self) -> Saved | None:
        return next((saved for saved in self.all if saved.id == self._slot.id), None)

    def refresh(self) -> None:
        self._run(lambda _: None)

    def resume(self, saved: Saved) -> None:
        self._search.restart(saved.request)
        self._slot, self._stored = _Slot(saved.id), self._search.request
        self.changed.emit()

    def pin(self, saved: Saved, pinned: bool = True) -> None:
        self._put(saved._replace(pinned=pinned))

    def rename(self, saved: Saved, name: str) -> None:
        """This pins it too, since recent searches are dropped in time."""
        if name := name.strip():
            self._put(saved._replace(name=name[:NAME_LENGTH], pinned=True))

    def delete(self, saved: Saved) -> None:
        def delete(library: Library) -> None:
            for each in _stored(library):
                if _identity(each) == _identity(saved):
                    library.delete_search(each.id)

        self._run(delete)
        self._messages.say(f"Deleted “{saved.name}”.", Offer("Undo", lambda: self._put(saved)))

    def _put(self, saved: Saved) -> None:
        self._run(
            lambda library: library.save_search(
                saved.request, saved.name, pinned=saved.pinned, replacing=saved.id
            )
        )

    def _save(self) -> None:
        slot, request = self._slot, self._search.request
        if not self._search.has_query or request == self._stored:
            return
        self._stored = request

        def save(library: Library) -> None:
            is_pinned = any(each.id == slot.id and each.pinned for each in library.saved_searches())
            slot.id = library.save_search(
                request, _name(request), pinned=False, replacing=None if is_pinned else slot.id
            )

        self._run(save)

    def _leave_slot(self) -> None:
        self._slot, self._stored = _Slot(), None
        self.changed.emit()

    def _run(self, job: Callable[[Library], object]) -> None:
        self._lane.run(job)
        self._lane.run(_read, then=self._take, topic="saved searches")

    def _take(self, searches: list[Saved]) -> None:
        self.all = searches
        self.changed.emit()


def _read(library: Library) -> list[Saved]:
    """A search that was made several times is listed once, as its latest."""
    listed: dict[object, Saved] = {}
    for saved in _stored(library):
        listed.setdefault(_identity(saved), saved)
    return list(listed.values())


def _stored(library: Library) -> list[Saved]:
    stored = library.saved_searches()
    return [Saved(each.id, each.name, each.pinned, library.resume(each)) for each in stored]


def _identity(saved: Saved) -> object:
    return saved.id if saved.pinned else saved.request


def _name(request: Request) -> str:
    if more := next(filter(None, map(MORE_FOR.fullmatch, request.where)), None):
        return f"More for {more[1]}"[:NAME_LENGTH]
    words = ", ".join(step.text for step in request.rounds if step.text)[:NAME_LENGTH]
    return words or ("Like this picture" if marks_after(request.rounds).references else "By marks")
