"""The main window, which shows one library at a time."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QSize
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QMainWindow

from desktop_cir.api import default_library, is_library, library_folder
from desktop_cir.errors import CirError
from desktop_cir.indexing.pipeline import Encoding
from desktop_cir.ui.choosing import choose_folder, choose_new_file
from desktop_cir.ui.menus import menus
from desktop_cir.ui.state.messages import Offer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.state.preferences import Preferences
from desktop_cir.ui.widgets import theme
from desktop_cir.ui.widgets.dialog import Dialog
from desktop_cir.ui.widgets.layouts import fitting_on_screen
from desktop_cir.ui.widgets.text import Label, readable
from desktop_cir.ui.workspace import Workspace

RUN_ENDS = (
    "A run only goes on while its library is open. You can resume it later from the Train page."
)
FIRST_SIZE = QSize(1360, 860)
LEAST_WIDTH = 960  # Below this, a page's columns have no room for their words.


class Window(QMainWindow):
    def __init__(self, preferences: Preferences, library: Path, device: str = "auto") -> None:
        super().__init__()
        self.preferences = preferences
        self._encoding = Encoding(
            preferences.get("device", device) if device == "auto" else device,
            "fast" if preferences.get("speed", "") == "fast" else "normal",
        )
        self._restyle()
        QApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        self.setWindowIcon(theme.app_icon())
        self.setMinimumWidth(LEAST_WIDTH)
        if not self.restoreGeometry(preferences.get("geometry", QByteArray())):
            self.resize(fitting_on_screen(self, FIRST_SIZE))
        self.workspace = self._open(library)

    @property
    def library(self) -> OpenLibrary:
        return self.workspace.library

    @property
    def appearance(self) -> str:
        return self.preferences.get("appearance", "system")

    def set_appearance(self, appearance: str) -> None:
        self.preferences.set("appearance", appearance)
        self._restyle()

    def set_encoding(self, field: str, value: Any) -> None:
        self.preferences.set(field, value)
        self._encoding = self.library.indexer.encoding = replace(self._encoding, **{field: value})
        self.library.indexer.restart()

    def switch_to(self, folder: Path) -> None:
        if self._asks_about_training("Stop and switch", partial(self.switch_to, folder)):
            return
        self._leave()
        self.workspace = self._open(folder)

    def open_sample(self) -> None:
        self.switch_to(self.preferences.sample_library)

    def open_existing(self, folder: Path) -> None:
        if is_library(folder) or folder == default_library():
            self.switch_to(folder)
        else:
            cure = "To search the pictures in a folder, add it instead."
            self.library.messages.warn(CirError(f"There is no library in {folder}. {cure}"))

    def choose_library(self) -> None:
        if folder := choose_folder(self, "Open a library"):
            self.open_existing(folder)

    def choose_new_library(self) -> None:
        if folder := choose_new_file(self, "Name the new library", "New library"):
            self.switch_to(folder)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._asks_about_training("Stop and quit", self.close):
            event.ignore()
            return
        self.preferences.set("geometry", self.saveGeometry())
        self._leave()

    def _asks_about_training(self, verb: str, leave: Callable[[], object]) -> bool:
        """Whether there is a run, in which case leaving waits for the user's answer."""
        training = self.library.training

        def stop_and_leave() -> None:
            training.close()
            leave()

        if training.is_running and not QApplication.activeModalWidget():
            about = Label(RUN_ENDS, "muted", wrap=True)
            Dialog(self, "Stop training?", about, confirm=Offer(verb, stop_and_leave))
            return True
        return False

    def _open(self, folder: Path) -> Workspace:
        folder, preferences = library_folder(folder), self.preferences
        sample = preferences.sample_pictures if folder == preferences.sample_library else None
        workspace = Workspace(
            OpenLibrary(folder, self._encoding, sample), preferences, self.open_sample
        )
        preferences.note_library(folder)
        self.setCentralWidget(workspace)  # This deletes the one before.
        self.menuBar().clear()
        for menu in menus(self, workspace):
            # Instead of mnemonics, whose underlines Qt on Linux would show all the time.
            unfold = partial(self.menuBar().setActiveAction, self.menuBar().addMenu(menu))
            QShortcut(QKeySequence.mnemonic(f"&{menu.title()}"), workspace, unfold)
        self.setWindowTitle("Desktop CIR" if folder == default_library() else readable(folder.name))
        return workspace

    def _leave(self) -> None:
        self.workspace.remember_layout()
        self.library.close()

    def _restyle(self) -> None:
        theme.apply(self.appearance)
