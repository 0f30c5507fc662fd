"""Opens the dialogs and the popover of `sheets/` for what the window shows."""

import time
from pathlib import Path

from PySide6.QtWidgets import QWidget

from desktop_cir.ui.choosing import choose_file, choose_new_file
from desktop_cir.ui.sheets.catalogue_dialog import CatalogueDialog
from desktop_cir.ui.sheets.duplicates_dialog import DuplicatesDialog
from desktop_cir.ui.sheets.export_dialog import ExportDialog
from desktop_cir.ui.sheets.filter_panel import FilterPanel
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.state.selection import Selection

BACKUPS = "Backups (*.zip);;All files (*)"


class Errands:
    def __init__(self, library: OpenLibrary, parent: QWidget) -> None:
        self._library, self._parent = library, parent
        self.filter_panel = FilterPanel(parent, library)
        self.filter_panel.changed.connect(library.search.set_filters)

    def show_filters(self, under: QWidget) -> None:
        self.filter_panel.pop_up(under, self._library.search.view.filters)

    def show_catalogues(self, table: Path | None = None) -> None:
        dialog = CatalogueDialog(self._parent, self._library, table)
        dialog.changed.connect(self._library.follow_catalogues)

    def show_duplicates(self) -> None:
        DuplicatesDialog(self._parent, self._library)

    def find_more(self) -> None:
        if name := self._library.search.view.collection:
            self._library.curator.find_more(name)

    def export(self) -> None:
        """Several selected cards, or else all. One is usually selected only to look at it."""
        sheet, view = self._library.sheet, self._library.search.view
        if sheet.selection_size > 1:
            self.export_selection()
        elif view.collection and sheet.entries and not view.filters and not view.sort:
            self.export_collection(view.collection)
        else:
            self._export(sheet.selection(whole=True))

    def export_selection(self) -> None:
        sheet, name = self._library.sheet, self._library.search.view.collection
        is_whole = sheet.selected.all() and not self._library.search.view.filters
        if name and is_whole and self._library.listing.can_arrange:
            self.export_collection(name)  # Which has the notes, and members with no picture.
        else:
            self._export(sheet.selection())

    def export_collection(self, name: str) -> None:
        ExportDialog(self._parent, self._library, collection=name)

    def back_up(self) -> None:
        name = f"{self._library.folder.name} {time.strftime('%Y-%m-%d %H.%M')}.zip"
        title = "Back up tags, collections, ratings, searches and labels"
        if file := choose_new_file(self._parent, title, name, BACKUPS):
            self._library.back_up(file)

    def restore(self) -> None:
        title = "Add what a backup holds. Nothing is replaced"
        if file := choose_file(self._parent, title, BACKUPS):
            self._library.restore(file)

    def _export(self, selection: Selection) -> None:
        scope = self._library.search.view.scope
        ExportDialog(
            self._parent,
            self._library,
            picture_ids=selection.picture_ids,
            where=selection.where,
            only_pictures=selection.only_pictures,
            title=scope.title if scope else "",
        )
