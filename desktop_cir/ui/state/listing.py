"""Fills the sheet, with a search's results, a collection or the library."""

from enum import IntEnum
from functools import partial

from PySide6.QtCore import QObject, Signal

from desktop_cir.api import Library
from desktop_cir.curation import Entry
from desktop_cir.errors import CirError
from desktop_cir.library.content import PictureKey
from desktop_cir.progress import Progress
from desktop_cir.search.marks import marks_after
from desktop_cir.search.reply import Reply
from desktop_cir.search.request import Request
from desktop_cir.ui.state import shelves
from desktop_cir.ui.state.history import Rounds, has_query, marked, without_marks
from desktop_cir.ui.state.holdings import LARGE_LIBRARY, Holdings, Overview
from desktop_cir.ui.state.lane import Lane
from desktop_cir.ui.state.ranking import Ranking
from desktop_cir.ui.state.sheet import Sheet
from desktop_cir.ui.state.view import View
from desktop_cir.worker import WorkerDiedError

FIRST_PAGE = 120
MANY_TO_SORT = 3000
TOPIC = "listing"
NO_REPLY = Reply(())


class Change(IntEnum):
    """How much an answer may disturb the sheet. A request inherits from any it supersedes."""

    NONE = 0
    APPEND = 1
    IN_PLACE = 2
    FRESH = 3


