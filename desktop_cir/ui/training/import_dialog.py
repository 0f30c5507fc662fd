"""Imports a file of labels, and lists the rows that could not be used."""

from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QWidget

from desktop_cir.errors import CirError
from desktop_cir.labelling.labels import Imported
from desktop_cir.progress import Progress
from desktop_cir.ui.choosing import choose_folder
from desktop_cir.ui.sheets.base import SheetDialog
from desktop_cir.ui.sheets.row_painters import Lines
from desktop_cir.ui.sheets.rows import Row, RowList
from desktop_cir.ui.state import training_jobs
from desktop_cir.ui.state.advice import CHOOSE_ENCODING
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import column, panel
from desktop_cir.ui.widgets.placard import Placard, Wording
from desktop_cir.ui.widgets.text import Label, counted

TITLE = "Import labels"
CURE = "Correct these rows, or say where their pictures are. Importing again adds nothing twice."


class ImportDialog(SheetDialog):
    """`ImportDialog(parent, library, file)` opens at once, and starts importing."""

    def __init__(self, parent: QWidget, library: OpenLibrary, file: Path) -> None:
        super().__init__(parent, library, TITLE)
        self._file = file
        self.problems = RowList("Rows that were left out")
        Lines(self.problems, 46)
        self._outcome, self._placard, self._pages = (
            Label(look="heading"),
            Placard(),
            QStackedWidget(),
        )
        listed = panel(column(self.problems, margins=(6, 6, 2, 6)), "card")
        self._pages.addWidget(self._placard)
        self._pages.addWidget(panel(column(self._outcome, listed, Label(CURE, "small", wrap=True))))
        self._locate = Button("Locate the pictures…", self._choose_pictures, look="plain")
        self._close = Button("Close", self.reject, look="plain")
        # An import that is stopped keeps what it has stored.
        self.finished.connect(library.labelling.follow_edit)
        self.show_heading(TITLE, file.name)
        self.present(self._pages, [self._locate, self._close], 720, 440)
        self._import(None)

    def show_progress(self, progress: Progress | None) -> None:
        self._close.relabel("Stop" if progress else "Close")
        if progress:
            wording = Wording(
                "file-arrow-down", "Importing", progress.describe(), progress=progress
            )
            self._placard.show_wording(wording)

    def _import(self, pictures: Path | None) -> None:
        self._pages.setCurrentIndex(0)
        self._locate.hide()
        job = training_jobs.import_labels
        self.errand.run(
            "Reading", job, self._file, pictures, then=self._report, failed=self._explain
        )

    def _choose_pictures(self) -> None:
        if folder := choose_folder(self, "Choose the folder that holds the pictures"):
            self._import(folder)

    def _report(self, imported: Imported) -> None:
        self.library.labelling.follow_edit()
        added = f"Added {counted(imported.added, 'label')}"
        known = f"The library had {imported.known:,} already." if imported.known else ""
        if not imported.problems:
            self._placard.show_wording(
                Wording("check-circle", added, known or "Every row was good.")
            )
            return
        left_out = counted(len(imported.problems), "row")
        self._outcome.setText(f"{added}, and left out {left_out}. {known}")
        self.problems.show_rows(
            [
                Row(str(at), f"Line {line:,}", reason, icon="warning-circle", tip=reason)
                for at, (line, reason) in enumerate(imported.problems)
            ]
        )
        self._pages.setCurrentIndex(1)
        self._locate.show()
        self.problems.setFocus()

    def _explain(self, error: CirError) -> None:
        problem = str(error).replace(CHOOSE_ENCODING, "")  # Only catalogues have that choice.
        self._placard.show_wording(Wording("warning-circle", "Could not import", problem))
        self._locate.show()
