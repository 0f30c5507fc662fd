"""The side pane: the selected picture, or else the reference."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from desktop_cir.search.request import Round
from desktop_cir.ui.panes import details
from desktop_cir.ui.panes.region_picker import RegionPicker
from desktop_cir.ui.panes.selection_page import SelectionPage
from desktop_cir.ui.panes.thumb import as_key
from desktop_cir.ui.picture_actions import PictureActions
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import STRETCH, column, refill, row
from desktop_cir.ui.widgets.placard import Placard, Wording
from desktop_cir.ui.widgets.text import Label

NOTHING_SELECTED = Wording(
    "image",
    "Nothing selected",
    "Select a picture to see its details. Space enlarges it, and R searches with it.",
)


class ReferencePage(details.Page):
    def __init__(self, library: OpenLibrary) -> None:
        super().__init__()
        self._library = library
        self._shown: object = None
        self.picker = RegionPicker(library.images)
        self.picker.picked.connect(lambda crop: library.search.add(Round(crop=crop)))
        self._hint = Label(look="small", wrap=True)
        self.whole = Button("Use all of it", self.picker.pick_whole, look="link", height=24)
        self._sections = column()
        title = Label("Reference", "heading")
        title.setMinimumHeight(24)
        words = column(row(title, STRETCH, self.whole), self._hint, gap=0)
        self.lay_out(self.picker, 2, words, self._sections)

    def show_reference(self) -> None:
        library, picker = self._library, self.picker
        shown, reply = library.search.marks.references[0], library.listing.reply
        key = as_key(shown.source)
        # A crop is in the original's pixels, and only the preview knows how many there are.
        preview = library.images.preview(key, picker.side) if self.isVisible() else None
        picker.knows_size = preview is not None
        picker.show_picture(key, preview.original_size if preview else picker.original_size)
        picker.show_crop(shown.crop if preview else None)
        self.whole.setVisible(not picker.is_whole)
        hint = "Draw a box on it to search for that part."
        hint = hint if picker.is_whole else "Searching for the part in the box."
        self._hint.setText(str(library.images.problem(key, picker.side) or hint))
        found, larger = reply.reference, reply.larger_copies
        if (found, larger) != self._shown:
            self._shown = found, larger
            files = details.file_rows(library, [found, *found.copies] if found else [])
            sections = (
                details.section("In the library", files, gap=4),
                details.section("Larger copies", details.file_rows(library, larger), gap=4),
            )
            refill(self._sections, (widget for each in sections for widget in each))


class Inspector(QStackedWidget):
    def __init__(self, library: OpenLibrary, actions: PictureActions) -> None:
        super().__init__()
        self._library = library
        self._empty = Placard(small=True)
        self._empty.show_wording(NOTHING_SELECTED)
        self.selection, self.reference = SelectionPage(library, actions), ReferencePage(library)
        for page in (self._empty, self.selection, self.reference):
            self.addWidget(page)
        self.setObjectName("inspector")
        self.setAccessibleName("Preview")
        self.setMinimumWidth(272)  # The row of buttons under a result, and a scroll bar.
        for source in (library.sheet, library.search, library.listing, library.labelling):
            source.changed.connect(self._follow)
        library.tag_suggestions.changed.connect(self._follow)
        library.images.arrived.connect(self._follow)
        library.extras.arrived.connect(self._follow)

    def showEvent(self, _: object) -> None:
        self._follow()

    def _follow(self) -> None:
        lead = self._library.sheet.lead
        page: QWidget = self._empty
        if lead is not None:
            page = self.selection
        elif self._library.search.marks.references:
            page = self.reference
        self.setCurrentWidget(page)
        if lead is not None:
            self.selection.show_card(lead)
        elif page is self.reference:
            self.reference.show_reference()
