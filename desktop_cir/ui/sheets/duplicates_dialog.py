"""The library's exact and near copies, to compare and to find on disk."""

from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QWidget

from desktop_cir.api import Library
from desktop_cir.errors import CirError
from desktop_cir.library.pictures import Picture
from desktop_cir.progress import Progress
from desktop_cir.search.duplicate_groups import DuplicateGroup
from desktop_cir.ui import desktop
from desktop_cir.ui.sheets.base import SheetDialog
from desktop_cir.ui.sheets.row_painters import Cards, Lines
from desktop_cir.ui.sheets.rows import Row, RowList
from desktop_cir.ui.state.messages import Offer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import column, panel, row
from desktop_cir.ui.widgets.placard import Placard, Wording
from desktop_cir.ui.widgets.text import Label, Line, counted, file_size, short_path

TITLE = "Duplicates"
PROMISE = "Nothing is deleted or moved here."
EXACT = "These files have exactly the same content."
NEAR = "One picture at several sizes or qualities, the largest first. Small details may differ."


class DuplicatesDialog(SheetDialog):
    """`DuplicatesDialog(parent, library)` opens at once, and starts comparing."""

    def __init__(self, parent: QWidget, library: OpenLibrary) -> None:
        super().__init__(parent, library, TITLE)
        self._found: list[DuplicateGroup] = []
        self._paths: list[Path] = []
        self.groups, self.files = RowList("Groups of copies"), RowList("Files of the group")
        Lines(self.groups, 56, library.images)
        Cards(self.files, library.images)
        self.groups.setFixedWidth(290)
        self._about, self._path = Label(look="small", wrap=True), Line(look="small")
        self._about.setContentsMargins(7, 0, 7, 0)
        reveal = Button(desktop.REVEAL, self._reveal, icon="folder-open", look="plain")
        ending = row(self._path, reveal, margins=(7, 0, 4, 0))
        ending.setStretch(0, 1)
        group = column(self._about, self.files, ending, gap=6, margins=(10, 14, 8, 12))
        self._placard, self._pages = Placard(), QStackedWidget()
        self._pages.addWidget(self._placard)
        self._pages.addWidget(panel(row(self.groups, panel(group, "card"), gap=10)))
        self.groups.moved.connect(self._show_group)
        self.files.moved.connect(self._show_path)
        self.files.doubleClicked.connect(self._reveal)
        self.files.confirmed.connect(self._reveal)
        self.present(self._pages, [Button("Close", self.reject, look="plain")], 940, 580)
        self._compare()

    def show_progress(self, progress: Progress | None) -> None:
        if progress:
            wording = Wording("copy", "Looking for copies", progress.describe(), progress=progress)
            self._placard.show_wording(wording)

    def show_groups(self, groups: list[DuplicateGroup]) -> None:
        self._found = groups
        if not groups:
            about = "No two files in the library hold the same picture."
            self._placard.show_wording(Wording("check-circle", "No duplicates", about))
            return
        spare = file_size(sum(group.spare_bytes for group in groups))
        total = f"{counted(len(groups), 'group')}, whose extra copies take up {spare}."
        self.show_heading(TITLE, f"{total} {PROMISE}")
        self.groups.show_rows([_group_row(*each) for each in enumerate(groups)])
        self._pages.setCurrentIndex(1)
        self.groups.setFocus()

    def _compare(self) -> None:
        self.show_heading(TITLE, PROMISE)
        self.errand.run("Starting", Library.duplicates, then=self.show_groups, failed=self._explain)

    def _explain(self, error: CirError) -> None:
        again = (Offer("Try again", self._compare),)
        self._placard.show_wording(
            Wording("warning-circle", "Could not compare", str(error), again)
        )

    def _show_group(self) -> None:
        group = self._found[self.groups.currentIndex().row()]
        files = [(each, path) for each in group.pictures for path in (each.path, *each.copies)]
        self._paths = [path for _, path in files]
        self._about.setText(EXACT if group.is_exact else NEAR)
        self.files.show_rows([_file_row(*each) for each in files])
        self.tell(None)

    def _show_path(self) -> None:
        self._path.setText(short_path(self._paths[self.files.currentIndex().row()]))

    def _reveal(self) -> None:
        self.reveal(self._paths[self.files.currentIndex().row()])


def _group_row(place: int, group: DuplicateGroup) -> Row:
    first = group.pictures[0]
    files = sum(1 + len(picture.copies) for picture in group.pictures)
    kind = "exact" if group.is_exact else "near"
    hint = f"{files:,} {kind} copies · {file_size(group.spare_bytes)} extra"
    return Row(str(place), first.path.name, hint, picture_id=first.id)


def _file_row(picture: Picture, path: Path) -> Row:
    is_offline = picture.offline and path == picture.path
    return Row(
        str(path),
        path.name,
        hint=short_path(path.parent),
        note=f"{picture.facts.width} × {picture.facts.height} · {file_size(picture.size)}",
        icon="cloud-slash" if is_offline else "folder",
        picture_id=picture.id,
        tip=f"{path} (offline)" if is_offline else str(path),
    )
