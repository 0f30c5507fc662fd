"""The folders, collections and tags, the trainer's pages, and the saved and recent searches."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
    QMouseEvent,
)
from PySide6.QtWidgets import QAbstractItemView, QTreeWidget

from desktop_cir.library.groupings import Kind
from desktop_cir.ui import desktop, dialogs, naming, transfer
from desktop_cir.ui.panes.sidebar_entries import MORE, entries_of
from desktop_cir.ui.panes.sidebar_rows import Entry, Row, RowPainter, button_box, icon_box
from desktop_cir.ui.state.curator import KINDS, Chosen, Group
from desktop_cir.ui.state.messages import Offer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.state.saved import Saved
from desktop_cir.ui.state.view import Scope
from desktop_cir.ui.widgets.actions import SEPARATOR, pop_up
from desktop_cir.ui.widgets.keys import PICK_KEYS, REMOVE_KEYS


class Sidebar(QTreeWidget):
    export_wanted = Signal(str)  # with a collection's name

    def __init__(self, library: OpenLibrary) -> None:
        super().__init__()
        self._library = library
        self.entries: list[Entry] = []
        self.setAccessibleName("Folders, collections, tags, training and searches")
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self._painter = RowPainter(self, library.images)
        self.setItemDelegate(self._painter)
        self.setAcceptDrops(True)
        library.images.arrived.connect(self.viewport().update)
        for source in (
            *(library.holdings, library.folder_tree, library.search, library.saved),
            *(library.curator, library.place, library.labelling, library.training),
            *(library.versions, library.thesaurus),
        ):
            source.changed.connect(self._follow)
        self._follow()

    def new_group(self, kind: Kind, chosen: Chosen = ()) -> None:
        def named(name: str) -> None:
            if chosen:
                self._library.curator.add(Group(kind, name), chosen)
            else:
                self._library.curator.create(Group(kind, name))

        naming.ask_name(self, f"New {kind}", "", named)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        # A folder is for the window, which adds it to the library.
        event.setAccepted(bool(self._dragged(event)) and not transfer.folders_in(data))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._aim(event)

    def dragLeaveEvent(self, _: QDragLeaveEvent) -> None:
        self._show_target(None)

    def dropEvent(self, event: QDropEvent) -> None:
        entry = self._aim(event)
        self._show_target(None)
        if entry and entry.group:
            self._library.curator.add(entry.group, self._dragged(event))
        elif entry and entry.adds and entry.adds != "folder":
            self.new_group(entry.adds, self._dragged(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        row = self.itemAt(point)
        if not isinstance(row, Row) or event.button() != Qt.MouseButton.LeftButton:
            return
        entry, box = row.entry, self.visualItemRect(row)
        if entry.button and button_box(box).contains(point):
            if entry.button == MORE:
                self._show_menu(entry, button_box(box).bottomLeft())
            elif entry.adds and entry.adds != "folder":
                self.new_group(entry.adds)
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
        elif isinstance(row, Row) and row.entry.group:
            self._rename_group(row.entry.group)
        elif isinstance(row, Row) and row.entry.folder:
            self._library.folder_tree.set_open(row.entry.folder, not row.entry.is_open)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, key = self.currentItem(), event.key()
        entry = row.entry if isinstance(row, Row) else Entry("")
        if key in PICK_KEYS:
            self._activate(entry)
        elif entry.folder and key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._library.folder_tree.set_open(entry.folder, key == Qt.Key.Key_Right)
        elif entry.saved and key == Qt.Key.Key_F2:
            self._rename(entry.saved)
        elif entry.saved and key in REMOVE_KEYS:
            self._library.saved.delete(entry.saved)
        elif entry.group and key == Qt.Key.Key_F2:
            self._rename_group(entry.group)
        elif entry.group and key in REMOVE_KEYS:
            self._library.curator.delete(entry.group)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        row = self.itemAt(event.pos()) if by_mouse else self.currentItem()
        if isinstance(row, Row) and row.entry.button == MORE:
            self._show_menu(
                row.entry, event.pos() if by_mouse else self.visualItemRect(row).center()
            )

    def _dragged(self, event: QDropEvent) -> Chosen:
        if transfer.is_selection(event.mimeData()):
            return self._library.sheet.selection()
        return transfer.named_pictures(event.mimeData(), self._library.folder)

    def _aim(self, event: QDropEvent) -> Entry | None:
        row = self.itemAt(event.position().toPoint())
        is_target = isinstance(row, Row) and (row.entry.group or row.entry.adds in KINDS)
        transfer.accept_as_copy(event, bool(is_target))
        self._show_target(row.entry if isinstance(row, Row) and event.isAccepted() else None)
        return self._painter.drop_target

    def _show_target(self, entry: Entry | None) -> None:
        self._painter.drop_target = entry
        self.viewport().update()

    @property
    def _is_elsewhere(self) -> bool:
        return self._library.place.now != "pictures"

    def _activate(self, entry: Entry) -> None:
        search = self._library.search
        if entry.page:
            self._library.place.go(entry.page)
        elif entry.saved and entry.saved is self._library.saved.current and self._is_elsewhere:
            self._library.place.go_to_pictures()
        elif entry.saved:
            self._library.saved.resume(entry.saved)
        elif entry.group:
            search.browse(entry.group.scope)
        elif entry.is_active:  # Already the scope, so the wish is to see the folder itself.
            search.restart()
        elif entry.icon:
            self._library.place.go_to_pictures()
            search.set_scope(Scope.of_folder(entry.folder) if entry.folder else None)

    def _show_menu(self, entry: Entry, at: QPoint) -> None:
        offers = self._search_offers(entry.saved) if entry.saved else []
        offers += self._folder_offers(entry.folder, entry.depth == 0) if entry.folder else []
        offers += self._group_offers(entry.group) if entry.group else []
        pop_up(self, self.viewport().mapToGlobal(at), offers)

    def _group_offers(self, group: Group) -> list[Offer | None]:
        curator = self._library.curator
        of_collection = [
            Offer("More for this collection", partial(curator.find_more, group.name)),
            Offer("Export…", partial(self.export_wanted.emit, group.name)),
        ]
        return [
            *(of_collection if group.kind == "collection" else ()),
            Offer("Rename…", partial(self._rename_group, group)),
            SEPARATOR,
            Offer("Delete", partial(curator.delete, group)),
        ]

    def _rename_group(self, group: Group) -> None:
        rename = partial(self._library.curator.rename, group)
        naming.ask_name(self, f"Rename this {group.kind}", group.name, rename)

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
        naming.name_search(self, self._library.saved, saved)

    def _follow(self) -> None:
        entries = entries_of(self._library)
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
