"""Rating, tagging, collecting and arranging the selected cards, from any menu, key or button."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from desktop_cir.library.groupings import Kind
from desktop_cir.library.ratings import MAX_STARS
from desktop_cir.ui import naming
from desktop_cir.ui.state.curator import Group
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.actions import SEPARATOR, action, fill_menu
from desktop_cir.ui.widgets.text import counted, menu_text

NAME_IN_MENU = 32


class CurationActions(QObject):
    def __init__(self, library: OpenLibrary, owner: QWidget) -> None:
        super().__init__(owner)
        self._library, self._owner = library, owner
        self._sheet, self._curator = library.sheet, library.curator
        self.columns: Callable[[], int] = lambda: 1  # of the grid, which is made later
        self.ratings = [
            action(self, counted(n, "star") if n else "No stars", partial(self.rate, n), str(n))
            for n in range(MAX_STARS + 1)
        ]
        self.tag = action(self, "Tag…", partial(self._pick, "tag", "Tag"), "T")
        self.collect = action(
            self,
            "Add to a collection…",
            partial(self._pick, "collection", "Add to a collection"),
            "C",
        )
        self.collect_again = action(self, "", self._collect_again, "B")
        self.collect_again.setIconText("Add to the last collection")
        self.note = action(self, "Note…", self._write_note, "N")
        self.remove = action(self, "Remove from here", self._remove, "Del", "Backspace")
        self.moves = [
            action(self, "Earlier", lambda: self._nudge(-1), "Alt+Left"),
            action(self, "Later", lambda: self._nudge(1), "Alt+Right"),
            action(self, "Up a row", lambda: self._nudge(-self.columns()), "Alt+Up"),
            action(self, "Down a row", lambda: self._nudge(self.columns()), "Alt+Down"),
            action(self, "To the start", lambda: self._nudge(-len(self._sheet)), "Alt+Home"),
            action(self, "To the end", lambda: self._nudge(len(self._sheet)), "Alt+End"),
        ]
        self._rating_menu = fill_menu(QMenu("Rating", owner), self.ratings)
        self._move_menu = fill_menu(QMenu("Move", owner), self.moves)
        self.anywhere: list[QAction | QMenu | None] = [
            *(self._rating_menu, self.tag, self.collect, self.collect_again)
        ]
        self.menu = [*self.anywhere, SEPARATOR, self.note, self._move_menu, self.remove]
        self.all = [
            *(*self.ratings, self.tag, self.collect, self.collect_again),
            *(self.note, self.remove, *self.moves),
        ]
        for source in (self._sheet, self._curator, library.search):
            source.changed.connect(self._enable)
        self._enable()

    @property
    def in_context(self) -> list[QAction | QMenu | None]:
        """Without what only a collection or a tag offers, unless one is shown."""
        return self.menu if self._shown_group else self.anywhere

    def rate(self, stars: int) -> None:
        self._curator.rate(self._sheet.selection(), stars)

    @property
    def _shown_group(self) -> Group | None:
        scope = self._library.search.view.scope
        return Group(scope.kind, scope.name) if scope and scope.kind != "folder" else None

    def _enable(self) -> None:
        is_any, target = self._sheet.lead is not None, self._curator.target
        can_move = is_any and self._library.listing.can_arrange
        for each in (*self.ratings, self.tag, self.collect, self.collect_again):
            each.setEnabled(is_any)
        for each in self.moves:
            each.setEnabled(can_move)
        self._rating_menu.setEnabled(is_any)
        self._move_menu.setEnabled(can_move)
        self.note.setEnabled(is_any and bool(self._sheet.entries))
        self.remove.setEnabled(is_any and self._shown_group is not None)
        last = f"“{target[:NAME_IN_MENU]}”" if target else "the last collection"
        self.collect_again.setText(menu_text(f"Add to {last}"))

    def _pick(self, kind: Kind, title: str) -> None:
        selection = self._sheet.selection()
        names = [each.name for each in self._curator.all[kind]]
        if kind == "collection":
            names.sort(key=lambda name: name != self._curator.target)
        naming.pick_name(
            self._owner,
            title,
            kind,
            names,
            lambda name: self._curator.add(Group(kind, name), selection),
        )

    def _collect_again(self) -> None:
        if target := self._curator.target:
            self._curator.add(Group("collection", target), self._sheet.selection())
        else:
            self.collect.trigger()

    def _write_note(self) -> None:
        name, lead = self._library.search.view.collection, self._sheet.lead
        if name and lead is not None and (entry := self._sheet.entry(lead)):
            write = partial(self._curator.set_note, name, self._sheet.selection().members)
            naming.ask_note(self._owner, "Note", entry.note, write)

    def _remove(self) -> None:
        if group := self._shown_group:
            self._curator.remove(group, self._sheet.selection())

    def _nudge(self, by: int) -> None:
        if name := self._library.search.view.collection:
            shown = {entry.member for entry in self._sheet.entries.values()}
            self._curator.nudge(name, self._sheet.selection().members, shown, by)
