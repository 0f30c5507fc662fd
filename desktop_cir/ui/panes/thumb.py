"""A small picture that can be pressed, and taken away."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPaintEvent

from desktop_cir.library.content import PictureKey
from desktop_cir.search.request import Crop, Source
from desktop_cir.ui.panes.dragging import is_drag
from desktop_cir.ui.state.images import Images
from desktop_cir.ui.widgets.painting import draw_icon, draw_image, fill, inset, outline, painting
from desktop_cir.ui.widgets.pressable import Removable
from desktop_cir.ui.widgets.text import tooltip


def as_key(source: Source) -> PictureKey:
    assert isinstance(source, PictureKey), "The window names every picture by its content."
    return source


class Thumb(Removable):
    dragged = Signal()

    def __init__(
        self,
        images: Images,
        key: PictureKey,
        side: int,
        name: str,
        *,
        clicked: Callable[[], object],
        remove: Callable[[], object] | None = None,
        crop: Crop | None = None,
        is_disliked: bool = False,
    ) -> None:
        super().__init__(clicked, remove)
        self.key, self.is_disliked = key, is_disliked
        self._pressed_at: QPoint | None = None
        self._images, self._crop = images, crop
        self.setFixedSize(side, side)
        self.setAccessibleName(name)
        self.setToolTip(tooltip(name))
        images.arrived.connect(self.update)

    @property
    def cross(self) -> QRect:
        return QRect(self.width() - 22, 0, 22, 22)

    def paintEvent(self, _: QPaintEvent) -> None:
        box, radius = self.rect(), 10 if self.width() > 60 else 7
        image = self._image()
        with painting(self) as painter:
            fill(painter, box, "tile", radius)
            if image:
                painter.setOpacity(0.3 if self.is_disliked else 1)
                draw_image(painter, box, image, radius)
                painter.setOpacity(1)
            if self.is_disliked:
                draw_icon(painter, box, "thumbs-down-fill", "text")
            outline(
                painter, box, *("accent", radius, 2) if self.hasFocus() else ("hairline", radius)
            )
            if self._remove and (self.underMouse() or self.hasFocus()):
                fill(painter, inset(self.cross, 3), "scrim", 8)
                draw_icon(painter, self.cross, "x-bold", "on_accent", 10)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position().toPoint()
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isDown() and is_drag(self._pressed_at, event.position().toPoint()):
            self.setDown(False)
            self.dragged.emit()

    def _image(self) -> QImage | None:
        # Half as large again, since only the middle of a long picture is shown.
        side = 1.5 * self.width() * self.devicePixelRatioF()
        if not self._crop:
            return self._images.best(self.key, side)
        if not (preview := self._images.preview(self.key, 4 * side)):
            return None
        scale = preview.image.width() / preview.original_size.width()
        x, y, width, height = (int(part * scale) for part in self._crop)
        return preview.image.copy(x, y, max(1, width), max(1, height))
