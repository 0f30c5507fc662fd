import threading

import psutil
import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from desktop_cir.ui.state.preferences import Preferences
from desktop_cir.ui.window import Window
from tests.ui.user import User


@pytest.fixture
def preferences(tmp_path):
    return Preferences(tmp_path / "config", tmp_path / "data")


@pytest.fixture
def open_window(qtbot, preferences, monkeypatch):
    """Opens windows, and checks that closing them leaves no process or thread behind."""
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    children, threads = set(psutil.Process().children()), set(threading.enumerate())
    users = []

    def open_one(folder):
        window = Window(preferences, folder)
        window.resize(1280, 720)
        window.show()
        users.append(User(qtbot, window))
        users[-1].activate()
        users[-1].wait(lambda: window.library.holdings.is_read)
        return users[-1]

    yield open_one
    QApplication.clipboard().clear()
    for user in users:
        user.library.training.close()  # Or a test that failed mid-run would leave it asking.
        user.window.close()
        user.window.deleteLater()
    assert set(psutil.Process().children()) <= children

    def threads_have_ended():
        # These pools belong to a test that indexes or searches in this process, not to a window.
        new = set(threading.enumerate()) - threads
        assert [thread for thread in new if not thread.name.startswith(("encoder", "scan"))] == []

    qtbot.waitUntil(threads_have_ended)


@pytest.fixture
def user(open_window, library):
    """At a window on six pictures, indexed with the tiny model."""
    user = open_window(library.folder)
    user.wait(lambda: len(user.names()) == 6)
    return user


@pytest.fixture
def pick_folder(monkeypatch):
    def pick(folder):
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))

    return pick
