"""The library's catalogues: list them, preview a table, import it, and read the report."""

from functools import partial
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from desktop_cir.catalog.reports import Preview, Report
from desktop_cir.errors import CirError
from desktop_cir.library.catalogues import Catalogue
from desktop_cir.ui.choosing import choose_file
from desktop_cir.ui.sheets import catalogue_words as words
from desktop_cir.ui.sheets import jobs
from desktop_cir.ui.sheets.base import SheetDialog
from desktop_cir.ui.sheets.catalogue_findings import Findings
from desktop_cir.ui.sheets.catalogue_form import CatalogueForm
from desktop_cir.ui.sheets.row_painters import Lines
from desktop_cir.ui.sheets.rows import RowList
from desktop_cir.ui.state.messages import Message, Offer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import column, panel, row
from desktop_cir.ui.widgets.placard import Placard, Wording

Step = Literal["list", "removing", "preview", "importing", "report"]
TITLE = "Catalogues"
TABLES = "Tables (*.csv *.tsv *.txt *.xlsx *.jsonl);;All files (*)"
WAYS_OUT = {"removing": "Stop", "preview": "Cancel", "importing": "Stop"}
PAUSE_MS = 300  # after an edit, before the table is read again


class CatalogueDialog(SheetDialog):
    """`CatalogueDialog(parent, library)` opens at once on the list of catalogues.

    With `file`, such as a dropped table, it opens on that table's preview. `changed` is emitted
    whenever a catalogue may have been imported or removed.
    """

    changed = Signal()

    def __init__(self, parent: QWidget, library: OpenLibrary, file: Path | None = None) -> None:
        super().__init__(parent, library, TITLE)
        self.step: Step = "list"
        self._preview: Preview | None = None
        self.catalogues, self._placard = RowList("Catalogues"), Placard()
        Lines(self.catalogues, 54)
        self._listing = panel(column(self.catalogues, margins=(6, 6, 6, 6)), "card")
        self.form, self.findings = CatalogueForm(), Findings()
        self._table = panel(row(self.form, self.findings, gap=14))
        self._pages = QStackedWidget()
        for page in (self._listing, self._placard, self._table):
            self._pages.addWidget(page)
        self._remove = Button("Remove…", self._ask_to_remove, look="plain")
        self._back = Button("All catalogues", self._show_list, look="plain")
        self._close = Button("Close", self.reject, look="plain")
        self._choose = Button("Import a table…", self._choose_file, look="primary")
        self._import = Button("Import", self._start_import, look="primary")
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._read_table)
        self.finished.connect(self._pause.stop)
        self.form.edited.connect(self._await_edits)
        buttons = [self._remove, self._back, self._close, self._choose, self._import]
        self.present(self._pages, buttons, 940, 640)
        if file:
            self.preview(file)
        else:
            self._show_list()

    def preview(self, file: Path) -> None:
        self.form.start(file)
        self.findings.show_report(None)
        self.show_heading(f"Import “{file.name}”")
        self._go("preview", self._table)
        self.form.name.setFocus()
        self._read_table()

    def reject(self) -> None:
        """During an import or a removal, this stops it and leaves the dialog open."""
        if self.step == "removing":
            self._after_removing()
            return
        if self.step != "importing":
            super().reject()
            return
        self.errand.stop()
        self._go("preview", self._table)
        self.tell(Message("The import was stopped. A table is imported whole or not at all."))
        self.changed.emit()  # It may have been saved in the last instant.

    def _go(self, step: Step, page: QWidget) -> None:
        self.step = step
        self._pause.stop()
        self._pages.setCurrentWidget(page)
        self.form.setVisible(step != "report")
        self.form.setEnabled(step == "preview")
        for button in (self._remove, self._choose):
            button.setVisible(page is self._listing)
            button.setEnabled(step == "list")
        self._back.setVisible(step in ("preview", "report"))
        self._close.relabel(WAYS_OUT.get(step, "Close"))
        self._import.setVisible(step in ("preview", "importing"))
        self._import.setEnabled(step == "preview" and self._preview is not None)
        {"list": self._choose, "preview": self._import}.get(step, self._close).setDefault(True)
        self.tell(None)

    # The list

    def _show_list(self) -> None:
        self.show_heading(TITLE, "Tables of products, attached to the library's pictures.")
        self._go("list", self._listing if self.catalogues.rows else self._placard)
        self._close.setFocus()
        self.errand.run("Reading", jobs.catalogues, then=self._take_catalogues)

    def _take_catalogues(self, catalogues: list[Catalogue]) -> None:
        self.catalogues.show_rows([words.catalogue_row(each) for each in catalogues])
        choose = Offer("Import a table…", self._choose_file)
        self._placard.show_wording(
            Wording(
                "storefront", "Attach your products", words.INVITATION, (choose,), words.FORMATS
            )
        )
        self._go("list", self._listing if catalogues else self._placard)
        (self.catalogues if catalogues else self._placard.findChildren(Button)[0]).setFocus()

    def _choose_file(self) -> None:
        if file := choose_file(self, "Choose a table of products", TABLES):
            self.preview(file)

    def _ask_to_remove(self) -> None:
        if not (current := self.catalogues.current):
            return
        self.warn(
            f"Remove “{current.text}”? Its pictures, its table and your collections stay.",
            Offer("Keep it", partial(self.tell, None)),
            Offer("Remove it", partial(self._remove_catalogue, current.key)),
        )
        self.focus_offer()

    def _remove_catalogue(self, name: str) -> None:
        def fail(error: CirError) -> None:
            self._go("list", self._listing)
            self.warn(error)

        self._go("removing", self._listing)
        self.errand.run(
            "Removing", jobs.remove_catalogue, name, then=self._after_removing, failed=fail
        )

    def _after_removing(self, _: None = None) -> None:
        self._show_list()
        self.changed.emit()

    # A table

    def _await_edits(self) -> None:
        if self.errand.is_busy:
            self.errand.stop()
        self._import.setEnabled(False)
        self._pause.start()

    def _read_table(self) -> None:
        self._preview = None
        self._import.setEnabled(False)
        self.errand.run(
            "Reading the table",
            jobs.preview_table,
            self.form.choices,
            then=self._show_preview,
            failed=self._refuse,
        )

    def _show_preview(self, preview: Preview) -> None:
        self._preview = preview if preview.products else None
        self.show_heading(
            f"Import “{self.form.choices.file.name}”",
            words.summary(preview, self.form.choices.file),
        )
        self.form.show_preview(preview)
        self.findings.show_report(preview, preview)
        self._import.relabel("Update" if preview.is_update else "Import")
        self._go("preview", self._table)
        if doubt := words.doubt(preview):
            self.warn(doubt)

    def _refuse(self, error: CirError) -> None:
        self._go("preview", self._table)
        if not self._preview:
            self.findings.show_report(None)
        self.warn(str(error), Offer("Choose another…", self._choose_file))

    def _start_import(self) -> None:
        self._close.setFocus()
        self._go("importing", self._table)
        self.errand.run(
            "Importing",
            jobs.import_table,
            self.form.choices,
            then=self._show_report,
            failed=self._refuse,
        )

    def _show_report(self, report: Report) -> None:
        verb = "Updated" if report.is_update else "Imported"
        self.show_heading(
            f"{verb} “{report.catalogue}”", words.summary(report, self.form.choices.file)
        )
        has_problems = report.unmatched or report.ambiguous or report.notes
        self.findings.show_report(report, None if has_problems else self._preview)
        self._go("report", self._table)
        self.changed.emit()
