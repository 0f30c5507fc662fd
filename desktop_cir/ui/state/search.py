"""The search that the user is making, and everything they can do to it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QObject, Signal

from desktop_cir.errors import CirError
from desktop_cir.library.content import PictureKey
from desktop_cir.search.marks import Marks, marks_after
from desktop_cir.search.request import Request, Round
from desktop_cir.ui.state import jobs
from desktop_cir.ui.state.history import History, has_query
from desktop_cir.ui.state.lane import Lane
from desktop_cir.ui.state.listing import Listing
from desktop_cir.ui.state.messages import Messages
from desktop_cir.ui.state.undo import Step, Undo
from desktop_cir.ui.state.view import Scope, View

Use = Literal["reference", "example", "afresh"]
MAX_PICTURES_AT_ONCE = 12


class Search(QObject):
    changed = Signal()
    edited = Signal()  # by the user, so that it is worth saving
    restarted = Signal()

    def __init__(self, listing: Listing, originals: Lane, messages: Messages, undo: Undo) -> None:
        super().__init__()
        self._undo = undo
        self._listing, self._originals, self._messages = listing, originals, messages
        self._waiting: list[Callable[[], object]] | None = None
        self.history = History()
        self.marks = Marks()
        self.view = View()

    @property
    def request(self) -> Request:
        return Request(self.history.rounds, self.view.where, group=True, sort=self.view.sort)

    @property
    def has_query(self) -> bool:
        return has_query(self.history.rounds)

    @property
    def is_reading_pictures(self) -> bool:
        return self._waiting is not None

    def add(self, *steps: Round) -> bool:
        """Whether the rounds were taken. If not, the user has been told why."""
        if self._waiting is not None:  # Words typed after a drop come after it, however slow.
            self._waiting.append(partial(self.add, *steps))
            return True
        try:
            self._edit(lambda: self.history.add(*steps))
        except CirError as error:
            self._messages.warn(error)
            return False
        return True

    def say(self, text: str) -> bool:
        try:
            return self.add(Round(text=text.strip()))
        except CirError as error:
            self._messages.warn(error)
            return False

    def show_pictures(self, pictures: Sequence[jobs.Offered], use: Use = "reference") -> None:
        """The first is put to `use`, and the others become examples."""
        if self._waiting is not None:
            self._waiting.append(partial(self.show_pictures, pictures, use))
            return
        if len(pictures) > MAX_PICTURES_AT_ONCE:
            self._messages.say(f"Searching with the first {MAX_PICTURES_AT_ONCE} pictures.")
            pictures = pictures[:MAX_PICTURES_AT_ONCE]
        keys = [picture for picture in pictures if isinstance(picture, PictureKey)]
        if len(keys) == len(pictures):
            self._use(use, keys)
            return
        self._waiting = []
        self._originals.run(
            jobs.keep_all, pictures, then=partial(self._use, use), failed=self._refuse, topic="keep"
        )
        self.changed.emit()

    def toggle_like(self, keys: Sequence[PictureKey]) -> None:
        liked = set(keys) <= set(self.marks.liked)
        self.add(Round(unmark=tuple(keys)) if liked else Round(like=tuple(keys)))

    def toggle_dislike(self, keys: Sequence[PictureKey]) -> None:
        disliked = set(keys) <= set(self.marks.disliked)
        self.add(Round(unmark=tuple(keys)) if disliked else Round(dislike=tuple(keys)))

    def remove_picture(self, source: Path | PictureKey) -> None:
        self._edit(lambda: self.history.remove_picture(source))

    def step_to(self, position: int) -> None:
        self._edit(lambda: self.history.step_to(position))

    def set_view(self, view: View) -> None:
        if view != self.view:
            self.view = view
            self._apply(lambda: None)

    def set_scope(self, scope: Scope | None) -> None:
        self.set_view(self.view._replace(scope=scope))

    def set_sort(self, sort: str) -> None:
        self.set_view(self.view._replace(sort=sort))

    def set_filters(self, filters: tuple[str, ...]) -> None:
        def use(chosen: tuple[str, ...]) -> None:
            self.set_view(self.view._replace(filters=chosen))

        if filters != self.view.filters:
            undo, redo = partial(use, self.view.filters), partial(use, filters)
            self._undo.note(Step("filter", undo, redo, is_of_search=True))
            use(filters)

    def browse(self, scope: Scope | None) -> None:
        """Leave the search, which is among the recent ones, to see all of a scope."""
        self._start(History(), View(scope))

    def restart(self, request: Request | None = None) -> None:
        """Start a new search in the same scope, or resume a saved one."""
        if request:
            self._start(History(request.rounds), View.of(request))
        else:
            self.browse(self.view.scope)

    def _start(self, history: History, view: View) -> None:
        self._originals.cancel("keep")
        self._waiting, self.view = None, view
        self._replace_history(history)
        self._publish()

    def _replace_history(self, history: History) -> None:
        self.history = history
        self._undo.forget(lambda step: step.is_of_search)
        self.restarted.emit()

    def _use(self, use: Use, keys: list[PictureKey]) -> None:
        waiting, self._waiting = self._waiting or [], None
        if use == "afresh":
            self._replace_history(History())
        joins = use == "example" and bool(self.marks.references)
        shown = {each.source for each in self.marks.references} if joins else set()
        new = [key for key in dict.fromkeys(keys) if key not in shown]
        self.add(*(Round(image=key, example=joins or at > 0) for at, key in enumerate(new)))
        self._catch_up(waiting)

    def _refuse(self, error: CirError) -> None:
        waiting, self._waiting = self._waiting or [], None
        self._messages.warn(error)
        self._catch_up(waiting)

    def _catch_up(self, waiting: list[Callable[[], object]]) -> None:
        for action in waiting:
            action()
        self.changed.emit()

    def _edit(self, change: Callable[[], None]) -> None:
        history, depth = self.history, self.history.depth
        self._apply(change)
        if history.depth != depth:
            undo, redo = partial(self._apply, history.undo), partial(self._apply, history.redo)
            self._undo.note(Step("search step", undo, redo, is_of_search=True))

    def _apply(self, change: Callable[[], None]) -> None:
        had_query = self.has_query
        change()
        if self.has_query and not had_query:  # A search begins with its best match.
            self.view = self.view._replace(sort="")
        self._publish()
        self.edited.emit()

    def _publish(self) -> None:
        self.marks = marks_after(self.history.rounds)
        self._listing.show(self.history.rounds, self.view)
        self.changed.emit()
