"""What holds for all the sheets, and the fixtures that their tests share."""

import subprocess
import sys

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from desktop_cir.indexing.pipeline import Encoding
from desktop_cir.ui import desktop
from desktop_cir.ui.sheets.catalogue_dialog import CatalogueDialog
from desktop_cir.ui.sheets.duplicates_dialog import DuplicatesDialog
from desktop_cir.ui.sheets.export_dialog import ExportDialog
from desktop_cir.ui.state.holdings import Holdings
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets import theme
from tests.export import conftest as exports
from tests.ui.user import User

shop = exports.shop


class SheetUser(User):
    def turn_to(self, dialog):
        dialog.activateWindow()
        self.wait(lambda: QApplication.activeWindow() is dialog)
        self.wait(lambda: not dialog.errand.is_busy)
        return dialog

    def click_in(self, rows, text, *, at_end=False):
        index = rows.model().index([row.text for row in rows.rows].index(text))
        rows.scrollTo(index)
        box = rows.visualRect(index)
        at = box.center()
        if at_end:
            at.setX(box.right() - 10)
        self.click(rows.viewport(), at)

    def fill(self, field, text):
        field.setFocus()
        field.selectAll()
        self.press("Del")
        self.type(text)

    def field(self, name):
        widgets = self.window.findChildren(QWidget)
        return next(each for each in widgets if each.accessibleName() == name and each.isVisible())


@pytest.fixture
def desk(qtbot, shop, monkeypatch):
    """A user at a bare window on the shop's library, which nothing indexes or lists meanwhile."""
    monkeypatch.setattr(Holdings, "refresh", lambda _: None)
    monkeypatch.setattr(ExportDialog, "_last_folder", None)
    children = set(psutil.Process().children())
    theme.apply("light")
    window = QWidget()
    window.library = OpenLibrary(shop.folder, Encoding("cpu"))
    window.resize(1280, 720)
    window.show()
    user = SheetUser(qtbot, window)
    user.revealed = []
    monkeypatch.setattr(desktop, "reveal", lambda _, path: user.revealed.append(path))
    user.activate()
    yield user
    if popup := QApplication.activePopupWidget():
        popup.close()
    window.close()
    window.library.close()
    window.deleteLater()
    assert set(psutil.Process().children()) <= children


@pytest.mark.parametrize(
    "open_dialog",
    [
        lambda *owners, table: CatalogueDialog(*owners, table),
        lambda *owners, table: ExportDialog(*owners, collection="Autumn"),
        lambda *owners, table: DuplicatesDialog(*owners),
    ],
    ids=["catalogue", "export", "duplicates"],
)
def test_a_dialog_fits_a_small_screen_and_tab_reaches_its_named_controls(
    desk, tmp_path, open_dialog
):
    dialog = desk.turn_to(open_dialog(desk.window, desk.library, table=tmp_path / "shop.csv"))
    controls = {
        each
        for each in dialog.findChildren(QWidget)
        if each.isVisible() and each.isEnabled() and each.focusPolicy() & Qt.FocusPolicy.TabFocus
        if not each.focusProxy()
    }
    reached = set()
    for _ in controls:
        desk.press("Tab")
        reached.add(QApplication.focusWidget())
    assert reached == controls
    assert all(each.accessibleName() for each in controls)
    assert dialog.width() <= 1280
    assert dialog.height() <= 680


def test_an_open_dialog_follows_the_theme(desk):
    dialog = DuplicatesDialog(desk.window, desk.library)
    for appearance in ("dark", "light"):
        theme.apply(appearance)
        assert dialog.grab().toImage().pixelColor(2, 2) == theme.colour("chrome")


def test_the_jobs_load_no_qt_and_the_sheets_no_model():
    script = """
import sys
import desktop_cir.ui.sheets.jobs
assert "PySide6" not in sys.modules
from desktop_cir.ui.sheets import catalogue_dialog, duplicates_dialog, export_dialog, filter_panel
assert not {"torch", "onnxruntime"} & set(sys.modules)
"""
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
