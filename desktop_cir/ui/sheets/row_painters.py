"""How a `RowList` shows its rows: as lines, or as cards side by side."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from desktop_cir.ui.sheets.controls import TICK, draw_tick
from desktop_cir.ui.sheets.rows import EXCLUDE_WIDTH, Index, Row, RowList
from desktop_cir.ui.state.images import Images
from desktop_cir.ui.widgets.keys import has_keyboard
from desktop_cir.ui.widgets.painting import (
    LEFT,
    RIGHT,
    SMOOTH,
    draw_icon,
    draw_text,
    draw_whole_image,
    fill,
    fitted,
    inset,
    outline,
)
from desktop_cir.ui.widgets.theme import font

MIDDLE = Qt.TextElideMode.ElideMiddle
CAPTION_HEIGHT = 60
SCROLL_BAR_ROOM = 14


class _Painter(QStyledItemDelegate):
    def __init__(self, rows: RowList, images: Images | None) -> None:
        super().__init__(rows)
        self._list, self._images = rows, images
        rows.setItemDelegate(self)
        if images:
            images.arrived.connect(self._repaint)

    def _repaint(self) -> None:
        self._list.viewport().update()

    def _has_keyboard(self, index: Index) -> bool:
        return has_keyboard(self._list) and index == self._list.currentIndex()

    def _draw_picture(self, painter: QPainter, tile: QRectF, row: Row, radius: int) -> None:
        fill(painter, tile, "tile", radius)
        side = tile.width() * self._list.devicePixelRatioF()
        if (
            self._images
            and row.picture_id
            and (image := self._images.thumbnail(row.picture_id, side))
        ):
            draw_whole_image(painter, fitted(image.size(), tile), image, radius, tile)
        outline(painter, tile, "hairline", radius)


class Lines(_Painter):
    def __init__(self, rows: RowList, height: int = 28, images: Images | None = None) -> None:
        super().__init__(rows, images)
        self._height = height

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, self._height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.setRenderHints(SMOOTH)
        row, box = self._list.rows[index.row()], QRectF(option.rect).adjusted(0, 0, 0, -1)
        if row.is_heading:
            bold = font(11, QFont.Weight.DemiBold)
            draw_text(painter, box.adjusted(9, 6, 0, 0), row.text, "muted", bold)
            return
        is_current = index == self._list.currentIndex()
        is_hot = bool(option.state & QStyle.StateFlag.State_MouseOver)
        if option.state & QStyle.StateFlag.State_Selected and not row.tick:
            fill(painter, box, "pressed", 7)
        elif is_hot or (is_current and self._list.hasFocus()):
            fill(painter, box, "hover", 7)
        if self._has_keyboard(index):
            outline(painter, box, "accent", 7, 1.5)
        words = box.adjusted(self._draw_sign(painter, box, row), 0, -9, 0)
        if row.can_exclude:
            words.setRight(box.right() - EXCLUDE_WIDTH - 2)
            if is_hot or (is_current and self._list.hasFocus()):
                end = box.adjusted(box.width() - EXCLUDE_WIDTH, 0, 0, 0)
                draw_icon(painter, end, "minus-circle", "muted")
        if row.note:
            draw_text(
                painter, words, row.note, "accent_text" if row.is_lit else "muted", font(12), RIGHT
            )
            words.adjust(0, 0, -QFontMetrics(font(12)).horizontalAdvance(row.note) - 10, 0)
        self._draw_words(painter, words, row)

    def _draw_sign(self, painter: QPainter, box: QRectF, row: Row) -> float:
        """Returns how far in the words start."""
        sign = QRectF(box.x() + 9, int(box.center().y() - TICK / 2), TICK, TICK)
        if row.picture_id:
            side = box.height() - 10
            self._draw_picture(painter, QRectF(box.x() + 5, box.y() + 5, side, side), row, 5)
            return side + 15
        if row.tick:
            draw_tick(painter, sign, row.tick, is_round=row.is_one_of)
        elif row.icon:
            draw_icon(painter, sign, row.icon, "accent_text" if row.is_lit else "muted")
        return TICK + 18 if row.tick or row.icon else 9

    def _draw_words(self, painter: QPainter, box: QRectF, row: Row) -> None:
        ink = "accent_text" if row.is_lit else "text"
        if not row.hint:
            draw_text(painter, box, row.text, ink, font(13))
            return
        line = QRectF(box.x(), box.center().y() - 17, box.width(), 18)
        draw_text(painter, line, row.text, ink, font(13, QFont.Weight.Medium), LEFT, MIDDLE)
        draw_text(painter, line.translated(0, 17), row.hint, "muted", font(12), LEFT, MIDDLE)


class Cards(_Painter):
    def __init__(self, rows: RowList, images: Images) -> None:
        super().__init__(rows, images)
        rows.setFlow(QListView.Flow.LeftToRight)
        rows.setWrapping(True)
        rows.setResizeMode(QListView.ResizeMode.Adjust)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        """A pair gets larger cards, in which differences show."""
        across = 2 if len(self._list.rows) <= 2 else 3
        side = (self._list.width() - SCROLL_BAR_ROOM) // across
        return QSize(side, side + CAPTION_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.setRenderHints(SMOOTH)
        row, box = self._list.rows[index.row()], inset(option.rect, 7)
        tile = QRectF(box.x(), box.y(), box.width(), box.width())
        self._draw_picture(painter, tile, row, 9)
        if index == self._list.currentIndex():
            outline(painter, inset(tile, -4), "accent" if self._list.hasFocus() else "faint", 13, 2)
        line = QRectF(box.x(), tile.bottom() + 8, box.width(), 18)
        draw_text(painter, line, row.text, "text", font(13, QFont.Weight.Medium), LEFT, MIDDLE)
        draw_text(painter, line.translated(0, 18), row.note, "muted", font(12))
        line.translate(0, 36)
        draw_icon(painter, QRectF(line.x(), line.y(), 14, 18), row.icon, "muted", 14)
        start = Qt.TextElideMode.ElideLeft
        draw_text(painter, line.adjusted(19, 0, 0, 0), row.hint, "muted", font(12), LEFT, start)
