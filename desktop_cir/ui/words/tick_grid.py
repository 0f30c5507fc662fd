"""Pictures that are all ticked until the user unticks the wrong ones."""

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from desktop_cir.library.content import PictureKey
from desktop_cir.ui.panes.tile import draw_tile
from desktop_cir.ui.sheets.row_painters import SCROLL_BAR_ROOM
from desktop_cir.ui.sheets.rows import Index, Row, RowList
from desktop_cir.ui.state.images import Images
from desktop_cir.ui.widgets.keys import RETURN_KEYS
from desktop_cir.ui.widgets.painting import SMOOTH, draw_icon, fill, inset, outline
from desktop_cir.ui.widgets.theme import colour

ACROSS = 6
DOWN = 3
PADDING = 5


class TickGrid(RowList):
    """`picked` comes for a click or Space, and only `confirmed` for Return."""

    def __init__(self, images: Images) -> None:
        super().__init__("Pictures that seem to deserve the tag")
        self.keys: list[PictureKey] = []
        self.unticked: set[PictureKey] = set()
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setItemDelegate(_Tiles(self, images))
        self.picked.connect(self._toggle)
        images.arrived.connect(self.viewport().update)

    def show_pictures(self, keys: list[PictureKey]) -> None:
        if keys != self.keys:
            self.keys, self.unticked = keys, set()
            self._show_ticks()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in RETURN_KEYS:
            self.confirmed.emit()
        else:
            super().keyPressEvent(event)

    def _toggle(self) -> None:
        self.unticked ^= {self.keys[self.currentIndex().row()]}
        self._show_ticks()

    def _show_ticks(self) -> None:
        self.show_rows(
            [
                Row(str(key), f"Picture {at}", tick="off" if key in self.unticked else "on")
                for at, key in enumerate(self.keys, 1)
            ]
        )


class _Tiles(QStyledItemDelegate):
    def __init__(self, grid: TickGrid, images: Images) -> None:
        super().__init__(grid)
        self._grid, self._images = grid, images

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        """They all fit, so that none is accepted unseen."""
        across, down = (self._grid.width() - SCROLL_BAR_ROOM) // ACROSS, self._grid.height() // DOWN
        return QSize(across, min(down, across * 5 // 4))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.setRenderHints(SMOOTH)
        grid, key = self._grid, self._grid.keys[index.row()]
        box = option.rect.adjusted(PADDING, PADDING, -PADDING, -PADDING)
        draw_tile(painter, box, self._images, key)
        is_wrong = key in grid.unticked
        if is_wrong:
            veil = colour("canvas")
            veil.setAlphaF(0.7)
            fill(painter, box, veil, 8)
        tick = QRect(box.x() + 7, box.y() + 7, 20, 20)
        fill(painter, tick, "scrim" if is_wrong else "accent", 10)
        draw_icon(painter, tick, "x-bold" if is_wrong else "check-bold", "on_accent", 12)
        if grid.hasFocus() and index == grid.currentIndex():
            outline(painter, inset(box, -4), "accent", 12, 2.5)
