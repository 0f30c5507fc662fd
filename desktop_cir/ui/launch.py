"""Check that a window can open, and open it."""

import os
import shlex
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from desktop_cir.api import default_library, is_library
from desktop_cir.errors import CirError
from desktop_cir.ui import system_libraries

WITHOUT_A_DISPLAY = "These work without one: desktop-cir index, search, status and evaluate."
TRIAL_SECONDS = 20
# Qt aborts the process when it cannot start, so a child tries first, and leaves before the abort.
TRIAL = """
import os
from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QGuiApplication
qInstallMessageHandler(lambda kind, *_: kind == QtMsgType.QtFatalMsg and os._exit(1))
application = QGuiApplication([])
os._exit(0)
"""


def launch(library: Path | None, folder: Path | None, device: str) -> None:
    load_window()
    # Only now, because importing Qt fails where its system libraries are missing.
    from PySide6.QtWidgets import QApplication

    from desktop_cir.ui.state.preferences import Preferences
    from desktop_cir.ui.window import Window

    application = QApplication(["desktop-cir"])
    application.setApplicationDisplayName("Desktop CIR")
    application.setDesktopFileName("desktop-cir")
    preferences = Preferences.of_user()
    window = Window(preferences, library or usual_library(preferences.recent_libraries()), device)
    if folder:
        window.library.add_folders([folder])
    window.show()
    # Python never sees Ctrl+C while Qt waits. Dying at once is safe: the children follow.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application.exec()
    window.library.close()


def load_window() -> None:
    """Import it while the display is being tried, since each takes a good part of a second."""
    with ThreadPoolExecutor(1) as meanwhile:
        trial = meanwhile.submit(check_display)
        with suppress(ImportError):  # The trial says what is missing.
            import_module("desktop_cir.ui.window")
        trial.result()


def usual_library(recent: list[Path]) -> Path:
    """The one that the environment names, else the last that was open, else the default."""
    if os.environ.get("DESKTOP_CIR_LIBRARY"):
        return default_library()
    return next(filter(is_library, recent), default_library())


def check_display() -> None:
    if sys.platform in ("win32", "darwin"):
        return
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    chosen = [f"{name}={os.environ[name]}" for name in names if os.environ.get(name)]
    if not chosen:
        raise CirError(f"There is no display to open the window on. {WITHOUT_A_DISPLAY}")
    if _qt_starts():
        return
    if packages := system_libraries.missing_packages():
        command = shlex.join(system_libraries.install_command(packages))
        raise CirError(f"The window needs system libraries that are missing. Run: {command}")
    raise CirError(f"The display does not answer ({', '.join(chosen)}). {WITHOUT_A_DISPLAY}")


def _qt_starts() -> bool:
    command = [sys.executable, "-P", "-c", TRIAL]
    try:
        return subprocess.run(command, capture_output=True, timeout=TRIAL_SECONDS).returncode == 0
    except subprocess.TimeoutExpired:
        return False
