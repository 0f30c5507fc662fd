"""Drag originals out to other programs, or back into the search."""

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QDrag, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

from desktop_cir.library.pictures import Picture
from desktop_cir.ui import transfer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets import theme
from desktop_cir.ui.widgets.painting import CENTRE, draw_image, draw_text, fill, painting

SIDE = 88


def is_drag(pressed_at: QPoint | None, now_at: QPoint) -> bool:
    distance = 0 if pressed_at is None else (now_at - pressed_at).manhattanLength()
    return distance >= QApplication.startDragDistance()


def drag_out(
    source: QWidget, library: OpenLibrary, pictures: list[Picture], *, is_selection: bool = False
) -> None:
    # Reading a large selection can outlast the gesture.
    if (
        not (pictures or is_selection)
        or not QApplication.mouseButtons() & Qt.MouseButton.LeftButton
    ):
        return
    drag = QDrag(source)
    data = transfer.pack(pictures, library.folder)
    drag.setMimeData(transfer.as_selection(data) if is_selection else data)
    drag.setPixmap(_under_the_pointer(library, pictures, source.devicePixelRatioF()))
    drag.setHotSpot(QPoint(-12, -12))
    # Copy alone is on offer, so that no file manager can move an original.
    drag.exec(Qt.DropAction.CopyAction)


def _under_the_pointer(library: OpenLibrary, pictures: list[Picture], ratio: float) -> QPixmap:
    pixmap = QPixmap(round(SIDE * ratio), round(SIDE * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    images, box = library.images, QRect(0, 0, SIDE, SIDE)
    with painting(pixmap) as painter:
        fill(painter, box, "tile", 8)
        for first in pictures[:1]:
            if image := images.thumbnail(first.id, SIDE) or images.thumbnail(first.key, SIDE):
                draw_image(painter, box, image, 8)
        if len(pictures) > 1:
            text = f"{len(pictures):,}"
            badge = QRect(4, 4, 14 + 8 * len(text), 22)
            fill(painter, badge, "accent", 11)
            draw_text(painter, badge, text, "on_accent", theme.font(12), CENTRE)
    return pixmap
