"""The trained versions with their reports, and one step to switch, export or delete."""

import time
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent

import trainer
from desktop_cir.library.versions import UNTRAINED, Version
from desktop_cir.ui.sheets.row_painters import Lines
from desktop_cir.ui.sheets.rows import Row, RowList
from desktop_cir.ui.state.messages import Offer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.state.versions import name_of
from desktop_cir.ui.training import files, wording
from desktop_cir.ui.training.report_view import ReportView
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.dialog import Dialog
from desktop_cir.ui.widgets.layouts import STRETCH, column, panel, row
from desktop_cir.ui.widgets.page import MARGIN, Page, scrolling
from desktop_cir.ui.widgets.placard import ProgressBar, Wording
from desktop_cir.ui.widgets.text import Label, Line

ABOUT = "Every run that made search better is kept, so you can always go back."
TRAINING = "Versions can be changed again when training has ended."
WAITING = (
    "The pictures are being indexed for the next version. Until then, searches stay as they were."
)
UNTRAINED_ABOUT = "The model as it came, with nothing learned from your labels."


class VersionsPage(Page):
    def __init__(self, library: OpenLibrary) -> None:
        super().__init__("Versions", ABOUT)
        self._library, self._versions = library, library.versions
        self._active: int | None = None
        self.list = RowList("Versions")
        Lines(self.list, 52)
        self.list.setFixedWidth(208)
        self._name, self._about = Label(look="sheet"), Label(look="muted", wrap=True)
        self._use = Button("Use this version", self._use_chosen, look="primary")
        self._export = Button("Export…", self._export_chosen, look="plain")
        self._delete = Button("Delete…", self._ask_to_delete, look="plain")
        self.report = ReportView(library.images, with_verdict=False)
        title = row(self._name, STRETCH, self._delete, self._export, self._use)
        self._name.setMinimumHeight(30)
        words = column(title, self._about, gap=4)
        detail = scrolling(
            column(words, self.report, STRETCH, gap=14, margins=(0, 0, MARGIN - 12, 20))
        )
        detail.setAccessibleName("Report")
        self._bar = ProgressBar(110)
        self._doing = Line(look="small", elide=Qt.TextElideMode.ElideRight)
        cancel = Button("Cancel", self._versions.cancel, look="plain")
        self._busy = panel(row(self._doing, self._bar, 4, cancel))
        import_file = partial(files.import_version, self, library)
        self._import = Button("Import…", import_file, look="plain")
        self._back = Button("Roll back", self._versions.roll_back, look="plain")
        body = panel(row(self.list, detail, gap=MARGIN, margins=(MARGIN - 8, 2, 0, 0)))
        self.lay_out(body, self._busy, self._back, self._import)
        self._offers = (
            Offer("Train", partial(library.place.go, "train")),
            Offer("Import a version…", import_file),
        )
        self.list.moved.connect(self._show_chosen)
        self.list.confirmed.connect(self._use.click)
        self._versions.changed.connect(self._follow)
        library.training.changed.connect(self._follow)
        self._follow()

    @property
    def chosen(self) -> int:
        return int(self.list.current.key) if self.list.current else UNTRAINED

    def showEvent(self, _: QShowEvent) -> None:
        self._versions.refresh()
        (self.list if self._versions.all else self).setFocus()

    @property
    def _is_free(self) -> bool:
        # A run is scored against the version in use, which must stay put until it ends.
        return not self._versions.progress and not self._library.training.is_running

    @property
    def _in_use(self) -> str:
        return "Next" if self._versions.is_waiting else "In use"

    def _follow(self) -> None:
        versions, progress = self._versions, self._versions.progress
        self._busy.setVisible(progress is not None)
        self._bar.show_progress(progress)
        self._doing.setText(progress.describe() if progress else "")
        about = WAITING if versions.is_waiting and versions.all else ABOUT
        self.subtitle.setText(TRAINING if self._library.training.is_running else about)
        for button in (self._back, self._import):
            button.setVisible(not progress and bool(versions.all))
        self._back.setEnabled(self._is_free)
        self._import.setEnabled(self._is_free)
        untrained = self._row(UNTRAINED, "cube", "The model as it came")
        self.list.show_rows([*map(self._version_row, versions.all), untrained])
        if versions.active != self._active:
            self._active = versions.active
            self.list.go_to(str(versions.active))
        text = "Searches use the model as it came. A run that improves on it is kept here."
        empty = Wording("stack", "No trained versions yet", text, self._offers)
        self.explain(None if versions.all else empty)
        self._show_chosen()

    def _version_row(self, version: Version) -> Row:
        method, made = wording.method(version.method), time.localtime(version.created)
        hint = f"{method.title} · {made.tm_mday} {time.strftime('%b, %H:%M', made)}"
        return self._row(version.number, method.icon, hint)

    def _row(self, number: int, icon: str, hint: str) -> Row:
        is_active = number == self._versions.active
        note = self._in_use if is_active else ""
        return Row(str(number), name_of(number), hint, note, icon, is_lit=is_active)

    def _show_chosen(self) -> None:
        version = next((each for each in self._versions.all if each.number == self.chosen), None)
        is_active = self.chosen == self._versions.active
        report = trainer.Report.from_json(version.report) if version else None
        self._name.setText(name_of(self.chosen))
        self._about.setText(report.message if report else UNTRAINED_ABOUT)
        self.report.show_report(report)
        self._use.relabel(*(self._in_use, "check") if is_active else ("Use this version", ""))
        self._use.setEnabled(self._is_free and not is_active)
        self._export.setVisible(version is not None)
        self._export.setEnabled(not self._versions.progress)
        self._delete.setVisible(version is not None and not is_active)
        self._delete.setEnabled(self._is_free)

    def _use_chosen(self) -> None:
        self.list.setFocus()
        self._versions.use(self.chosen)

    def _export_chosen(self) -> None:
        files.export_version(self, self._library, self.chosen)

    def _ask_to_delete(self) -> None:
        about = Label("This cannot be undone. Your labels stay as they are.", "muted", wrap=True)
        confirm = Offer("Delete", partial(self._versions.delete, self.chosen))
        Dialog(self, f"Delete version {self.chosen}?", about, confirm=confirm, width=380)
