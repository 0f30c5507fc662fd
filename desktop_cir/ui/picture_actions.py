"""What can be done with the selected pictures, from any menu, key or button."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from desktop_cir.library.content import PictureKey
from desktop_cir.library.pictures import Picture
from desktop_cir.search.request import MAX_MARKS
from desktop_cir.ui import desktop
from desktop_cir.ui.curation_actions import CurationActions
from desktop_cir.ui.state import jobs
from desktop_cir.ui.state.images import PREVIEW_SIDES, as_image
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.actions import SEPARATOR, action

MAX_OPENED = 20


class PictureActions(QObject):
    preview_wanted = Signal()
    export_wanted = Signal()

    def __init__(self, library: OpenLibrary, owner: QWidget) -> None:
        super().__init__(owner)
        self._library, search, sheet = library, library.search, library.sheet

        def on_pictures(text: str, run: Callable[[list[Picture]], object], *keys: str) -> QAction:
            return action(self, text, lambda: sheet.with_selection(run), *keys)

        def on_keys(text: str, run: Callable[[list[PictureKey]], object], key: str) -> QAction:
            return on_pictures(text, lambda all_: run([p.key for p in all_[: MAX_MARKS + 1]]), key)

        self.preview = action(self, "Large preview", self.preview_wanted.emit, "Space")
        self.open = on_pictures("Open", self._open, "Return", "Enter")
        self.reveal = on_pictures(desktop.REVEAL, self._reveal, "Ctrl+R")
        self.like = on_keys("Like", search.toggle_like, "L")
        self.dislike = on_keys("Dislike", search.toggle_dislike, "D")
        self.found = action(self, "This is it", self._toggle_found, "F")
        self.as_reference = on_keys("Use as reference", search.show_pictures, "R")
        self.as_example = on_keys(
            "Add as an example", lambda keys: search.show_pictures(keys, "example"), "E"
        )
        self.afresh = on_keys(
            "New search from this", lambda keys: search.show_pictures(keys, "afresh"), "Shift+R"
        )
        self.stack = action(self, "Open or close the stack", self._toggle_stack, "S")
        self.copy = on_pictures("Copy", partial(desktop.copy, library), "Ctrl+C")
        self.copy_pixels = on_pictures("Copy as an image", self._copy_pixels, "Ctrl+Shift+C")
        self.export = action(self, "Export the selection…", self.export_wanted.emit)
        self.curation = CurationActions(library, owner)
        self.menu = [
            *(self.preview, self.open, self.reveal, SEPARATOR),
            *(self.like, self.dislike, self.found, SEPARATOR),
            *(self.as_reference, self.as_example, self.afresh, SEPARATOR),
            *(self.stack, self.copy, self.copy_pixels, self.export),
        ]
        self.all = [*filter(None, self.menu), *self.curation.all]
        for each in self.all:
            # Bare letters belong to the pictures only while those have the keyboard.
            each.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            each.setShortcutVisibleInContextMenu(True)
            each.setAutoRepeat(each in self.curation.moves)
        sheet.changed.connect(self._enable)
        self._enable()

    def context_menu(self) -> list[QAction | QMenu | None]:
        entries = [*self.menu[:4], *self.curation.in_context, SEPARATOR, *self.menu[4:]]
        return [each for each in entries if each is SEPARATOR or each.isEnabled()]

    def _enable(self) -> None:
        sheet = self._library.sheet
        lead = sheet.lead
        has_picture = lead is not None and sheet.picture_id(lead) is not None
        for each in filter(None, self.menu):
            if each is self.stack:
                each.setEnabled(lead is not None and int(sheet.ids[lead]) in sheet.stacks)
            elif each is self.found:  # A search is after one picture.
                is_result = has_picture and self._library.listing.is_search
                each.setEnabled(is_result and sheet.selection_size == 1)
            else:
                each.setEnabled(
                    lead is not None if each in (self.preview, self.export) else has_picture
                )

    def _toggle_found(self) -> None:
        toggle = self._library.labelling.toggle_found
        self._library.sheet.with_selection(lambda pictures: toggle(pictures[0].key))

    def _open(self, pictures: list[Picture]) -> None:
        if len(pictures) > MAX_OPENED:
            self._library.messages.say(f"Select at most {MAX_OPENED} pictures to open them.")
            return
        for path in dict.fromkeys(picture.path for picture in pictures):
            desktop.open_file(self._library, path)

    def _reveal(self, pictures: list[Picture]) -> None:
        desktop.reveal(self._library, pictures[0].path)

    def _toggle_stack(self) -> None:
        sheet = self._library.sheet
        if sheet.lead is not None and (picture := sheet.picture(sheet.lead)):
            self._library.listing.toggle_stack(picture.id)

    def _copy_pixels(self, pictures: list[Picture]) -> None:
        def copy(pixels: jobs.Pixels) -> None:
            QApplication.clipboard().setImage(as_image(pixels))
            self._library.messages.say("Copied an image of {} × {} pixels.".format(*pixels.size))

        self._library.originals.run(jobs.preview, pictures[0].key, PREVIEW_SIDES[-1], then=copy)
