"""Export a collection or some pictures."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QStackedWidget, QWidget

from desktop_cir.errors import CirError
from desktop_cir.export.destination import AlreadyExistsError
from desktop_cir.export.exporter import DOCUMENTS, Exported, Exporter
from desktop_cir.progress import Progress
from desktop_cir.ui import desktop
from desktop_cir.ui.choosing import choose_folder
from desktop_cir.ui.sheets import jobs
from desktop_cir.ui.sheets.base import SheetDialog
from desktop_cir.ui.sheets.controls import form, text_field
from desktop_cir.ui.sheets.export_options import KINDS, ExportOptions
from desktop_cir.ui.sheets.row_painters import Lines
from desktop_cir.ui.sheets.rows import Row, RowList
from desktop_cir.ui.state.messages import Message, Offer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import column, panel, row
from desktop_cir.ui.widgets.placard import Placard, Wording
from desktop_cir.ui.widgets.text import Label, counted, short_path


class ExportDialog(SheetDialog):
    """It opens at once, for a collection or for pictures in the order given.

    ExportDialog(parent, library, collection="Autumn")
    ExportDialog(parent, library, picture_ids=ids, where=where, title="red boots")

    `where` is the search's, so that each picture comes with the variant that met it.
    A picture brings its product's other views, unless it is among `only_pictures`.
    `title` is the name that is offered for the file.
    """

    _last_folder: ClassVar[Path | None] = None

    def __init__(
        self,
        parent: QWidget,
        library: OpenLibrary,
        *,
        collection: str | None = None,
        picture_ids: Iterable[int] = (),
        where: Sequence[str] = (),
        only_pictures: frozenset[int] = frozenset(),
        title: str = "",
    ) -> None:
        super().__init__(parent, library, "Export")
        self._selection = jobs.Selection(
            collection, tuple(map(int, picture_ids)), tuple(where), only_pictures
        )
        self._heading = f"Export “{collection}”" if collection else "Export"
        self._contents: jobs.Contents | None = None
        self._writing: Path | None = None  # in which folder
        title = title or collection or "Pictures"
        self.kinds, self.options = RowList("Kind of export"), ExportOptions(title, library.images)
        Lines(self.kinds, 50)
        self.kinds.setFixedWidth(224)
        self.kinds.moved.connect(self._show_kind)
        self.options.shop_format.activated.connect(self._show_kind)
        self._name, self._suffix = (
            text_field("Name", Exporter.file_name(title)),
            Label(look="muted"),
        )
        self._folder = text_field("Folder", str(self._last_folder or _documents()))
        for field in (self._name, self._folder):
            # An offer to replace one file must not apply to another.
            field.textChanged.connect(self._show_kind)
        browse = Button("Choose…", self._choose_folder, look="plain")
        target = {
            "Name": panel(row(self._name, self._suffix)),
            "Folder": panel(row(self._folder, browse)),
        }
        self._form = panel(row(self.kinds, column(self.options, form(target, 58), gap=14), gap=18))
        self._outcome, self._pages = Placard(), QStackedWidget()
        self._pages.addWidget(self._form)
        self._pages.addWidget(self._outcome)
        self._cancel = Button("Cancel", self.reject, look="plain")
        self._export = Button("Export", self._start, look="primary")
        self.kinds.confirmed.connect(self._export.click)
        self.show_heading(self._heading)
        self._list_kinds(has_products=False)
        self.present(self._pages, [self._cancel, self._export], 760, 590)
        self._export.setDefault(True)
        self.errand.run("Reading", jobs.contents, self._selection, then=self._show_contents)

    def show_progress(self, progress: Progress | None) -> None:
        super().show_progress(progress)
        if not progress:
            self._writing = None
        self._form.setEnabled(not self._writing)
        self._export.setEnabled(not progress and bool(self._contents and self._contents.count))
        self._cancel.relabel("Stop" if self._writing else "Cancel")

    def reject(self) -> None:
        """During an export, this stops it and leaves the dialog open."""
        if not (writing := self._writing):
            super().reject()
            return
        self.errand.stop()
        self.library.originals.run(jobs.remove_drafts, writing)
        kept = "" if self.options.suffix else " The files copied so far are still there."
        self.tell(Message(f"The export was stopped.{kept}"))

    def _show_contents(self, contents: jobs.Contents) -> None:
        self._contents = contents
        noun = "product" if contents.count == contents.products > 0 else "picture"
        self.show_heading(self._heading, counted(contents.count, noun))
        self.options.show_contents(contents)
        self._list_kinds(has_products=contents.products > 0)
        self.show_progress(None)
        self._show_kind()

    def _list_kinds(self, *, has_products: bool) -> None:
        offered = {key: kind for key, kind in KINDS.items() if has_products or key != "shop"}
        self.kinds.show_rows(
            [Row(key, each.title, each.hint, icon=each.icon) for key, each in offered.items()]
        )

    def _show_kind(self) -> None:
        assert self.kinds.current
        self.options.show_kind(self.kinds.current.key)
        suffix = self.options.suffix
        self._suffix.setText(suffix or "(a folder)")
        self.tell(None)
        if self._contents and not self._contents.count:
            self.tell(Message("There is nothing here to export yet."))
        elif self._contents and self._contents.offline_folders and suffix in ("", *DOCUMENTS):
            loss = "they are shown from thumbnails" if suffix else "they are not copied"
            needed = " and ".join(map(short_path, self._contents.offline_folders))
            self.warn(f"Some pictures are offline. Connect {needed}, or {loss}.")

    def _choose_folder(self) -> None:
        if folder := choose_folder(self, "Export to which folder?"):
            self._folder.setText(str(folder))

    def _start(self, *, overwrite: bool = False) -> None:
        # Path.expanduser raises on an unknown "~name".
        folder = Path(os.path.expanduser(self._folder.text().strip()))  # noqa: PTH111
        name, suffix = self._name.text().strip(), self.options.suffix
        if not name or not folder.is_absolute():
            self.warn("Give the export a name, and choose a folder for it.")
            return
        if self.options.lacks_columns:
            self.warn("A table needs a column. Tick at least one.")
            return
        stem = name[: -len(suffix)] if suffix and name.lower().endswith(suffix) else name
        target = folder / Exporter.file_name(stem, suffix)
        self.tell(None)
        self._cancel.setFocus()
        self._writing = folder if suffix else target
        run = partial(
            self.errand.run,
            then=partial(self._show_outcome, target),
            failed=partial(self._explain, target),
        )
        if suffix:
            layout = self.options.file_layout()
            run("Writing", jobs.write_file, self._selection, target, layout, overwrite)
        else:
            numbered = self.options.numbered.isChecked()
            run("Copying", jobs.copy_files, self._selection, target, numbered)

    def _explain(self, target: Path, error: CirError) -> None:
        if not isinstance(error, AlreadyExistsError):
            self.warn(error)
            return
        self.warn(
            f"There is already a file called “{target.name}” in that folder.",
            Offer("Rename", self._rename),
            Offer("Replace", partial(self._start, overwrite=True)),
        )
        self.focus_offer()

    def _rename(self) -> None:
        self._name.setFocus()
        self._name.selectAll()
        self.tell(None)

    def _show_outcome(self, target: Path, done: Exported) -> None:
        ExportDialog._last_folder = target.parent
        is_copy = not self.options.suffix
        if is_copy:
            title = f"Copied {counted(done.count, 'file')}"
            known = len(done.files) - done.count
        else:
            noun = "picture" if self.options.suffix in DOCUMENTS else "row"
            title, known = f"Exported {counted(done.count, noun)}", 0
        offers = (
            Offer(desktop.REVEAL, partial(self.reveal, target)),
            Offer("Export again", self._back),
        )
        footnote = f"{counted(known, 'file was', 'files were')} there already." if known else ""
        icon = "cloud-slash" if is_copy and done.unreachable else "check-circle"
        self._outcome.show_wording(Wording(icon, title, short_path(target), offers, footnote))
        self._pages.setCurrentWidget(self._outcome)
        self._export.hide()
        self._cancel.relabel("Close")
        self._cancel.setFocus()
        if problems := [*filter(None, [_unreachable(done, is_copy), done.warning])]:
            self.warn(" ".join(problems))

    def _back(self) -> None:
        self._pages.setCurrentWidget(self._form)
        self._export.show()
        self._cancel.relabel("Close")
        self.kinds.setFocus()
        self._show_kind()


def _unreachable(done: Exported, is_copy: bool) -> str:
    if not done.unreachable:
        return ""
    pictures = counted(len(done.unreachable), "picture is", "pictures are")
    loss = "not copied" if is_copy else "shown only as thumbnails"
    needed = " and ".join(map(short_path, done.needed_folders))
    return f"{pictures} offline, and {loss}. Connect {needed}, and export again."


def _documents() -> Path:
    folder = Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    )
    return folder if folder.is_dir() else Path.home()
