"""Hand a file to the user's other programs."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from desktop_cir.errors import CirError
from desktop_cir.library.pictures import Picture
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.transfer import file_url, pack
from desktop_cir.ui.widgets.text import counted

REVEAL = "Show in Finder" if sys.platform == "darwin" else "Show in folder"
FILE_MANAGER_SECONDS = 5


def open_file(library: OpenLibrary, path: Path) -> None:
    def hand_over(_: object) -> None:
        if not QDesktopServices.openUrl(file_url(path)):
            problem = f"No program opens “{path.name}”. Choose one in the system's settings."
            library.messages.warn(CirError(problem))

    library.store.run(lambda _: _require(path), then=hand_over)


def reveal(library: OpenLibrary, path: Path) -> None:
    """Select the file in the file manager, or failing that, open its folder."""
    library.store.run(
        lambda _: _select(path),
        then=lambda selected: None if selected else open_file(library, path.parent),
    )


def copy(library: OpenLibrary, pictures: Sequence[Picture]) -> None:
    QApplication.clipboard().setMimeData(pack(pictures, library.folder))
    library.messages.say(f"Copied {counted(len(pictures), 'picture')}.")


def _require(path: Path) -> None:
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists can raise)
        raise CirError(f"{path} cannot be reached. Connect its drive, or relocate its folder.")


def _select(path: Path) -> bool:
    _require(path)
    try:
        if sys.platform == "win32":
            # One string, as Explorer wants only the path quoted. Its exit status means nothing.
            subprocess.run(f'explorer /select,"{path}"', timeout=FILE_MANAGER_SECONDS)
        else:
            command = ["open", "-R", str(path)] if sys.platform == "darwin" else _show_items(path)
            subprocess.run(command, capture_output=True, timeout=FILE_MANAGER_SECONDS, check=True)
    except (OSError, subprocess.SubprocessError):
        return False
    return True


def _show_items(path: Path) -> list[str]:
    service = "org.freedesktop.FileManager1"
    return [
        *("dbus-send", "--session", "--print-reply", f"--dest={service}"),
        *("/org/freedesktop/FileManager1", f"{service}.ShowItems"),
        *(f"array:string:{path.as_uri()}", "string:"),
    ]
