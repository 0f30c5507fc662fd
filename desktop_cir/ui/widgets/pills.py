"""A name that can be pressed or taken away, and a row of stars."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QPushButton, QWidget

from desktop_cir.library.ratings import MAX_STARS
from desktop_cir.ui.widgets import theme
from desktop_cir.ui.widgets.painting import draw_icon, draw_text, fill, outline, painting
from desktop_cir.ui.widgets.text import counted, readable, tooltip

HEIGHT = 26
MAX_TEXT_WIDTH = 240


class Pill(QPushButton):
    def __init__(
        self,
        text: str,
        icon: str,
        clicked: Callable[[], object],
        remove: Callable[[], object],
        *,
        is_lit: bool = False,
    ) -> None:
        super().__init__()
        self.words, self._icon, self._remove = readable(text), icon, remove
        self._is_lit, self._font = is_lit, theme.font(13 if is_lit else 12, QFont.Weight.Medium)
        self.setAccessibleName(self.words)
        self.setAccessibleDescription("Delete removes it.")
        self.setToolTip(tooltip(text))
        self.setAutoDefault(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: clicked())

    @property
    def cross(self) -> QRect:
        return QRect(self.width() - HEIGHT, 0, HEIGHT, HEIGHT)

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

    def mousePressEvent(self, event: QMouseEvent) -> None:
        on_cross = self.cross.contains(event.position().toPoint())
        if on_cross and event.button() == Qt.MouseButton.LeftButton:
            self._remove()
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove()
        else:
            super().keyPressEvent(event)


class Stars(QWidget):
    """Pressing the last lit star clears the rating. The keyboard has 0 to 5 instead."""

    chosen = Signal(int)

    def __init__(self, unlit: str = "faint", pitch: int = 19) -> None:
        super().__init__()
        self._unlit, self._pitch, self.stars = unlit, pitch, 0
        self.setFixedSize(MAX_STARS * pitch, HEIGHT)
        self.setToolTip("Rating  (0 to 5)")
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_stars(self, stars: int) -> None:
        self.stars = stars
        self.setAccessibleName(counted(stars, "star"))
        self.update()

    def box(self, star: int) -> QRect:
        return QRect((star - 1) * self._pitch, 0, self._pitch, HEIGHT)

    def paintEvent(self, _: QPaintEvent) -> None:
        with painting(self) as painter:
            for star in range(1, MAX_STARS + 1):
                icon, ink = ("star-fill", "partly") if star <= self.stars else ("star", self._unlit)
                draw_icon(painter, self.box(star), icon, ink, self._pitch - 4)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            star = min(MAX_STARS, int(event.position().x()) // self._pitch + 1)
            self.chosen.emit(0 if star == self.stars else star)
