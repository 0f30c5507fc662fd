"""Questions about a library's folders, its model and its skipped files."""

import os
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QLineEdit,
    QPlainTextEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from desktop_cir.encoders.checkpoints import DEFAULT_DOWNLOAD_BYTES, DEFAULT_MODEL
from desktop_cir.ui import desktop
from desktop_cir.ui.choosing import choose_folder
from desktop_cir.ui.state.messages import Offer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.dialog import Dialog
from desktop_cir.ui.widgets.layouts import Item, row
from desktop_cir.ui.widgets.text import Label, file_size, readable, tooltip

MAX_SKIPPED_LISTED = 5000


def add_folder(parent: QWidget, library: OpenLibrary) -> None:
    if folder := choose_folder(parent, "Add a folder of pictures"):
        library.add_folders([folder])


def relocate_folder(parent: QWidget, library: OpenLibrary, folder: Path) -> None:
    if new_folder := choose_folder(parent, f"Where is “{readable(folder.name)}” now?"):
        library.relocate_folder(folder, new_folder)


def pick_model(parent: QWidget, library: OpenLibrary) -> None:
    if folder := choose_folder(parent, "Choose the folder that holds the model's config.json"):
        library.indexer.use_model(str(folder))


def edit_ignore_patterns(parent: QWidget, library: OpenLibrary) -> None:
    patterns = QPlainTextEdit("\n".join(library.holdings.now.ignore_patterns))
    patterns.setAccessibleName("Patterns, one on each line")
    patterns.setPlaceholderText("*_draft.psd")
    patterns.setTabChangesFocus(True)
    about = (
        "Files and folders that match are left out, also those already indexed. Write one pattern "
        "on each line: a name such as Exports or *_draft.psd, or a path's end such as 2019/raw."
    )
    confirm = Offer(
        "Apply", lambda: library.set_ignore_patterns(patterns.toPlainText().splitlines())
    )
    Dialog(parent, "Ignore patterns", Label(about, "muted", wrap=True), patterns, confirm=confirm)


def change_model(parent: QWidget, library: OpenLibrary) -> None:
    current = library.holdings.now.status.model or DEFAULT_MODEL
    shown = current if os.path.isabs(current) else current.partition("@")[0]  # noqa: PTH117
    field = QLineEdit(shown, placeholderText=DEFAULT_MODEL)
    field.setAccessibleName("Model")

    def browse() -> None:
        if folder := choose_folder(field, "Choose a model folder"):
            field.setText(str(folder))

    def confirm() -> None:
        if (chosen := field.text().strip() or DEFAULT_MODEL) != shown:
            library.indexer.use_model(chosen)

    about = (
        "Any CLIP or SigLIP model will do, as a folder or by its name on the Hugging Face hub. "
        "Every picture is encoded again, and searches use the present model until that is done."
    )
    size = (
        f"A hub name is downloaded once. The default, {DEFAULT_MODEL}, "
        f"is {file_size(DEFAULT_DOWNLOAD_BYTES)}."
    )
    Dialog(
        parent,
        "Model",
        Label(about, "muted", wrap=True),
        row(field, Button("Folder…", browse, look="plain")),
        Label(size, "small", wrap=True),
        confirm=Offer("Use this model", confirm),
    )


def show_skipped(parent: QWidget, library: OpenLibrary) -> None:
    status = library.holdings.now.status
    body: list[Item] = []
    if status.skipped:
        about = (
            "These could not be read, and are tried again when they change. "
            "Double-click to find one."
        )
        body += [Label(about, "muted", wrap=True), _skipped_table(library)]
    if len(status.skipped) > MAX_SKIPPED_LISTED:
        first = f"These are the first {MAX_SKIPPED_LISTED:,} of {len(status.skipped):,}."
        body.append(Label(first, "small"))
    if status.unsupported:
        kinds = ", ".join(f"{n:,} {kind[1:].upper()}" for kind, n in status.unsupported.items())
        cure = "To search them, save copies in a common format such as JPEG or PNG."
        body.append(
            Label(f"Kinds of file that cannot be read: {kinds}. {cure}", "muted", wrap=True)
        )
    retry = Offer("Retry", lambda: library.indexer.restart(retry=True)) if status.skipped else None
    body = body or [Label("Every file could be read.", "muted", wrap=True)]
    Dialog(
        parent, "Skipped files", *body, confirm=retry, cancel="Close", width=680 if retry else 460
    )


def _skipped_table(library: OpenLibrary) -> QTreeWidget:
    skipped = library.holdings.now.status.skipped[:MAX_SKIPPED_LISTED]
    table = QTreeWidget()
    table.setObjectName("skipped")
    table.setAccessibleName("Skipped files")
    table.setHeaderLabels(["File", "Reason"])
    table.setRootIsDecorated(False)
    table.setUniformRowHeights(True)
    table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    table.setColumnWidth(0, 210)
    for each in skipped:
        item = QTreeWidgetItem(table, [readable(each.path.name), readable(each.reason)])
        item.setSizeHint(0, QSize(0, 28))
        item.setToolTip(0, tooltip(each.path))
        item.setToolTip(1, tooltip(each.reason))
    table.activated.connect(lambda index: desktop.reveal(library, skipped[index.row()].path))
    return table
