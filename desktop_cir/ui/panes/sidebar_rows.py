"""The sidebar's rows, and how they are painted."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from desktop_cir.library.content import PictureKey
from desktop_cir.ui.state.curator import Group
from desktop_cir.ui.state.images import Images
from desktop_cir.ui.state.place import PageName
from desktop_cir.ui.state.saved import Saved
from desktop_cir.ui.widgets import theme
from desktop_cir.ui.widgets.painting import (
    RIGHT,
    SMOOTH,
    draw_icon,
    draw_image,
    draw_text,
    fill,
    outline,
)
from desktop_cir.ui.widgets.text import readable, tooltip

HEIGHT = 30
INDENT = 14
BUTTON = 26
Index = QModelIndex | QPersistentModelIndex


@dataclass(frozen=True)
class Entry:
    """With no icon it is a heading, or with `is_hint`, a remark under one."""

    text: str
    icon: str = ""
    note: str = ""
    tip: str = ""
    is_active: bool = False
    is_hint: bool = False
    depth: int = 0
    is_open: bool | None = None  # None if it has nothing to unfold
    picture: PictureKey | None = None
    button: str = ""  # the icon of what can be pressed at its end
    folder: Path | None = None
    saved: Saved | None = None
    group: Group | None = None
    page: PageName | None = None
    adds: Literal["folder", "collection", "tag"] | None = None  # on a heading or its hint

    @property
    def identity(self) -> object:
        return self.saved.id if self.saved else self.folder or self.group or self.page or self.text


class Row(QTreeWidgetItem):
    def __init__(self, entry: Entry) -> None:
        super().__init__([readable(entry.text)])
        self.entry = entry
        self.setToolTip(0, tooltip(entry.tip))
        self.setData(0, Qt.ItemDataRole.AccessibleDescriptionRole, entry.note)
        if not entry.icon:
            self.setFlags(Qt.ItemFlag.NoItemFlags)


def icon_box(entry: Entry, box: QRect) -> QRect:
    return QRect(box.x() + 8 + entry.depth * INDENT, box.y() + 5, 20, 20)


def button_box(box: QRect) -> QRect:
    return QRect(box.right() - BUTTON - 1, box.bottom() - BUTTON - 1, BUTTON, BUTTON)


class RowPainter(QStyledItemDelegate):
    def __init__(self, tree: QTreeWidget, images: Images) -> None:
        super().__init__(tree)
        self._tree, self._images = tree, images
        self.drop_target: Entry | None = None

    def sizeHint(self, _: QStyleOptionViewItem, index: Index) -> QSize:
        entry = self._entry(index)
        return QSize(0, HEIGHT if entry.icon else 24 if entry.is_hint else HEIGHT + 12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, box, state = self._entry(index), option.rect, option.state
        painter.save()
        painter.setRenderHints(SMOOTH)
        if entry == self.drop_target:
            target = box.adjusted(0, 0 if entry.icon or entry.is_hint else 13, 0, 0)
            fill(painter, target, "accent_soft", 7)
            outline(painter, target, "accent", 7, 2)
        if entry.icon:
            is_hot = bool(state & QStyle.StateFlag.State_MouseOver)
            self._paint_row(painter, entry, box, is_hot)
            by_keyboard = (
                QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_KeyboardFocusChange
            )
            if state & by_keyboard == by_keyboard:
                outline(painter, box, "accent", 7, 2)
        elif entry.is_hint:
            draw_text(painter, box.adjusted(10, 0, 0, 0), entry.text, "faint", theme.font(12))
        else:
            font = theme.font(11, QFont.Weight.DemiBold)
            draw_text(painter, box.adjusted(10, 13, 0, 0), entry.text, "muted", font)
            if entry.button:
                draw_icon(painter, button_box(box), entry.button, "muted", 14)
        painter.restore()

    def _paint_row(self, painter: QPainter, entry: Entry, box: QRect, is_hot: bool) -> None:
        if entry.is_active or is_hot:
            fill(painter, box.adjusted(0, 1, 0, -1), "pressed" if entry.is_active else "hover", 7)
        icon, ink = icon_box(entry, box), "accent_text" if entry.is_active else "muted"
        side = 30 * self._tree.devicePixelRatioF()
        if entry.picture and (image := self._images.best(entry.picture, side)):
            draw_image(painter, icon, image, 5)
            outline(painter, icon, "hairline", 5)
        elif is_hot and entry.is_open is not None:
            draw_icon(
                painter, icon, "caret-down-bold" if entry.is_open else "caret-right-bold", ink, 12
            )
        else:
            draw_icon(painter, icon, entry.icon, ink, 17)
        words = QRect(box)
        words.setLeft(icon.right() + 9)
        words.setRight(box.right() - 10)
        if is_hot and entry.button:
            draw_icon(painter, button_box(box), entry.button, "muted")
            words.setRight(box.right() - BUTTON - 2)
        elif entry.note:
            draw_text(painter, words, entry.note, "muted", theme.font(12), RIGHT)
            words.adjust(0, 0, -QFontMetrics(theme.font(12)).horizontalAdvance(entry.note) - 8, 0)
        weight = QFont.Weight.Medium if entry.is_active else QFont.Weight.Normal
        draw_text(painter, words, entry.text, "text", theme.font(13, weight))

    def _entry(self, index: Index) -> Entry:
        row = self._tree.topLevelItem(index.row())
        assert isinstance(row, Row)
        return row.entry
