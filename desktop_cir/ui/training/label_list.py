"""The labels as rows, of which only those in sight are painted."""

import time
from collections.abc import Sequence

from PySide6.QtCore import QAbstractListModel, QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from desktop_cir.labelling.labels import Label
from desktop_cir.search.marks import marks_after
from desktop_cir.ui.panes.tile import draw_tile
from desktop_cir.ui.sheets.rows import NO_INDEX, Index
from desktop_cir.ui.state.images import Images
from desktop_cir.ui.widgets.keys import EDIT_KEYS, REMOVE_KEYS
from desktop_cir.ui.widgets.painting import SMOOTH, draw_icon, draw_text, fill
from desktop_cir.ui.widgets.text import counted, readable
from desktop_cir.ui.widgets.theme import font

HEIGHT = 64
SIDE = 52
ARROW = 24


def facts_of(label: Label) -> str:
    marks, made = marks_after(label.rounds), time.localtime(label.created)
    parts = (
        f"{made.tm_mday} {time.strftime('%b %Y', made)}",
        counted(len(label.rounds), "round") if len(label.rounds) > 1 else "",
        f"{len(marks.liked)} liked" if marks.liked else "",
        f"{len(marks.disliked)} disliked" if marks.disliked else "",
    )
    return " · ".join(filter(None, parts))


class _Model(QAbstractListModel):
    labels: Sequence[Label] = ()

    def rowCount(self, parent: Index = NO_INDEX) -> int:
        return 0 if parent.isValid() else len(self.labels)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            label = self.labels[index.row()]
            return readable(f"{label.text or 'No words'}, {facts_of(label)}")
        return None


class LabelList(QListView):
    moved = Signal()  # The selection or its labels are other ones.
    edit_wanted = Signal()
    delete_wanted = Signal()

    def __init__(self, images: Images) -> None:
        super().__init__()
        self._model, self._newest = _Model(self), 0
        self.setModel(self._model)
        self.setItemDelegate(_RowPainter(self, images))
        self.setObjectName("rows")
        self.setAccessibleName("Labels")
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.selectionModel().selectionChanged.connect(self.moved)
        self.doubleClicked.connect(self.edit_wanted)
        images.arrived.connect(self.viewport().update)

    @property
    def labels(self) -> Sequence[Label]:
        return self._model.labels

    @property
    def chosen(self) -> list[Label]:
        # By ranges, since asking for ten thousand indexes is slow.
        selection = self.selectionModel().selection()
        ranges = (selection.at(at) for at in range(selection.count()))
        return [label for each in ranges for label in self.labels[each.top() : each.bottom() + 1]]

    def show_labels(self, labels: Sequence[Label]) -> None:
        """A new label becomes current. Else the current one stays so, or the one in its place."""
        ids, place = [label.id for label in labels], max(0, self.currentIndex().row())
        if ids == [label.id for label in self.labels]:
            self._model.labels = labels
            self.viewport().update()
        else:
            current, offset = self.labels[place : place + 1], self.verticalScrollBar().value()
            if ids and ids[0] > self._newest:
                current, self._newest = labels[:1], ids[0]
            self._model.beginResetModel()
            self._model.labels = labels
            self._model.endResetModel()
            self.doItemsLayout()
            self.verticalScrollBar().setValue(offset)
            place = ids.index(current[0].id) if current and current[0].id in ids else place
            self.setCurrentIndex(self._model.index(min(place, len(ids) - 1)))
        self.moved.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in REMOVE_KEYS:
            self.delete_wanted.emit()
        elif event.key() in EDIT_KEYS:
            self.edit_wanted.emit()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, _: str) -> None:
        """Qt's would ask every row for its text. The page has a field for finding."""


class _RowPainter(QStyledItemDelegate):
    def __init__(self, rows: LabelList, images: Images) -> None:
        super().__init__(rows)
        self._list, self._images = rows, images

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, HEIGHT + 1)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.setRenderHints(SMOOTH)
        label, box = self._list.labels[index.row()], option.rect.adjusted(0, 0, 0, -1)
        if option.state & QStyle.StateFlag.State_Selected:
            fill(painter, box, "accent_soft" if self._list.hasFocus() else "pressed", 9)
        elif option.state & QStyle.StateFlag.State_MouseOver:
            fill(painter, box, "hover", 9)
        first = QRect(box.x() + 6, box.y() + 6, SIDE, SIDE)
        second = first.translated(SIDE + ARROW, 0)
        draw_tile(painter, first, self._images, label.reference)
        draw_icon(painter, first.united(second), "arrow-right", "faint", 13)
        draw_tile(painter, second, self._images, label.target)
        line = QRect(second.right() + 15, box.y() + 13, box.right() - second.right() - 24, 19)
        words = label.text
        draw_text(painter, line, words or "No words", "text" if words else "muted", font(13))
        draw_text(painter, line.translated(0, 19), facts_of(label), "muted", font(12))
