"""A word on offer: only an outline, so that it reads as not yet chosen."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPaintEvent, QPen

from desktop_cir.ui.widgets import theme
from desktop_cir.ui.widgets.painting import draw_icon, draw_text, fill, inset, outline, painting
from desktop_cir.ui.widgets.pressable import Removable
from desktop_cir.ui.widgets.text import readable, tooltip

HEIGHT = 24
MAX_TEXT_WIDTH = 180


class Suggestion(Removable):
    def __init__(
        self,
        text: str,
        name: str,
        accept: Callable[[], object],
        reject: Callable[[], object] | None = None,
    ) -> None:
        """`name` says what pressing it does."""
        super().__init__(accept, reject)
        self.words, self._font = readable(text), theme.font(12)
        self.setAccessibleName(readable(name))
        self.setToolTip(tooltip(name, "The cross rejects it" if reject else ""))

    def sizeHint(self) -> QSize:
        text = min(QFontMetrics(self._font).horizontalAdvance(self.words), MAX_TEXT_WIDTH)
        return QSize(22 + text + (HEIGHT if self._remove else 11), HEIGHT)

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
            words = box.adjusted(22, 0, 2 - HEIGHT if self._remove else -9, 0)
            draw_text(painter, words, self.words, ink, self._font)
            if self._remove:
                draw_icon(painter, self.cross, "x-bold", "muted" if ink == "text" else "faint", 10)
