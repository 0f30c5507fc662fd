"""What the mouse does in the grid: hover, select, press a card's buttons, drag out."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from desktop_cir.ui.panes.card import HINTS
from desktop_cir.ui.panes.dragging import drag_out, is_drag
from desktop_cir.ui.panes.grid import Grid
from desktop_cir.ui.picture_actions import PictureActions
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.actions import pop_up
from desktop_cir.ui.widgets.text import tooltip

Modifier = Qt.KeyboardModifier


class GridPointer(QObject):
    zoomed = Signal(int)  # in eighths of a degree of the wheel

    def __init__(self, grid: Grid, library: OpenLibrary, actions: PictureActions) -> None:
        super().__init__(grid)
        self._grid, self._library, self._sheet, self._actions = (
            grid,
            library,
            library.sheet,
            actions,
        )
        self._pressed_at: QPoint | None = None
        grid.viewport().setMouseTracking(True)
        grid.viewport().installEventFilter(self)
        # The keyboard's menu key goes to the grid itself, and the mouse's to its viewport.
        grid.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QContextMenuEvent):
            self._show_menu(event)
        elif watched is self._grid:
            return False
        elif isinstance(event, QMouseEvent):
            self._on_mouse(event)
        elif isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), self._hint(event.pos()), self._grid.viewport())
        elif isinstance(event, QWheelEvent) and event.modifiers() & Modifier.ControlModifier:
            self.zoomed.emit(event.angleDelta().y())
        else:
            if event.type() == QEvent.Type.Leave:
                self._hover(None)
            return False
        return True

    def _on_mouse(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if event.type() == QEvent.Type.MouseMove:
            self._hover(point)
            if is_drag(self._pressed_at, point):
                self._drag()
        elif event.button() != Qt.MouseButton.LeftButton:
            return
        elif event.type() == QEvent.Type.MouseButtonRelease:
            pressed_at, self._pressed_at = self._pressed_at, None
            if pressed_at:
                self._click(pressed_at)
        else:
            self._press(point, event)

    def _press(self, point: QPoint, event: QMouseEvent) -> None:
        index, modifiers = self._grid.index_at(point), event.modifiers()
        extend = bool(modifiers & Modifier.ShiftModifier)
        toggle = bool(modifiers & Modifier.ControlModifier)
        if index is None:
            self._sheet.select_all(False)
        elif extend or toggle:
            self._sheet.select(index, extend=extend, toggle=toggle)
        elif self._grid.card(index).control_at(point):
            self._pressed_at = point
        elif event.type() == QEvent.Type.MouseButtonDblClick:
            self._sheet.select(index)
            self._actions.preview.trigger()
        else:
            self._pressed_at = point
            self._include(index)

    def _include(self, index: int) -> None:
        if not self._sheet.selected[index]:
            self._sheet.select(index)

    def _drag(self) -> None:
        pressed_at, self._pressed_at = self._pressed_at, None
        if pressed_at and (index := self._grid.index_at(pressed_at)) is not None:
            self._include(index)
            self._hover(None)
            drag = partial(drag_out, self._grid, self._library, is_selection=True)
            if self._sheet.selection().picture_ids:
                self._sheet.with_selection(drag)
            else:
                drag([])

    def _click(self, point: QPoint) -> None:
        """Only on release is it clear that a press was not the start of a drag."""
        index, search = self._grid.index_at(point), self._library.search
        if index is None or not (picture := self._sheet.picture(index)):
            return
        match self._grid.card(index).control_at(point):
            case None:
                self._sheet.select(index)
            case "like":
                search.toggle_like([picture.key])
            case "dislike":
                search.toggle_dislike([picture.key])
            case "reference":
                search.show_pictures([picture.key])
            case "found":
                self._library.labelling.toggle_found(picture.key)
            case "stack":
                self._library.listing.toggle_stack(picture.id)

    def _hover(self, point: QPoint | None) -> None:
        self._grid.pointer = point
        self._grid.viewport().update()

    def _hint(self, point: QPoint) -> str:
        if (index := self._grid.index_at(point)) is None:
            return ""
        card = self._grid.card(index)
        control = card.control_at(point)
        return tooltip(HINTS[control]) if control else tooltip(*card.describe())

    def _show_menu(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        if (index := self._grid.index_at(event.pos()) if by_mouse else self._sheet.lead) is None:
            return
        self._include(index)
        centre = self._grid.viewport().mapToGlobal(self._grid.card(index).box.center())
        pop_up(self._grid, event.globalPos() if by_mouse else centre, self._actions.context_menu())
