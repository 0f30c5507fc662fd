"""A few pictures in a row, as large as its width allows."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop_cir.library.content import PictureKey
from desktop_cir.ui.panes.tile import draw_tile
from desktop_cir.ui.state.images import Images
from desktop_cir.ui.widgets.painting import painting
from desktop_cir.ui.widgets.text import readable

GAP = 8
LARGEST = 190


class PictureRow(QWidget):
    def __init__(self, images: Images, name: str, keys: Sequence[PictureKey], across: int) -> None:
        super().__init__()
        self._images, self.keys, self._across = images, keys[:across], across
        self.setAccessibleName(readable(name))
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        images.arrived.connect(self.update)

    def heightForWidth(self, width: int) -> int:
        return max(16, min(LARGEST, (width + GAP) // self._across - GAP))

    def sizeHint(self) -> QSize:
        return QSize(0, self.heightForWidth(self.width()))

    def paintEvent(self, _: QPaintEvent) -> None:
        side = self.heightForWidth(self.width())
        with painting(self) as painter:
            for at, key in enumerate(self.keys):
                draw_tile(painter, QRect(at * (side + GAP), 0, side, side), self._images, key)
