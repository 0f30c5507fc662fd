"""A picture that is known only by its content, shown whole."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from desktop_cir.library.content import PictureKey
from desktop_cir.ui.panes.mounting import draw_whole
from desktop_cir.ui.state.images import Images
from desktop_cir.ui.widgets.painting import draw_icon, fill, outline, painting


def draw_tile(painter: QPainter, box: QRect, images: Images, key: PictureKey | None) -> None:
    """Without a key it stands for a search by words alone."""
    radius = 8 if box.width() > 80 else 6
    side = max(box.width(), box.height()) * painter.device().devicePixelRatioF()
    fill(painter, box, "tile", radius)
    if not key:
        draw_icon(painter, box, "text-aa", "faint", min(32, box.width() * 0.4))
    elif image := images.best(key, side):
        draw_whole(painter, box, image, radius)
    elif images.problem(key, side):
        draw_icon(painter, box, "question", "faint", min(32, box.width() * 0.4))
    outline(painter, box, "hairline", radius)


class Tile(QWidget):
    def __init__(self, images: Images, name: str) -> None:
        super().__init__()
        self._images = images
        self.key: PictureKey | None = None
        self._following: PictureKey | None = None
        self.setAccessibleName(name)
        images.arrived.connect(self.update)

    def show_picture(self, key: PictureKey | None, following: PictureKey | None = None) -> None:
        """`following` is loaded ahead."""
        self.key, self._following = key, following
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with painting(self) as painter:
            draw_tile(painter, self.rect(), self._images, self.key)
        if self._following:
            side = max(self.width(), self.height()) * self.devicePixelRatioF()
            self._images.best(self._following, side)
