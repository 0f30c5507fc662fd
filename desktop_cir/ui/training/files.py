"""Asking which file labels and versions come from or go to."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.training.import_dialog import ImportDialog

LABEL_SUFFIXES = (".jsonl", ".csv", ".tsv", ".json")
LABELS = f"Labels ({' '.join(f'*{suffix}' for suffix in LABEL_SUFFIXES)});;All files (*)"
LABELS_OUT = "JSON Lines, with every round (*.jsonl);;CSV (*.csv)"
VERSIONS = "Trained versions (*.zip);;All files (*)"


def import_labels(parent: QWidget, library: OpenLibrary) -> None:
    if file := _open(parent, "Import labels", LABELS):
        ImportDialog(parent, library, file)


def export_labels(parent: QWidget, library: OpenLibrary) -> None:
    if file := _save(
        parent, "Export the labels", f"{library.folder.name} labels.jsonl", LABELS_OUT
    ):
        library.export_labels(file)


def import_version(parent: QWidget, library: OpenLibrary) -> None:
    if file := _open(parent, "Import a trained version, and use it", VERSIONS):
        library.place.go("versions")
        library.versions.import_file(file)


def export_version(parent: QWidget, library: OpenLibrary, number: int) -> None:
    name = f"{library.folder.name} version {number}.zip"
    if file := _save(parent, f"Export version {number}", name, VERSIONS):
        library.versions.export(number, file)


def _open(parent: QWidget, title: str, kinds: str) -> Path | None:
    chosen, _ = QFileDialog.getOpenFileName(parent.window(), title, "", kinds)
    return Path(chosen) if chosen else None


def _save(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    chosen, _ = QFileDialog.getSaveFileName(
        parent.window(),
        title,
        str(Path.home() / name),
        kinds,
        options=QFileDialog.Option.DontConfirmOverwrite,  # An export never replaces a file.
    )
    return Path(chosen) if chosen else None
