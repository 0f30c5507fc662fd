"""A name that can be pressed or taken away."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QFont, QFontMetrics, QPaintEvent

from desktop_cir.ui.widgets import theme
from desktop_cir.ui.widgets.painting import draw_icon, draw_text, fill, outline, painting
from desktop_cir.ui.widgets.pressable import Removable
from desktop_cir.ui.widgets.text import readable, tooltip

HEIGHT = 26
MAX_TEXT_WIDTH = 240


class Pill(Removable):
    def __init__(
        self,
        text: str,
        icon: str,
        clicked: Callable[[], object],
        remove: Callable[[], object],
        *,
        is_lit: bool = False,
    ) -> None:
        super().__init__(clicked, remove)
        self.words, self._icon = readable(text), icon
        self._is_lit, self._font = is_lit, theme.font(13 if is_lit else 12, QFont.Weight.Medium)
        self.setAccessibleName(self.words)
        self.setToolTip(tooltip(text))

    def sizeHint(self) -> QSize:
        text = QFontMetrics(self._font).horizontalAdvance(self.words)
        return QSize(min(text, MAX_TEXT_WIDTH) + 2 * HEIGHT, HEIGHT)

    def paintEvent(self, _: QPaintEvent) -> None:
        ink = "accent_text" if self._is_lit else "muted"
        with painting(self) as painter:
            fill(painter, self.rect(), "accent_soft" if self._is_lit else "pressed", HEIGHT / 2)
            if self.hasFocus():
                outline(painter, self.rect(), "accent", HEIGHT / 2, 2)
            draw_icon(painter, QRect(2, 0, HEIGHT, HEIGHT), self._icon, ink, 14)
            words = self.rect().adjusted(HEIGHT, 0, 3 - HEIGHT, 0)
            draw_text(painter, words, self.words, ink if self._is_lit else "text", self._font)
            painter.setOpacity(1 if self.underMouse() else 0.55)
            draw_icon(painter, self.cross, "x-bold", ink, 10)
