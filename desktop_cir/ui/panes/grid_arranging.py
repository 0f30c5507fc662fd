"""Dragging a collection's cards to another place in it."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QTimer
from PySide6.QtGui import QDropEvent

from desktop_cir.ui import transfer
from desktop_cir.ui.panes.grid import Grid
from desktop_cir.ui.panes.grid_geometry import GAP, TOP
from desktop_cir.ui.state.open_library import OpenLibrary

EDGE = 48  # Holding a drag this near the top or bottom scrolls.
FRAME_MS = 16


class GridArranging(QObject):
    def __init__(self, grid: Grid, library: OpenLibrary) -> None:
        super().__init__(grid)
        self._grid, self._library = grid, library
        self._pointer = QPoint()
        self._scroller = QTimer(self, interval=FRAME_MS)
        self._scroller.timeout.connect(self._scroll)
        grid.viewport().installEventFilter(self)
        library.listing.changed.connect(self._follow)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DragLeave:
            self._stop()
        if not isinstance(event, QDropEvent):
            return False
        if not transfer.is_selection(event.mimeData()):
            event.ignore()  # On to the window, which searches with it.
            return True
        self._pointer = event.position().toPoint()
        if event.type() == QEvent.Type.Drop:
            self._move()
            self._stop()
        else:
            self._scroller.start()
            self._grid.show_insertion(self._gap()[1])
        transfer.accept_as_copy(event)
        return True

    def _follow(self) -> None:
        self._grid.viewport().setAcceptDrops(self._library.listing.can_arrange)

    def _gap(self) -> tuple[int, QRect]:
        """The index that the cards would go before, and the line that shows it."""
        grid, geometry = self._grid, self._grid.geometry_now
        row = max(0, self._pointer.y() + grid.offset - TOP) // geometry.pitch
        indices = range(geometry.count)[row * geometry.columns :][: geometry.columns]
        ahead = (at for at in indices if self._pointer.x() < geometry.box(at).center().x())
        if (index := next(ahead, None)) is not None:
            box = geometry.box(index)
            x = box.left() - GAP // 2
        else:
            index = indices.stop if indices else geometry.count
            box = geometry.box(index - 1)
            x = box.right() + 1 + GAP // 2
        return index, QRect(x - 2, box.top() - grid.offset, 4, box.height())

    def _move(self) -> None:
        sheet, index = self._library.sheet, self._gap()[0]
        before = sheet.entry(index) if index < len(sheet) else None
        if name := self._library.search.view.collection:
            members = sheet.selection().members
            self._library.curator.move(name, members, before.member if before else None)

    def _scroll(self) -> None:
        y, height = self._pointer.y(), self._grid.viewport().height()
        if by := min(0, y - EDGE) + max(0, y - height + EDGE):
            self._grid.verticalScrollBar().setValue(self._grid.offset + by // 3)
            self._grid.show_insertion(self._gap()[1])

    def _stop(self) -> None:
        self._scroller.stop()
        self._grid.show_insertion(None)
