"""One whole picture, as large as its space allows."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop_cir.library.content import Facts, PictureKey
from desktop_cir.ui.panes.mounting import draw_mounted, draw_whole
from desktop_cir.ui.state.images import Images
from desktop_cir.ui.widgets.painting import draw_whole_image, fill, fitted, outline, painting

RADIUS = 8


class PictureView(QWidget):
    """For the side pane: it is square, so that what lies under it stays put."""

    def __init__(self, images: Images) -> None:
        super().__init__()
        self._images = images
        self.key: PictureKey | None = None
        self.original_size = QSize(1, 1)
        self._facts: Facts | None = None
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        images.arrived.connect(self.update)

    def show_picture(
        self, key: PictureKey, original_size: QSize, facts: Facts | None = None
    ) -> None:
        """Given its facts, it is mounted as on its card."""
        self.key, self.original_size, self._facts = key, original_size, facts
        self.update()

    def heightForWidth(self, width: int) -> int:
        return width

    @property
    def picture_box(self) -> QRectF:
        return fitted(self.original_size, self.rect())

    @property
    def side(self) -> float:
        return max(self.width(), self.height()) * self.devicePixelRatioF()

    def image(self) -> QImage | None:
        return self._images.best(self.key, self.side) if self.key else None

    def paintEvent(self, _: QPaintEvent) -> None:
        box = self.picture_box
        with painting(self) as painter:
            fill(painter, self.rect(), "hover", RADIUS)
            image = self.image()
            if image and self._facts and self._facts.transparent:
                draw_mounted(painter, self.rect(), image, self._facts, RADIUS)
            elif image and self._facts:
                draw_whole(painter, self.rect(), image, RADIUS)
            elif image:
                draw_whole_image(painter, box, image, RADIUS, self.rect())
            outline(painter, self.rect(), "hairline", RADIUS)
