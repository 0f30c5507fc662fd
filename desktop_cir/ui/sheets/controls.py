"""Form controls in the window's style."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QLineEdit,
    QSizePolicy,
    QStyledItemDelegate,
    QWidget,
)

from desktop_cir.ui.widgets.painting import Box, draw_icon, draw_text, fill, outline, painting
from desktop_cir.ui.widgets.text import Label, menu_text, readable

HEIGHT = 28
TICK = 16


def text_field(name: str, text: str = "", placeholder: str = "") -> QLineEdit:
    field = QLineEdit(readable(text), placeholderText=readable(placeholder))
    field.setAccessibleName(readable(name))
    return field


def form(fields: Mapping[str, QWidget], label_width: int, gap: int = 6) -> QGridLayout:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(10)
    grid.setVerticalSpacing(gap)
    grid.setColumnMinimumWidth(0, label_width)
    grid.setColumnStretch(1, 1)
    for line, (name, field) in enumerate(fields.items()):
        grid.addWidget(Label(name, "muted"), line, 0)
        grid.addWidget(field, line, 1)
    return grid


def draw_tick(painter: QPainter, box: Box, state: str, *, is_round: bool = False) -> None:
    """`state` is "on", "off" or "not"."""
    radius = TICK / 2 if is_round else 4
    if state == "off":
        outline(painter, box, "faint", radius)
    elif state == "on":
        fill(painter, box, "accent", radius)
        draw_icon(painter, box, "check-bold", "on_accent", 12)
    else:
        fill(painter, box, "unwanted", radius)
        draw_icon(painter, box, "minus-bold", "canvas", 12)


class Choice(QComboBox):
    """One of several values. The value "" is shown faintly, as nothing chosen."""

    def __init__(self, name: str, options: Mapping[str, str] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedHeight(HEIGHT)
        self.setMaxVisibleItems(14)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setItemDelegate(QStyledItemDelegate(self))  # The usual one ignores style sheets.
        self.offer(options or {}, "")

    @property
    def value(self) -> str:
        return str(self.currentData() or "")

    def offer(self, options: Mapping[str, str], chosen: str) -> None:
        """`options` has the words for each value."""
        if list(options) != [self.itemData(index) for index in range(self.count())]:
            self.clear()
            for value, words in options.items():
                self.addItem(readable(words), value)
        if not self.view().isVisible():
            self.setCurrentIndex(max(0, self.findData(chosen)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past it must not change it.

    def paintEvent(self, _: QPaintEvent) -> None:
        box = QRectF(self.rect())
        ink = "faint" if not self.isEnabled() else "text" if self.value else "muted"
        with painting(self) as painter:
            fill(painter, box, "raised", 7)
            outline(painter, box, "accent" if self.hasFocus() else "outline", 7)
            draw_text(painter, box.adjusted(10, 0, -26, 0), self.currentText(), ink, self.font())
            draw_icon(painter, box.adjusted(box.width() - 28, 0, 0, 0), "caret-down", "muted", 12)


class Tick(QCheckBox):
    def __init__(self, text: str) -> None:
        super().__init__(menu_text(text))
        self._words = text
        self.setAccessibleName(text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        return QSize(QFontMetrics(self.font()).horizontalAdvance(self._words) + TICK + 14, HEIGHT)

    def paintEvent(self, _: QPaintEvent) -> None:
        tick = QRectF(3, (self.height() - TICK) // 2, TICK, TICK)
        with painting(self) as painter:
            draw_tick(painter, tick, "on" if self.isChecked() else "off")
            if self.hasFocus():
                outline(painter, tick.adjusted(-3, -3, 3, 3), "accent", 7, 2)
            words = self.rect().adjusted(TICK + 11, 0, 0, 0)
            draw_text(painter, words, self._words, "text", self.font())
