"""The idea of the program in three pictures, for the first run."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QFont, QFontMetrics, QImage, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from desktop_cir.ui.state import jobs
from desktop_cir.ui.state.images import as_image
from desktop_cir.ui.state.lane import Lane
from desktop_cir.ui.widgets import theme
from desktop_cir.ui.widgets.painting import (
    CENTRE,
    draw_icon,
    draw_image,
    draw_text,
    fill,
    outline,
    painting,
)

SIDE = 120
GAP = 36
CAPTION = 26
# A product of the sample, and the words that lead to it.
STORY = {
    "Brown ankle boot with buckle": "like this",
    "Red ankle boot with buckle": "but in red",
    "Red ankle boot": "no buckle",
}


class WelcomePicture(QWidget):
    def __init__(self, lane: Lane) -> None:
        super().__init__()
        self._lane = lane
        self.images: list[QImage] = []
        self.setFixedSize(len(STORY) * (SIDE + GAP) - GAP, SIDE + CAPTION + 28)
        self.setAccessibleName("A brown boot becomes red, and then loses its buckle")

    def showEvent(self, _: QShowEvent) -> None:
        side = round(SIDE * self.devicePixelRatioF())
        # It is only decoration, so a failure leaves the tiles empty.
        self._lane.run(
            jobs.draw_products, list(STORY), side, then=self._take, failed=lambda _: None
        )

    def paintEvent(self, _: QPaintEvent) -> None:
        font = theme.font(13, QFont.Weight.Medium)
        with painting(self) as painter:
            for index, words in enumerate(STORY.values()):
                box = QRect(index * (SIDE + GAP), 0, SIDE, SIDE)
                fill(painter, box, "tile", 14)
                if self.images:
                    draw_image(painter, box, self.images[index], 14)
                outline(painter, box, "hairline", 14)
                if index:
                    draw_icon(painter, QRect(box.x() - GAP, 0, GAP, SIDE), "arrow-right", "faint")
                width = QFontMetrics(font).horizontalAdvance(words) + 24
                caption = QRect(box.x() + (SIDE - width) // 2, SIDE + 10, width, CAPTION)
                fill(painter, caption, "accent_soft" if index else "tile", CAPTION / 2)
                draw_text(painter, caption, words, "accent_text" if index else "text", font, CENTRE)

    def _take(self, pictures: list[jobs.Pixels]) -> None:
        self.images = [as_image(pixels) for pixels in pictures]
        self.update()
