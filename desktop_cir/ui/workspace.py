"""The panes of one open library, and what passes between them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QByteArray, QMimeData, Qt
from PySide6.QtGui import QAction, QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from desktop_cir.errors import CirError
from desktop_cir.ui import transfer
from desktop_cir.ui.choosing import choose_pictures
from desktop_cir.ui.errands import Errands
from desktop_cir.ui.pages import Pages
from desktop_cir.ui.panes import drop_zones
from desktop_cir.ui.panes.centre import Centre
from desktop_cir.ui.panes.grid_arranging import GridArranging
from desktop_cir.ui.panes.grid_pointer import GridPointer
from desktop_cir.ui.panes.header import SearchActions
from desktop_cir.ui.panes.inspector import Inspector
from desktop_cir.ui.panes.lightbox import Lightbox
from desktop_cir.ui.panes.sidebar import Sidebar
from desktop_cir.ui.panes.status_bar import StatusBar
from desktop_cir.ui.panes.view_tools import ViewActions
from desktop_cir.ui.picture_actions import PictureActions
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.state.preferences import Preferences
from desktop_cir.ui.state.search import Use
from desktop_cir.ui.widgets.actions import action, switch
from desktop_cir.ui.widgets.layouts import column, panel
from desktop_cir.ui.widgets.notice import Toast

PANE_WIDTHS = [216, 780, 284]
CARD_SIZE = 152


class Workspace(QWidget):
    def __init__(
        self, library: OpenLibrary, preferences: Preferences, try_sample: Callable[[], object]
    ) -> None:
        super().__init__()
        self.library, self._preferences = library, preferences
        self.errands = Errands(library, self)
        self.picture_actions = PictureActions(library, self)
        self.search_actions = SearchActions(
            action(self, "New search", self._new_search, "Ctrl+N"),
            action(self, "Undo", library.undo.undo, "Ctrl+Z"),
            action(self, "Redo", library.undo.redo, "Ctrl+Shift+Z", "Ctrl+Y"),
            action(self, "Search with a picture…", self._choose_pictures, "Ctrl+O"),
            ViewActions(
                action(self, "Filters…", self._show_filters, "Ctrl+Shift+F"),
                action(self, "More for this collection", self.errands.find_more, "Ctrl+Shift+M"),
                action(self, "Export…", self.errands.export, "Ctrl+E"),
            ),
        )
        self.show_sidebar = self._remembered_switch("sidebar", "Sidebar", True, "Ctrl+B")
        self.show_inspector = self._remembered_switch("inspector", "Preview pane", True, "Ctrl+I")
        self.show_names = self._remembered_switch("names", "File names", False, "Ctrl+T")

        self.sidebar = Sidebar(library)
        self._sidebar_pane = panel(column(self.sidebar, margins=(8, 12, 8, 0)), "sidebar")
        self._sidebar_pane.setMinimumWidth(170)
        self.centre = Centre(library, self.search_actions, try_sample)
        self.field, self.grid = self.centre.header.field, self.centre.grid
        self.inspector = Inspector(library, self.picture_actions)
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        self.pages = Pages(library, self.centre)
        for pane in (self._sidebar_pane, self.pages, self.inspector):
            self._splitter.addWidget(pane)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizes(PANE_WIDTHS)
        self._splitter.restoreState(preferences.get("panes", QByteArray()))
        self.status = StatusBar(library, self.show_sidebar, self.show_inspector)
        self.setLayout(column(self._splitter, self.status, gap=0))
        self.lightbox = Lightbox(library, self.picture_actions, self)
        self.drop_zones, self.toast = drop_zones.DropZones(self.centre), Toast(self)
        self.setAcceptDrops(True)
        self._has_pictures = False
        self._connect()
        self._show_panes()
        self._enable_actions()

    def _connect(self) -> None:
        library, grid, size = self.library, self.grid, self.status.card_size
        grid.addActions(self.picture_actions.all)
        GridArranging(grid, library)
        self.picture_actions.curation.columns = lambda: grid.geometry_now.columns
        self.picture_actions.export_wanted.connect(self.errands.export_selection)
        self.sidebar.export_wanted.connect(self.errands.export_collection)
        pointer = GridPointer(grid, library, self.picture_actions)
        pointer.zoomed.connect(lambda turn: size.setValue(size.value() + round(turn / 8)))
        size.valueChanged.connect(grid.set_card_size)
        size.setValue(self._preferences.get("card_size", CARD_SIZE))
        grid.set_card_size(size.value())
        self.field.left_downwards.connect(partial(grid.setFocus, Qt.FocusReason.TabFocusReason))
        self.centre.header.reference_wanted.connect(self.show_reference)
        self.centre.header.picture_added.connect(self.focus_field)  # Words usually come next.
        self.inspector.reference.picker.picked.connect(self.focus_field)
        grid.left.connect(self._type_in_field)
        self.picture_actions.preview_wanted.connect(self.lightbox.toggle)
        self.lightbox.closed.connect(self._return_to_grid)
        library.messages.posted.connect(self.toast.show_message)
        library.undo.changed.connect(self._enable_actions)
        library.listing.changed.connect(self._enable_actions)
        library.holdings.changed.connect(self._follow_library)
        library.place.changed.connect(self._follow_place)

    def remember_layout(self) -> None:
        self._preferences.set("card_size", self.status.card_size.value())
        self._preferences.set("panes", self._splitter.saveState())

    def show_pictures(self) -> None:
        self.lightbox.dismiss()
        self.library.place.go_to_pictures()

    def focus_field(self) -> None:
        self.show_pictures()
        self.field.setFocus()

    def choose_sort(self) -> None:
        self.show_pictures()
        self.centre.header.tools.choose_sort()

    def show_reference(self) -> None:
        self.show_pictures()
        self.library.sheet.select_all(False)
        if not self.show_inspector.isChecked():
            self.show_inspector.trigger()
        self.inspector.reference.picker.setFocus()

    def paste(self) -> None:
        self._receive(QApplication.clipboard().mimeData() or QMimeData(), "reference")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data, search = event.mimeData(), self.library.search
        if not transfer.offers_pictures(data):
            return
        if self.library.place.now != "pictures":  # Its files may be on their way to that page.
            return
        self.lightbox.dismiss()
        if transfer.folders_in(data):
            zones = [drop_zones.FOLDER]
        elif transfer.table_in(data):
            zones = [drop_zones.TABLE]
        elif search.marks.references:
            zones = [drop_zones.REFERENCE, drop_zones.EXAMPLE, drop_zones.AFRESH]
        else:
            zones = (
                [drop_zones.REFERENCE, drop_zones.AFRESH]
                if search.has_query
                else [drop_zones.FIRST]
            )
        # A card that is let go over the grid was only nudged, and must not change the search.
        self.drop_zones.offer(zones, anywhere=event.source() is None)
        self._aim(event)
        event.accept()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._aim(event)

    def dragLeaveEvent(self, _: QDragLeaveEvent) -> None:
        self.drop_zones.hide()

    def dropEvent(self, event: QDropEvent) -> None:
        self._aim(event)
        self.drop_zones.hide()
        if zone := self.drop_zones.chosen:
            self._receive(event.mimeData(), zone.use)
            self.activateWindow()

    def _aim(self, event: QDropEvent) -> None:
        self.drop_zones.point_at(self.centre.mapFrom(self, event.position().toPoint()))
        transfer.accept_as_copy(event, self.drop_zones.chosen is not None)

    def _receive(self, data: QMimeData, use: Use) -> None:
        if table := transfer.table_in(data):
            self.errands.show_catalogues(table)
            return
        try:
            arrival = transfer.unpack(data, self.library.folder)
        except CirError as error:
            self.library.messages.warn(error)
            return
        if arrival.folders:
            self.library.add_folders(arrival.folders)
        elif not self.library.holdings.now.status.folders:
            self.library.messages.say(
                "Add a folder of pictures first, so there is something to search."
            )
        else:
            self.library.search.show_pictures(arrival.pictures, use)
            self.focus_field()

    def _show_filters(self) -> None:
        self.show_pictures()
        self.errands.show_filters(self.centre.header.tools.filters)

    def _choose_pictures(self) -> None:
        if paths := choose_pictures(self):
            self.library.search.show_pictures(paths)

    def _new_search(self) -> None:
        self.library.search.restart()
        self.field.clear()
        self.focus_field()

    def _type_in_field(self, text: str) -> None:
        self.field.setFocus()
        self.field.insert(text)

    def _return_to_grid(self) -> None:
        self.grid.setFocus()
        if self.library.sheet.lead is not None:
            self.grid.scroll_to(self.library.sheet.current)

    def _remembered_switch(self, name: str, text: str, default: bool, keys: str) -> QAction:
        def toggled(is_on: bool) -> None:
            self._preferences.set(name, is_on)
            self._show_panes()

        return switch(self, text, self._preferences.get(name, default), toggled, keys)

    def _follow_library(self) -> None:
        had_pictures, self._has_pictures = (
            self._has_pictures,
            self.library.holdings.now.status.pictures > 0,
        )
        self._show_panes()
        if self._has_pictures and not had_pictures:
            self.field.setFocus()

    def _follow_place(self) -> None:
        self._show_panes()
        self._enable_actions()
        if self.library.place.now != "pictures":
            self.library.sheet.select_all(False)  # Or the menus would act on unseen pictures.
        elif not self.sidebar.hasFocus():
            self.field.setFocus()

    def _show_panes(self) -> None:
        """A first run shows only the welcome."""
        has_folders = bool(self.library.holdings.now.status.folders)
        self._sidebar_pane.setVisible(self.show_sidebar.isChecked() and has_folders)
        has_grid = self._has_pictures and self.library.place.now == "pictures"
        self.inspector.setVisible(self.show_inspector.isChecked() and has_grid)
        self.status.setVisible(has_folders)
        self.grid.set_captions(self.show_names.isChecked())

    def _enable_actions(self) -> None:
        library, actions = self.library, self.search_actions
        for each, verb, steps in (
            (actions.undo, "Undo", library.undo.done),
            (actions.redo, "Redo", library.undo.undone),
        ):
            each.setEnabled(bool(steps))
            each.setIconText(verb)  # for the list of keys
            each.setText(f"{verb} {steps[-1].name}" if steps else verb)
        actions.view.filters.setEnabled(library.holdings.now.status.pictures > 0)
        actions.view.more.setEnabled(library.search.view.collection is not None)
        actions.view.export.setEnabled(len(library.sheet) > 0 and library.place.now == "pictures")
