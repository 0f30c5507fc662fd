"""The system's dialogs for choosing files and folders."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from desktop_cir.media import READABLE_SUFFIXES


def choose_folder(parent: QWidget, title: str) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(parent.window(), title, str(Path.home()))
    return Path(chosen) if chosen else None


def choose_file(parent: QWidget, title: str, kinds: str) -> Path | None:
    chosen, _ = QFileDialog.getOpenFileName(parent.window(), title, "", kinds)
    return Path(chosen) if chosen else None


def choose_new_file(parent: QWidget, title: str, name: str, kinds: str = "") -> Path | None:
    """It does not ask about replacing a file, since nothing that it is used for ever does."""
    chosen, _ = QFileDialog.getSaveFileName(
        parent.window(),
        title,
        str(Path.home() / name),
        kinds,
        options=QFileDialog.Option.DontConfirmOverwrite,
    )
    return Path(chosen) if chosen else None


def choose_pictures(parent: QWidget) -> list[Path]:
    patterns = " ".join(f"*{suffix}" for suffix in sorted(READABLE_SUFFIXES))
    chosen, _ = QFileDialog.getOpenFileNames(
        parent.window(),
        "Search with a picture",
        filter=f"Pictures ({patterns});;All files (*)",
        options=QFileDialog.Option.HideNameFilterDetails,
    )
    return [Path(each) for each in chosen]
