"""A word on offer: only an outline, so that it reads as not yet chosen."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPaintEvent, QPen
from PySide6.QtWidgets import QPushButton

from desktop_cir.ui.widgets import theme
from desktop_cir.ui.widgets.painting import draw_icon, draw_text, fill, inset, outline, painting
from desktop_cir.ui.widgets.text import readable, tooltip

HEIGHT = 24
MAX_TEXT_WIDTH = 180


class Suggestion(QPushButton):
    def __init__(
        self,
        text: str,
        name: str,
        accept: Callable[[], object],
        reject: Callable[[], object] | None = None,
    ) -> None:
        """`name` says what pressing it does."""
        super().__init__()
        self.words, self._reject, self._font = readable(text), reject, theme.font(12)
        self.setAccessibleName(readable(name))
        self.setAccessibleDescription("Delete rejects it." if reject else "")
        self.setToolTip(tooltip(name, "The cross rejects it" if reject else ""))
        self.setAutoDefault(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: accept())

    @property
    def cross(self) -> QRect:
        return QRect(self.width() - HEIGHT, 0, HEIGHT, HEIGHT)

    def sizeHint(self) -> QSize:
        text = min(QFontMetrics(self._font).horizontalAdvance(self.words), MAX_TEXT_WIDTH)
        return QSize(22 + text + (HEIGHT if self._reject else 11), HEIGHT)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, _: QPaintEvent) -> None:
        box, ink = self.rect(), "text" if self.underMouse() else "muted"
        with painting(self) as painter:
            if self.underMouse():
                fill(painter, box, "hover", HEIGHT / 2)
            if self.hasFocus():
                outline(painter, box, "accent", HEIGHT / 2, 2)
            else:
                painter.setPen(QPen(theme.colour("faint"), 1, Qt.PenStyle.DotLine))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(inset(box, 0.5), HEIGHT / 2, HEIGHT / 2)
            draw_icon(painter, QRect(2, 0, 22, HEIGHT), "plus-bold", ink, 10)
            words = box.adjusted(22, 0, 2 - HEIGHT if self._reject else -9, 0)
            draw_text(painter, words, self.words, ink, self._font)
            if self._reject:
                draw_icon(painter, self.cross, "x-bold", "muted" if ink == "text" else "faint", 10)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        on_cross = self.cross.contains(event.position().toPoint())
        if self._reject and on_cross and event.button() == Qt.MouseButton.LeftButton:
            self._reject()
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._reject and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._reject()
        else:
            super().keyPressEvent(event)
