"""A list that paints only the rows in view, so that its length does not matter."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QListView

from desktop_cir.ui.widgets.keys import PICK_KEYS
from desktop_cir.ui.widgets.text import readable, tooltip

Index = QModelIndex | QPersistentModelIndex
NO_INDEX = QModelIndex()
EXCLUDE_WIDTH = 30
SPOKEN_TICKS = {"on": "chosen", "off": "not chosen", "not": "left out"}


@dataclass(frozen=True)
class Row:
    key: str
    text: str
    hint: str = ""  # a second line
    note: str = ""  # at the far end
    icon: str = ""
    picture_id: int | None = None
    tick: str = ""  # "on", "off" or "not"
    is_one_of: bool = False  # Ticking it unticks the others, so its tick is round.
    can_exclude: bool = False
    is_lit: bool = False
    is_heading: bool = False
    tip: str = ""


class _Model(QAbstractListModel):
    rows: Sequence[Row] = ()

    def rowCount(self, parent: Index = NO_INDEX) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid() or self.rows[index.row()].is_heading:
            return Qt.ItemFlag.NoItemFlags
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        row = self.rows[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return readable(row.text)
        if role == Qt.ItemDataRole.AccessibleTextRole:
            parts = (row.text, row.hint, row.note, SPOKEN_TICKS.get(row.tick))
            return readable(", ".join(filter(None, parts)))
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(row.tip or (row.text[:400] if len(row.text) > 26 else ""))
        return None


class RowList(QListView):
    """Give it a delegate from `row_painters`."""

    moved = Signal()  # The current row is another one.
    picked = Signal(Row)  # by a click, Space or Return
    confirmed = Signal()  # by Return
    excluded = Signal(Row)  # by the minus at the row's end, or the key

    def __init__(self, name: str) -> None:
        super().__init__()
        self._model = _Model(self)
        self.setModel(self._model)
        self.setObjectName("rows")
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.selectionModel().currentChanged.connect(self.moved)

    @property
    def rows(self) -> Sequence[Row]:
        return self._model.rows

    @property
    def current(self) -> Row | None:
        index = self.currentIndex()
        return self.rows[index.row()] if index.isValid() else None

    def show_rows(self, rows: Sequence[Row]) -> None:
        """The current row stays so if it is still there."""
        if [row.key for row in rows] == [row.key for row in self.rows]:
            self._model.rows = rows
            self._model.dataChanged.emit(self._model.index(0), self._model.index(len(rows) - 1))
            return
        before = self.current
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
        self.go_to(before.key if before else None)

    def go_to(self, key: str | None) -> None:
        """Or to the first row, if none has the key."""
        places = {row.key: place for place, row in enumerate(self.rows) if not row.is_heading}
        if places:
            place = places[key] if key in places else min(places.values())
            self.setCurrentIndex(self._model.index(place))
        else:
            self.moved.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.current
        if row and event.key() in PICK_KEYS:
            self.picked.emit(row)
            if event.key() != Qt.Key.Key_Space:
                self.confirmed.emit()
        elif row and row.can_exclude and event.key() == Qt.Key.Key_Minus:
            self.excluded.emit(row)
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        at, row = event.position().toPoint(), self.current
        index = self.indexAt(at)
        if row and index == self.currentIndex() and event.button() == Qt.MouseButton.LeftButton:
            is_on_minus = row.can_exclude and at.x() > self.viewport().width() - EXCLUDE_WIDTH
            (self.excluded if is_on_minus else self.picked).emit(row)
