import os
import subprocess
import sys

import pytest

from desktop_cir import CirError
from desktop_cir.api import default_library
from desktop_cir.ui import launch, system_libraries
from tests.helpers import run

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Others always have a display.")

SEARCH_AND_QUIT = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from desktop_cir.ui import launch, window

class Searching(window.Window):
    def showEvent(self, _):
        self.library.search.say("a red square")
        self.library.listing.changed.connect(self.close_when_done)
        self.library.holdings.changed.connect(self.close_when_done)

    def close_when_done(self):
        if self.library.listing.reply.results and len(self.library.holdings.now.status.folders) > 1:
            QTimer.singleShot(0, self.close)

window.Window = Searching
launch.launch(Path(sys.argv[1]), Path(sys.argv[2]), "auto")
print([name for name in ("torch", "onnxruntime", "transformers") if name in sys.modules])
"""


@pytest.fixture
def no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def dead_display(no_display, monkeypatch, tmp_path):
    monkeypatch.setenv("QT_QPA_PLATFORM", "wayland")
    monkeypatch.setenv("WAYLAND_DISPLAY", str(tmp_path / "nobody-listens"))


@linux_only
@pytest.mark.usefixtures("no_display")
def test_without_a_display_one_line_names_the_commands_that_work():
    finished = run()
    assert finished.returncode == 1
    (line,) = finished.stderr.splitlines()
    assert "no display" in line
    assert "index, search" in line


@linux_only
@pytest.mark.usefixtures("dead_display")
def test_a_display_that_does_not_answer_is_a_message(monkeypatch):
    monkeypatch.setattr(system_libraries, "DEBIAN_PACKAGES", {})
    with pytest.raises(CirError, match=r"does not answer.*nobody-listens"):
        launch.check_display()


@linux_only
@pytest.mark.usefixtures("dead_display")
def test_missing_libraries_give_the_line_that_installs_them(monkeypatch):
    needed = {"libc.so.6": "libc6", "libabsent.so.4": "libabsent4"}
    monkeypatch.setattr(system_libraries, "DEBIAN_PACKAGES", needed)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(CirError, match=r"Run: sudo apt-get install -y libabsent4$"):
        launch.check_display()


@linux_only
def test_the_window_searches_and_quits_without_loading_a_runtime(library, tmp_path):
    (tmp_path / "more").mkdir()
    finished = subprocess.run(
        [sys.executable, "-c", SEARCH_AND_QUIT, library.folder, tmp_path / "more"],
        env={**os.environ, "XDG_CONFIG_HOME": str(tmp_path / "config")},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (finished.returncode, finished.stdout) == (0, "[]\n"), finished.stderr
    assert "Traceback" not in finished.stderr
    assert (tmp_path / "config" / "desktop-cir" / "window.ini").exists()


def test_the_last_library_reopens_unless_one_is_named(library, tmp_path, monkeypatch):
    recent = [tmp_path / "deleted", library.folder]
    assert launch.usual_library(recent) == default_library()
    monkeypatch.delenv("DESKTOP_CIR_LIBRARY")
    assert launch.usual_library(recent) == library.folder
