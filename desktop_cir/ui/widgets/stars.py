"""A rating that can be pressed."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QWidget

from desktop_cir.library.ratings import MAX_STARS
from desktop_cir.ui.widgets.painting import draw_icon, painting
from desktop_cir.ui.widgets.text import counted

HEIGHT = 26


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
