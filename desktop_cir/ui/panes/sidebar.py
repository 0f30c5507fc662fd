"""The folders, and the saved and recent searches."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractItemView, QTreeWidget

from desktop_cir.search.marks import marks_after
from desktop_cir.ui import desktop, dialogs
from desktop_cir.ui.panes.sidebar_rows import Entry, Row, RowPainter, button_box, icon_box
from desktop_cir.ui.panes.thumb import REMOVE_KEYS, as_key
from desktop_cir.ui.state.holdings import folder_of, inside
from desktop_cir.ui.state.messages import Offer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.state.saved import Saved
from desktop_cir.ui.widgets.actions import SEPARATOR, pop_up
from desktop_cir.ui.widgets.text import short_path

MORE = "dots-three-bold"


class Sidebar(QTreeWidget):
    def __init__(self, library: OpenLibrary) -> None:
        super().__init__()
        self._library = library
        self.entries: list[Entry] = []
        self.setAccessibleName("Folders and searches")
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(RowPainter(self, library.images))
        library.images.arrived.connect(self.viewport().update)
        for source in (library.holdings, library.folder_tree, library.search, library.saved):
            source.changed.connect(self._follow)
        self._follow()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        row = self.itemAt(point)
        if not isinstance(row, Row) or event.button() != Qt.MouseButton.LeftButton:
            return
        entry, box = row.entry, self.visualItemRect(row)
        if entry.button and button_box(box).contains(point):
            if entry.button == MORE:
                self._show_menu(entry, button_box(box).bottomLeft())
            else:
                dialogs.add_folder(self, self._library)
        elif (
            entry.folder
            and entry.is_open is not None
            and point.x() < icon_box(entry, box).right() + 4
        ):
            self._library.folder_tree.set_open(entry.folder, not entry.is_open)
        elif entry.icon:
            self.setCurrentItem(row)
            self._activate(entry)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        row = self.itemAt(event.position().toPoint())
        if isinstance(row, Row) and row.entry.saved:
            self._rename(row.entry.saved)
        elif isinstance(row, Row) and row.entry.folder:
            self._library.folder_tree.set_open(row.entry.folder, not row.entry.is_open)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, key = self.currentItem(), event.key()
        entry = row.entry if isinstance(row, Row) else Entry("")
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._activate(entry)
        elif entry.folder and key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._library.folder_tree.set_open(entry.folder, key == Qt.Key.Key_Right)
        elif entry.saved and key == Qt.Key.Key_F2:
            self._rename(entry.saved)
        elif entry.saved and key in REMOVE_KEYS:
            self._library.saved.delete(entry.saved)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        row = self.itemAt(event.pos()) if by_mouse else self.currentItem()
        if isinstance(row, Row) and row.entry.button == MORE:
            self._show_menu(
                row.entry, event.pos() if by_mouse else self.visualItemRect(row).center()
            )

    def _activate(self, entry: Entry) -> None:
        if entry.saved:
            self._library.saved.resume(entry.saved)
        elif entry.is_active:  # Already the scope, so the wish is to see the folder itself.
            self._library.search.restart()
        elif entry.icon:
            self._library.search.set_scope((inside(entry.folder),) if entry.folder else ())

    def _show_menu(self, entry: Entry, at: QPoint) -> None:
        offers = self._search_offers(entry.saved) if entry.saved else []
        offers += self._folder_offers(entry.folder, entry.depth == 0) if entry.folder else []
        pop_up(self, self.viewport().mapToGlobal(at), offers)

    def _search_offers(self, saved: Saved) -> list[Offer | None]:
        searches = self._library.saved
        return [
            Offer(
                "Unpin" if saved.pinned else "Pin", partial(searches.pin, saved, not saved.pinned)
            ),
            Offer("Rename…", partial(self._rename, saved)),
            SEPARATOR,
            Offer("Delete", partial(searches.delete, saved)),
        ]

    def _folder_offers(self, folder: Path, is_root: bool) -> list[Offer | None]:
        library = self._library
        offers: list[Offer | None] = [
            Offer("Open the folder", partial(desktop.open_file, library, folder)),
            Offer("Ignore patterns…", partial(dialogs.edit_ignore_patterns, self, library)),
        ]
        if is_root:
            offers += [
                Offer("Relocate…", partial(dialogs.relocate_folder, self, library, folder)),
                SEPARATOR,
                Offer("Remove from the library", partial(library.remove_folder, folder)),
            ]
        return offers

    def _rename(self, saved: Saved) -> None:
        dialogs.name_search(self, saved.name, partial(self._library.saved.rename, saved))

    def _follow(self) -> None:
        entries = [*self._folder_entries(), *self._search_entries()]
        if entries == self.entries:
            return
        current, offset = self.currentItem(), self.verticalScrollBar().value()
        place = current.entry.identity if isinstance(current, Row) else None
        self.entries = entries
        self.clear()
        for row in map(Row, entries):
            self.addTopLevelItem(row)
            if row.entry.identity == place:
                self.setCurrentItem(row)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(offset)

    def _folder_entries(self) -> Iterator[Entry]:
        overview, scope = self._library.holdings.now, folder_of(self._library.search.where)
        count = f"{overview.status.pictures:,}" if overview.status.pictures else ""
        yield Entry("All pictures", "squares-four", count, is_active=scope is None)
        yield Entry("Folders", button="plus-bold", tip="Add a folder")
        if not overview.status.folders:
            yield Entry("Drop a folder here", is_hint=True)
        for folder, depth, is_open in self._library.folder_tree.branches():
            is_offline = folder in overview.offline_folders
            yield Entry(
                folder.name or str(folder),
                "cloud-slash" if is_offline else "folder-open" if is_open else "folder",
                "Offline" if is_offline else "",
                short_path(folder),
                is_active=folder == scope,
                depth=depth,
                is_open=is_open,
                button=MORE,
                folder=folder,
            )

    def _search_entries(self) -> Iterator[Entry]:
        searches, current = self._library.saved.all, self._library.saved.current
        groups = (
            (True, "Saved searches", "push-pin", "Pin a search to keep it"),
            (False, "Recent searches", "clock-counter-clockwise", "Your searches appear here"),
        )
        for pinned, heading, icon, hint in groups:
            yield Entry(heading)
            group = [saved for saved in searches if saved.pinned == pinned]
            if not group:
                yield Entry(hint, is_hint=True)
            for saved in sorted(group, key=lambda each: each.name.casefold()) if pinned else group:
                references = marks_after(saved.request.rounds).references
                yield Entry(
                    saved.name,
                    icon,
                    tip=saved.name,
                    is_active=saved is current,
                    picture=as_key(references[0].source) if references else None,
                    button=MORE,
                    saved=saved,
                )
