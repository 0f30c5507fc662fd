"""Rows for the side pane: a fact, a file, and how well a chip is met."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFont, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from desktop_cir.library.pictures import Picture
from desktop_cir.search.reply import Chip
from desktop_cir.ui import desktop
from desktop_cir.ui.panes.chips import LOOKS
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets import theme
from desktop_cir.ui.widgets.layouts import STRETCH, Item, column, panel, row
from desktop_cir.ui.widgets.painting import LEFT, draw_icon, draw_text, fill, outline, painting
from desktop_cir.ui.widgets.pressable import Pressable
from desktop_cir.ui.widgets.text import Label, Line, file_size, readable, short_path, tooltip

MAX_FILES = 8
VERDICTS = ((0.66, "Yes", "good"), (0.33, "Partly", "partly"), (0.0, "No", "unwanted"))


class Page(QScrollArea):
    def lay_out(self, *items: Item) -> None:
        self.setWidget(panel(column(*items, STRETCH, margins=(16, 14, 16, 16)), "content"))
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)


def section(title: str, rows: Sequence[QWidget], gap: int = 6) -> list[QWidget]:
    """Nothing, if there are no rows."""
    body = column(*rows, gap=gap)
    return [panel(column(Label(title, "section"), body, margins=(0, 8, 0, 0)))] if rows else []


def facts(picture: Picture) -> list[QWidget]:
    known = picture.facts
    kind = known.format.upper() + (", transparent" if known.transparent else "")
    lines = {
        "Dimensions": dimensions(picture),
        "Kind": kind,
        "Size": file_size(picture.size),
        "Page": f"{picture.key.page + 1} of {known.pages}" if known.pages > 1 else "",
        "Folder": picture.path.parent.name,
        "File": "Offline" if picture.offline else "Cut short" if known.truncated else "",
    }
    return table(lines, {"Folder": picture.path.parent})


def table(lines: Mapping[str, str], tips: Mapping[str, object]) -> list[QWidget]:
    rows: list[QWidget] = []
    for name, value in lines.items():
        if value:
            words = name.replace("_", " ")
            label = Line(words[:1].upper() + words[1:], "small", Qt.TextElideMode.ElideRight)
            line = Line(value, "fact", Qt.TextElideMode.ElideRight)
            label.setFixedWidth(112)
            line.setToolTip(tooltip(tips.get(name)))
            rows.append(panel(row(label, line)))
    return rows


def dimensions(picture: Picture) -> str:
    return f"{picture.facts.width:,} × {picture.facts.height:,}"


def file_rows(library: OpenLibrary, files: Sequence[Picture | Path]) -> list[QWidget]:
    rows: list[QWidget] = [FileRow(library, file) for file in files[:MAX_FILES]]
    if len(files) > MAX_FILES:
        rows.append(Label(f"and {len(files) - MAX_FILES:,} more", "small"))
    return rows


class FileRow(Pressable):
    """Pressing it shows the file in its folder."""

    def __init__(self, library: OpenLibrary, file: Picture | Path) -> None:
        self.path = file if isinstance(file, Path) else file.path
        super().__init__(partial(desktop.reveal, library, self.path))
        self._note = self.path.parent.name
        if isinstance(file, Picture):
            self._note = f"{dimensions(file)} · {'offline' if file.offline else self._note}"
        self.setFixedHeight(40)
        self.setAccessibleName(readable(f"{self.path.name}, {self._note}"))
        self.setToolTip(tooltip(short_path(self.path), desktop.REVEAL))

    def paintEvent(self, _: QPaintEvent) -> None:
        width, middle = self.width() - 44, Qt.TextElideMode.ElideMiddle
        with painting(self) as painter:
            fill(painter, self.rect(), "pressed" if self.underMouse() else "hover", 7)
            if self.hasFocus():
                outline(painter, self.rect(), "accent", 7, 2)
            draw_icon(painter, QRect(0, 0, 36, 40), "folder-open", "muted")
            name = theme.font(12, QFont.Weight.Medium)
            draw_text(painter, QRect(36, 4, width, 17), self.path.name, "text", name, LEFT, middle)
            draw_text(painter, QRect(36, 20, width, 16), self._note, "muted", theme.font(11))


class Meter(QWidget):
    def __init__(self, chip: Chip, share: float) -> None:
        super().__init__()
        self.chip, self._share = chip, min(max(share, 0.0), 1.0)
        _, verdict, self._ink = next(each for each in VERDICTS if self._share >= each[0])
        self.setFixedHeight(20)
        # A full bar beside the bare word would read as having plenty of it.
        self._words = f"avoids {chip.text}" if chip.role == "unwanted" else chip.text
        self.setAccessibleName(readable(f"{self._words}: {verdict}"))
        self.setToolTip(tooltip(f"{self._words}: {verdict.lower()} ({share:.0%})"))

    def paintEvent(self, _: QPaintEvent) -> None:
        _name, icon, ink, _ground = LOOKS[self.chip.role]
        track = QRectF(self.width() - 80, 7.5, 80, 5)
        with painting(self) as painter:
            draw_icon(painter, QRect(0, 0, 13, 20), icon, ink, 13 if icon == "eye" else 11)
            words = QRect(20, 0, self.width() - 110, 20)
            draw_text(painter, words, self._words, "text", theme.font(12))
            fill(painter, track, "pressed", 2.5)
            track.setWidth(max(5, track.width() * self._share))
            fill(painter, track, self._ink, 2.5)
