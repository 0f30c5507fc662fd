"""The reference, on which a rectangle picks the part to search for."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainterPath, QPaintEvent

from desktop_cir.search.request import Crop
from desktop_cir.ui.panes.picture_view import RADIUS, PictureView
from desktop_cir.ui.state.images import Images
from desktop_cir.ui.widgets.keys import REMOVE_KEYS, RETURN_KEYS
from desktop_cir.ui.widgets.painting import fill, outline, painting
from desktop_cir.ui.widgets.theme import colour

WHOLE = QRectF(0, 0, 1, 1)
SMALLEST = 0.04
KEY_STEP = 0.05
GRIP = 9
ARROWS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-KEY_STEP, 0),
    Qt.Key.Key_Right: QPointF(KEY_STEP, 0),
    Qt.Key.Key_Up: QPointF(0, -KEY_STEP),
    Qt.Key.Key_Down: QPointF(0, KEY_STEP),
}


class RegionPicker(PictureView):
    """The region is held in shares of the picture's sides."""

    picked = Signal(object)  # a Crop

    def __init__(self, images: Images) -> None:
        super().__init__(images)
        self._region = self._applied = WHOLE
        self.knows_size = False
        self._fixed_corner: QPointF | None = None
        self._held_at: QPointF | None = None
        self.setAccessibleName("The part of the reference to search for")
        self.setAccessibleDescription("Arrows move it, Shift resizes it, and Enter searches.")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)

    @property
    def is_whole(self) -> bool:
        return self._applied == WHOLE

    def show_crop(self, crop: Crop | None) -> None:
        width, height = self.original_size.width(), self.original_size.height()
        x, y, across, down = crop or (0, 0, width, height)
        region = QRectF(x / width, y / height, across / width, down / height)
        if region != self._applied:
            self._region = self._applied = region
            self.update()

    def pick_whole(self) -> None:
        self._region = WHOLE
        self._apply()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        box = self._on_screen(self._region)
        with painting(self) as painter:
            if self._region != WHOLE:
                tile, around = QPainterPath(), QPainterPath()
                tile.addRoundedRect(self.rect(), RADIUS, RADIUS)
                around.addRect(self.picture_box)
                around.addRect(box)  # The odd-even rule makes this a hole.
                painter.setOpacity(0.65)
                painter.fillPath(tile.intersected(around), colour("scrim"))
                painter.setOpacity(1)
                outline(painter, box, "on_accent", 0.75, 1.5)
                for corner in _corners(box):
                    fill(painter, QRectF(corner - QPointF(4, 4), QSizeF(8, 8)), "on_accent", 4)
            if self.hasFocus():
                outline(painter, self.rect(), "accent", RADIUS, 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        point = self._in_shares(event.position())
        if (corner := self._corner_at(event.position())) is not None:
            self._fixed_corner = _corners(self._region)[corner - 2]
        elif self._region != WHOLE and self._region.contains(point):
            self._held_at = point - self._region.topLeft()
        else:
            self._fixed_corner = point

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, shape = self._in_shares(event.position()), Qt.CursorShape
        if self._fixed_corner is not None:
            self._region = QRectF(self._fixed_corner, point).normalized()
        elif self._held_at is not None:
            self._region = _kept_inside(QRectF(point - self._held_at, self._region.size()))
        elif (corner := self._corner_at(event.position())) is not None:
            self.setCursor(shape.SizeBDiagCursor if corner % 2 else shape.SizeFDiagCursor)
        else:
            is_inside = self._region != WHOLE and self._region.contains(point)
            self.setCursor(shape.SizeAllCursor if is_inside else shape.CrossCursor)
        self.update()

    def mouseReleaseEvent(self, _: QMouseEvent) -> None:
        self._fixed_corner = self._held_at = None
        if min(self._region.width(), self._region.height()) < SMALLEST:  # A slip of the hand.
            self._region = self._applied
        self._apply()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (step := ARROWS.get(event.key())) is not None:
            region = QRectF(0.25, 0.25, 0.5, 0.5) if self._region == WHOLE else self._region
            is_resize = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            resized = region.adjusted(0, 0, step.x(), step.y())
            self._region = _kept_inside(resized if is_resize else region.translated(step))
            self.update()
        elif event.key() in RETURN_KEYS:
            self._apply()
        elif event.key() in REMOVE_KEYS:
            self.pick_whole()
        else:
            super().keyPressEvent(event)

    def _apply(self) -> None:
        self.update()
        if not self.knows_size:
            self._region = self._applied
        elif self._region != self._applied:
            width, height = self.original_size.width(), self.original_size.height()
            region = self._region
            x, y = int(region.x() * width), int(region.y() * height)
            across, down = int(region.width() * width), int(region.height() * height)
            self.picked.emit(Crop(x, y, max(1, across), max(1, down)))

    def _corner_at(self, point: QPointF) -> int | None:
        corners = [] if self._region == WHOLE else _corners(self._on_screen(self._region))
        near = (at for at, each in enumerate(corners) if (each - point).manhattanLength() < GRIP)
        return next(near, None)

    def _in_shares(self, point: QPointF) -> QPointF:
        box = self.picture_box
        x, y = (point.x() - box.x()) / box.width(), (point.y() - box.y()) / box.height()
        return QPointF(min(max(x, 0), 1), min(max(y, 0), 1))

    def _on_screen(self, region: QRectF) -> QRectF:
        box = self.picture_box
        left, top = box.x() + region.x() * box.width(), box.y() + region.y() * box.height()
        return QRectF(left, top, region.width() * box.width(), region.height() * box.height())


def _corners(box: QRectF) -> list[QPointF]:
    return [box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft()]


def _kept_inside(region: QRectF) -> QRectF:
    width, height = (min(max(side, SMALLEST), 1) for side in (region.width(), region.height()))
    x, y = min(max(region.x(), 0), 1 - width), min(max(region.y(), 0), 1 - height)
    return QRectF(x, y, width, height)
