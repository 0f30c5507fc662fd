"""Rows, columns, and the two ways in which a row can overflow."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Qt
from PySide6.QtGui import QLinearGradient, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QFrame,
    QLayout,
    QLayoutItem,
    QScrollArea,
    QWidget,
)

from desktop_cir.ui.widgets.theme import colour

FADE = 36
ROOM_FOR_FRAME = QSize(24, 56)  # The title bar and borders come on top of a window's size.
STRETCH = None
Item = QWidget | QLayout | int | None  # a number is a gap
Margins = tuple[int, int, int, int]


def row(*items: Item, gap: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, gap, margins)


def column(*items: Item, gap: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, gap, margins)


def panel(layout: QLayout, name: str = "") -> QFrame:
    frame = QFrame()
    frame.setObjectName(name)
    frame.setLayout(layout)
    return frame


def fitting_on_screen(window: QWidget, size: QSize) -> QSize:
    return (window.screen().availableSize() - ROOM_FOR_FRAME).boundedTo(size)


def refill(layout: QLayout, widgets: Iterable[QWidget]) -> None:
    """Replace a layout's widgets, keeping the keyboard's place among them and in the window."""
    old: list[QWidget] = []
    while (item := layout.takeAt(0)) is not None:
        old += filter(None, [item.widget()])
    new = list(widgets)
    previous = old[-1] if old else layout.parentWidget()
    for widget in new:
        layout.addWidget(widget)
        widget.show()
        if previous and widget.focusPolicy() != Qt.FocusPolicy.NoFocus:
            _tab_after(previous, widget)
            previous = widget
    for index, widget in enumerate(old):
        if widget.hasFocus() and new:
            new[min(index, len(new) - 1)].setFocus()
        widget.hide()
        widget.deleteLater()


def _tab_after(previous: QWidget, widget: QWidget) -> None:
    # setTabOrder ignores a widget that takes no focus, as a row's container does.
    policy = previous.focusPolicy()
    previous.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    QWidget.setTabOrder(previous, widget)
    previous.setFocusPolicy(policy)


def _box(
    direction: QBoxLayout.Direction, items: Iterable[Item], gap: int, margins: Margins
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(gap)
    layout.setContentsMargins(*margins)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


class Flow(QLayout):
    """A row that wraps."""

    def __init__(self, gap: int) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self._gap = gap
        self.setContentsMargins(0, 0, 0, 0)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def sizeHint(self) -> QSize:
        return QSize(0, 0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((box.bottom() + 1 for box in self._boxes(width)), default=0)

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        for item, box in zip(self._items, self._boxes(rect.width()), strict=True):
            item.setGeometry(box.translated(rect.topLeft()))

    def _boxes(self, width: int) -> list[QRect]:
        boxes, x, y = [], 0, 0
        for item in self._items:
            size = item.sizeHint()
            if x and x + size.width() > width:
                x, y = 0, y + size.height() + self._gap
            boxes.append(QRect(x, y, min(size.width(), width), size.height()))
            x += size.width() + self._gap
        return boxes


class Strip(QScrollArea):
    """A row that scrolls sideways, by wheel or by keyboard focus."""

    def __init__(self, height: int, gap: int) -> None:
        super().__init__()
        self._row = row(gap=gap)
        self._row.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self._in_view: QWidget | None = None
        self.setWidget(panel(self._row, "content"))
        self._fade = _Fade(self)
        self.horizontalScrollBar().valueChanged.connect(lambda: self._fade.update())
        self.setFixedHeight(height)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_widgets(self, widgets: list[QWidget], in_view: QWidget | None = None) -> None:
        self._in_view = in_view
        refill(self._row, widgets)
        self._row.activate()
        self._reveal()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        handled = super().eventFilter(watched, event)
        if event.type() == QEvent.Type.Resize:
            self._reveal()
        return handled

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fade.setGeometry(self.rect())
        self._reveal()

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self.horizontalScrollBar(), event)

    def _reveal(self) -> None:
        if self._in_view:
            spare = self.width() - self._in_view.width()
            self.ensureWidgetVisible(self._in_view, max(0, min(FADE + 4, spare // 2)), 0)


class _Fade(QWidget):
    """Softens each end of a strip at which there is more."""

    def __init__(self, strip: Strip) -> None:
        super().__init__(strip)
        self._bar = strip.horizontalScrollBar()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, _: QPaintEvent) -> None:
        clear, width = colour("canvas"), self.width()
        clear.setAlpha(0)
        ends = (
            (self._bar.value(), 0, FADE),
            (self._bar.maximum() - self._bar.value(), width, width - FADE),
        )
        with QPainter(self) as painter:
            for hidden, edge, inner in ends:
                if hidden:
                    gradient = QLinearGradient(edge, 0, inner, 0)
                    gradient.setStops([(0.1, colour("canvas")), (1, clear)])
                    painter.fillRect(self.rect(), gradient)