class Listing(QObject):
    changed = Signal()

    def __init__(
        self, store: Lane, engine: Lane, browser: Lane, holdings: Holdings, sheet: Sheet
    ) -> None:
        super().__init__()
        self._store, self._engine, self._browser = store, engine, browser
        self._holdings, self._sheet = holdings, sheet
        self._rounds: Rounds = ()
        self._view = View()
        self._shelf = shelves.Shelf()
        self._is_stale = False  # the library changed while it was being listed
        self._top = FIRST_PAGE
        self._pending = Change.FRESH
        self._is_warm = self._has_listed = False
        self.ranking = Ranking()
        self.reply = NO_REPLY
        self._answered: Rounds = ()
        self.problem: CirError | None = None
        self.loading: Progress | None = None  # long preparations that a search has to wait for
        self.is_engine_loading = False
        self.is_outdated = False  # pictures have arrived since the search ran
        holdings.changed.connect(self._follow_library)
        holdings.touched.connect(self._look_again)

    @property
    def is_busy(self) -> bool:
        return self._pending > Change.NONE

    @property
    def is_search(self) -> bool:
        return bool(self._rounds)

    @property
    def is_searching(self) -> bool:
        return self.is_search and self._pending > Change.APPEND

    @property
    def is_replacing(self) -> bool:
        return self._pending == Change.FRESH

    @property
    def can_arrange(self) -> bool:
        """Whether the sheet shows a collection in its own order."""
        return bool(self._sheet.entries) and not self._view.sort and not self.is_replacing

    @property
    def typed_reference(self) -> PictureKey | None:
        """The picture that a SKU or file name made the reference, as only the engine can tell."""
        answered, found = self._answered, self.reply.reference
        if not found or self._rounds[: len(answered)] != answered:
            return None
        then, now = (marks_after(each).references[:1] for each in (answered, self._rounds))
        return found.key if then == now and all(e.source != found.key for e in then) else None

    def show(self, rounds: Rounds, view: View) -> None:
        rounds = rounds if has_query(rounds) else ()
        before, same_scope = self._rounds, view == self._view
        self._rounds, self._view = rounds, view
        if same_scope and rounds == before and not self.problem:
            return
        if same_scope and rounds and before and without_marks(rounds) == without_marks(before):
            self.ranking.hold(marked(rounds) | marked(before))
            self._ask(Change.IN_PLACE)
        else:
            self.refresh()

    def refresh(self) -> None:
        self._top = FIRST_PAGE
        self._ask(Change.FRESH)

    def show_more(self) -> None:
        if self.reply.more and not self.is_busy and not self.problem:
            self._top *= 2
            self._ask(Change.APPEND)

    def toggle_stack(self, picture_id: int) -> None:
        self._sheet.open_stacks ^= {picture_id}
        if self._sheet.result(0):
            self._show_ranking(fresh=False)
        else:
            self._show_shelf(fresh=False)

    def follow_edit(self) -> None:
        """Results stay as they are, so that a suggestion does not vanish once it is collected."""
        self._sheet.reread(self._sheet.where)
        if self._view.depends_on_curation and (self._view.scope or not self._rounds):
            self.reconsider()

    def follow_version(self) -> None:
        if self._rounds:
            self.refresh()

    def reconsider(self) -> None:
        self.ranking.release()
        self._ask(Change.IN_PLACE)

    def _ask(self, change: Change, *, again_if_it_dies: bool = True) -> None:
        view, self._is_stale = self._view, False
        self._pending = max(self._pending, change)
        for lane in (self._store, self._engine, self._browser):
            lane.cancel(TOPIC)
        if not self._rounds:
            self.reply = NO_REPLY
            self._browse()
        elif _can_search(self._holdings.now):
            request = Request(self._rounds, view.where, self._top, group=True, sort=view.sort)
            failed = partial(self._fail, again=again_if_it_dies)
            self._engine.run(Library.search, request, then=self._take, failed=failed, topic=TOPIC)
        else:
            self._take(NO_REPLY)
        self.changed.emit()

    def _browse(self) -> None:
        view = self._view
        if view.collection:
            self._store.run(shelves.members, view, then=self._list, failed=self._fail, topic=TOPIC)
        else:
            lane = self._browser if self._is_slow_to_list() else self._store
            lane.run(shelves.browse, view, then=self._list, failed=self._fail, topic=TOPIC)

    def _is_slow_to_list(self) -> bool:
        """Then a thread would hold the GIL for long enough to stutter the window."""
        status = self._holdings.now.status
        is_sorted = self._view.sort or status.products
        return status.pictures >= (MANY_TO_SORT if is_sorted else LARGE_LIBRARY)

    def _list(self, listed: shelves.Shelf | list[Entry]) -> None:
        fresh = self._answer(self._view.where) == Change.FRESH
        self.is_outdated = False
        if isinstance(listed, list):
            self._sheet.show_entries(listed, fresh=fresh)
        else:
            self._shelf = listed
            self._show_shelf(fresh=fresh)
        if self._is_stale:
            self._ask(Change.APPEND)
        self.changed.emit()

    def _answer(self, where: tuple[str, ...]) -> Change:
        change, self._pending, self.problem = self._pending, Change.NONE, None
        if change == Change.FRESH:
            self._sheet.open_stacks = set()
        if where != self._sheet.where:
            self._sheet.reread(where)
        return change

    def _show_shelf(self, *, fresh: bool) -> None:
        shelf, ids = self._shelf, self._shelf.cards(self._sheet.open_stacks)
        self._sheet.show_library(
            ids, fresh=fresh, stacks=shelf.stacks, has_products=shelf.has_products
        )

    def _show_ranking(self, *, fresh: bool) -> None:
        self._sheet.show_results(self.ranking.cards(self._sheet.open_stacks), fresh=fresh)

    def _take(self, reply: Reply) -> None:
        said = (chip.condition for chip in reply.filters if chip.condition)
        self.reply, self._answered, results = reply, self._rounds, reply.results
        change = self._answer((*self._view.where, *said))
        if change == Change.APPEND:
            self.ranking.extend(results)
        elif change == Change.IN_PLACE:
            lead = self._sheet.lead
            self.ranking.rerank(results, None if lead is None else self._sheet.result(lead))
        else:
            self.ranking = Ranking(results)
        self.is_outdated &= change == Change.APPEND
        self._show_ranking(fresh=change == Change.FRESH)
        self.changed.emit()

    def _fail(self, error: CirError, again: bool = False) -> None:
        if again and isinstance(error, WorkerDiedError):
            self._ask(self._pending, again_if_it_dies=False)
            return
        if self._pending == Change.FRESH:  # What is on screen answers some other question.
            self.reply, self.ranking = NO_REPLY, Ranking()
            self._sheet.show_results([], fresh=True)
        self._pending, self.problem = Change.NONE, error
        self.changed.emit()

    def _look_again(self, has_news: bool) -> None:
        self._sheet.reread(self._sheet.where)
        if not has_news and self._is_slow_to_list():
            return
        # Asking again at once could keep a slow listing from ever arriving.
        self._is_stale = self._has_listed and self.is_busy
        if not self._rounds and not self._is_stale:
            self._has_listed = True
            self._ask(Change.APPEND)

    def _note_loading(self, progress: Progress | None) -> None:
        self.loading, self.is_engine_loading = progress, progress is not None
        self.changed.emit()

    def _follow_library(self, before: Overview) -> None:
        now = self._holdings.now
        if _can_search(now) and (not self._is_warm or now.status.model != before.status.model):
            self._is_warm = self.is_engine_loading = True
            self._engine.run(
                Library.load_search,
                listener=lambda progress: self._engine.post(partial(self._note_loading, progress)),
                then=self._note_loading,
                # The first search then fails too, which is the time to say so.
                failed=lambda _: self._note_loading(None),
            )
        if not self._rounds:
            return
        old, new = before.status, now.status
        if not len(self._sheet):
            self.refresh()
        elif new.files < old.files or (new.offline, new.model) != (old.offline, old.model):
            self.reconsider()  # A held card's file may be among those that have gone.
        elif new.pictures > old.pictures:
            self.is_outdated = True
            if not self.reply.more and not self.is_busy:
                self._ask(Change.APPEND)
            self.changed.emit()


def _can_search(overview: Overview) -> bool:
    # Searching without the model would download it unasked.
    return overview.status.pictures > 0 and not overview.needs_model
