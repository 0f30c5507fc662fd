"""Every label, to review, correct, delete, import and export."""

from functools import partial

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QHideEvent, QShowEvent

from desktop_cir.progress import Progress
from desktop_cir.ui import transfer
from desktop_cir.ui.sheets.controls import text_field
from desktop_cir.ui.state.messages import Offer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.training import files
from desktop_cir.ui.training.import_dialog import ImportDialog
from desktop_cir.ui.training.label_detail import LabelDetail
from desktop_cir.ui.training.label_list import LabelList
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import panel, row
from desktop_cir.ui.widgets.page import MARGIN, Page
from desktop_cir.ui.widgets.placard import Wording
from desktop_cir.ui.widgets.text import counted

ABOUT = "A label is a search, and the picture that it was after."
HOW = (
    "When a search finds what you had in mind, choose “This is it” on that picture, or press F. "
    "Describing pairs is quicker still."
)


class LabelsPage(Page):
    def __init__(self, library: OpenLibrary) -> None:
        super().__init__("Labels", ABOUT)
        self._library, self._labelling = library, library.labelling
        self.list, self.detail = LabelList(library.images), LabelDetail(library)
        self.find_words = text_field("Find labels by their words", placeholder="Find by words")
        self.find_words.setFixedSize(190, 30)
        self.find_words.textChanged.connect(self._follow)
        self.find_words.returnPressed.connect(self.list.setFocus)
        import_file = partial(files.import_labels, self, library)
        export = Button("Export…", partial(files.export_labels, self, library), look="plain")
        body = panel(row(self.list, self.detail, gap=10, margins=(MARGIN - 6, 0, MARGIN, 16)))
        self._tools = (self.find_words, Button("Import…", import_file, look="plain"), export)
        self.lay_out(body, *self._tools)
        self.setAcceptDrops(True)
        describe = Offer("Describe pairs", partial(library.place.go, "pairs"))
        self._offers = describe, Offer("Import a file…", import_file)
        self._clear = Offer("Show all labels", self.find_words.clear)
        self.list.moved.connect(lambda: self.detail.show_labels(self.list.chosen))
        self.list.edit_wanted.connect(self.detail.edit)
        self.list.delete_wanted.connect(self._delete)
        self.detail.delete.clicked.connect(self._delete)
        self.detail.left.connect(self.list.setFocus)
        self._labelling.changed.connect(self._follow)

    def showEvent(self, _: QShowEvent) -> None:
        self._labelling.set_listing(True)
        self.setFocus()
        self._follow()

    def hideEvent(self, _: QHideEvent) -> None:
        self._labelling.set_listing(False)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        file = transfer.file_in(event.mimeData(), files.LABEL_SUFFIXES)
        transfer.accept_as_copy(event, file is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        transfer.accept_as_copy(event)
        if file := transfer.file_in(event.mimeData(), files.LABEL_SUFFIXES):
            ImportDialog(self, self._library, file)

    def _delete(self) -> None:
        if chosen := self.list.chosen:
            self._labelling.delete([label.id for label in chosen])

    def _follow(self) -> None:
        if not self.isVisible():
            return
        labels, count = self._labelling.all, self._labelling.count
        for tool in self._tools:
            tool.setVisible(count > 0)
        if not count:
            self.subtitle.setText(ABOUT)
            self.explain(Wording("check-circle", "No labels yet", HOW, self._offers))
            return
        if labels is None:
            self.explain(Wording("list-bullets", "Reading", progress=Progress("prepare", "")))
            return
        if wanted := self.find_words.text().strip().casefold():
            labels = [label for label in labels if wanted in label.text.casefold()]
        total = counted(count, "label")
        self.subtitle.setText(f"{len(labels):,} of {total}" if wanted else f"{total}, newest first")
        self.list.show_labels(labels)
        nothing = Wording("magnifying-glass", "No label has those words", "", (self._clear,))
        self.explain(None if labels else nothing)
        if self.hasFocus():
            self.list.setFocus()
