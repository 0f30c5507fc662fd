"""Asking which file labels and versions come from or go to."""

from PySide6.QtWidgets import QWidget

from desktop_cir.ui.choosing import choose_file, choose_new_file
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.training.import_dialog import ImportDialog

LABEL_SUFFIXES = (".jsonl", ".csv", ".tsv", ".xlsx", ".json")
LABELS = f"Labels ({' '.join(f'*{suffix}' for suffix in LABEL_SUFFIXES)});;All files (*)"
LABELS_OUT = "JSON Lines, with every round (*.jsonl);;CSV (*.csv)"
VERSIONS = "Trained versions (*.zip);;All files (*)"


def import_labels(parent: QWidget, library: OpenLibrary) -> None:
    if file := choose_file(parent, "Import labels", LABELS):
        ImportDialog(parent, library, file)


def export_labels(parent: QWidget, library: OpenLibrary) -> None:
    name = f"{library.folder.name} labels.jsonl"
    if file := choose_new_file(parent, "Export the labels", name, LABELS_OUT):
        library.export_labels(file)


def import_version(parent: QWidget, library: OpenLibrary) -> None:
    if file := choose_file(parent, "Import a trained version, and use it", VERSIONS):
        library.place.go("versions")
        library.versions.import_file(file)


def export_version(parent: QWidget, library: OpenLibrary, number: int) -> None:
    name = f"{library.folder.name} version {number}.zip"
    if file := choose_new_file(parent, f"Export version {number}", name, VERSIONS):
        library.versions.export(number, file)
