import os
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible, QDesktopServices, QDrag, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from desktop_cir.ui.widgets import theme
from desktop_cir.ui.widgets.text import tooltip
from tests.helpers import write_picture
from tests.ui.user import LEFT, files

CONTROL = Qt.KeyboardModifier.ControlModifier


def test_selecting_copying_and_dragging_out(user, monkeypatch):
    sheet, viewport = user.library.sheet, user.space.grid.viewport()
    user.press("Down", "Right", "Shift+Right")
    user.click_card(4, modifier=CONTROL)
    assert np.flatnonzero(sheet.selected).tolist() == [1, 2, 4]
    paths = [sheet.picture(index).path for index in (1, 2, 4)]
    user.press("Ctrl+C")
    assert [Path(url.toLocalFile()) for url in QApplication.clipboard().mimeData().urls()] == paths
    user.press("Ctrl+Shift+C")
    user.wait(lambda: QApplication.clipboard().image().size().toTuple() == (96, 64))

    drags = []
    monkeypatch.setattr(QDrag, "exec", lambda drag, offer: drags.append((drag.mimeData(), offer)))
    start = user.space.grid.card(2).box.center()
    QTest.mousePress(viewport, LEFT, pos=start)
    QTest.mouseMove(viewport, start + QPoint(40, 0))
    QTest.mouseRelease(viewport, LEFT, pos=start)
    ((data, offered),) = drags
    assert [Path(url.toLocalFile()) for url in data.urls()] == paths
    assert offered == Qt.DropAction.CopyAction

    user.press("Ctrl+A")
    assert user.sees("6 selected")
    user.press("Esc")
    user.type("blue")
    assert (sheet.lead, user.space.field.text()) == (None, "blue")


def test_the_large_preview_shows_the_original_and_moves_by_keyboard(open_window, library, photos):
    write_picture(photos / "large.png", 9, size=(1500, 1000))
    library.index()
    user = open_window(library.folder)
    user.wait(lambda: len(user.names()) == 7)
    lightbox = user.space.lightbox
    user.press("Down", "End", "Left", "Space", "Right")
    assert lightbox.isVisible()
    assert lightbox.picture.path.name == "large.png"
    fitted, side = lightbox.placing(lightbox.picture)
    user.wait(
        lambda: (
            (image := user.library.images.best(lightbox.picture.key, side))
            and image.width() >= side
        )
    )
    user.press("Z")
    assert lightbox.placing(lightbox.picture)[0].width() >= 2 * fitted.width()
    user.press("Space")
    assert not lightbox.isVisible()
    assert user.space.grid.hasFocus()
    assert "large.png" in user.space.grid.accessibleDescription()


@pytest.mark.skipif(sys.platform != "linux", reason="It stands in for a Linux file manager.")
def test_opening_and_revealing(user, tmp_path, monkeypatch):
    opened, asked = [], tmp_path / "asked"
    monkeypatch.setattr(
        QDesktopServices, "openUrl", lambda url: not opened.append(url.toLocalFile())
    )
    monkeypatch.setenv("PATH", str(tmp_path))
    path = user.library.sheet.picture(0).path
    user.press("Down", "Return", "Ctrl+R")
    user.wait(lambda: opened == [str(path), str(path.parent)])

    (tmp_path / "dbus-send").write_text(f'#!/bin/sh\necho "$@" > "{asked}"\n')
    (tmp_path / "dbus-send").chmod(0o755)
    user.press("Ctrl+R")
    user.wait(lambda: asked.exists() and path.as_uri() in asked.read_text())


def test_a_million_pictures_load_only_the_rows_in_sight(user):
    user.library.indexer.stop()
    user.library.holdings.touched.disconnect()
    user.settle()
    grid, sheet, asked = user.space.grid, user.library.sheet, set()
    user.library.images.thumbnail = lambda picture, _: asked.add(picture)
    sheet.show_library(np.arange(1_000_000), fresh=True)
    user.press("Down", "End")
    grid.viewport().repaint()
    assert sheet.lead == 999_999
    assert 999_999 in asked
    assert len(asked) < 100

    first = sheet.ids[grid.in_sight().start]
    sheet.show_library(
        np.delete(sheet.ids, slice(0, 1000 * grid.geometry_now.columns)), fresh=False
    )
    assert (sheet.ids[grid.in_sight().start], sheet.ids[sheet.lead]) == (first, 999_999)


def test_layout_and_appearance_are_remembered(user, open_window, library):
    user.choose("View", "Appearance", "Light")
    light = user.window.grab().toImage().pixelColor(640, 660).lightness()
    user.choose("View", "Appearance", "Dark")
    assert user.window.grab().toImage().pixelColor(640, 660).lightness() < 60 < 200 < light
    user.press("Ctrl+B", "Ctrl+T", "Ctrl+=")
    size = user.space.grid.geometry_now.size
    user.window.close()
    theme.apply("light")

    user = open_window(library.folder)
    assert theme.colour("canvas").lightness() < 60
    assert not user.space.sidebar.isVisible()
    assert (user.space.grid.geometry_now.size, user.space.grid.geometry_now.captions) == (
        size,
        True,
    )


def test_tab_reaches_every_control_and_each_has_a_name(user, photos):
    user.drop(files(photos / "0.png"))
    user.say("in red")
    user.press("Down", "L")
    user.settle()
    reached = []
    while (widget := QApplication.focusWidget()) not in reached:
        reached.append(widget)
        user.press("Tab")
    controls = {
        each
        for each in user.space.findChildren(QWidget)
        if each.isVisible() and each.isEnabled() and not each.focusProxy()
        if each.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
    }
    assert set(reached) == controls
    faces = map(QAccessible.queryAccessibleInterface, reached)
    assert all(face.text(QAccessible.Text.Name) for face in faces)
    chip, step = next(iter(user.chips().values())), user.button("Round 1")
    order = [user.space.field, chip, step, user.space.sidebar]
    assert sorted(order, key=reached.index) in ([*order[i:], *order[:i]] for i in range(4))
    user.press("F1")
    assert {"Use as reference", "Ctrl+N"} <= set(user.texts(user.dialog()))


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names.")
def test_names_stay_plain_text(open_window, library, photos):
    write_picture(photos / os.fsdecode(b"<h1>caf\xe9 &amp;\n.png"), 9)
    library.index()
    user = open_window(library.folder)
    user.wait(lambda: len(user.names()) == 7)
    user.press("Ctrl+T", "Down", "End")
    assert user.sees("<h1>caf\ufffd &amp; .png")
    labels = user.space.findChildren(QLabel)
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)
    shown = QTextDocument()
    shown.setHtml(tooltip(*user.space.grid.card(6).describe()))
    assert shown.toPlainText().startswith("<h1>caf\ufffd &amp; .png")
