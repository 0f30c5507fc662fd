"""The grid of cards. It paints only the rows in sight, where QListView would lay out them all."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from desktop_cir.arrays import Ids
from desktop_cir.ui.panes.card import Card, Control
from desktop_cir.ui.panes.grid_geometry import CAPTIONS, GAP, MARGIN, TOP, GridGeometry
from desktop_cir.ui.panes.grid_motion import GridMotion
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.painting import fill, painting

SCREENS_AHEAD = 2
Key = Qt.Key


class Grid(QAbstractScrollArea):
    left = Signal(str)  # for the search field, with whatever was typed

    def __init__(self, library: OpenLibrary) -> None:
        super().__init__()
        self._library, self._sheet = library, library.sheet
        self._announced: int | None = None
        self._motion = GridMotion(self.viewport())
        self.geometry_now = GridGeometry()
        self.pointer: QPoint | None = None
        self._insertion: QRect | None = None
        self._shows_names = False
        self.setAccessibleName("Pictures")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Always there, and invisible when idle, so that its coming does not move the columns.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(40)
        self._sheet.replaced.connect(self._start_at_top)
        self._sheet.rearranged.connect(self._keep_place)
        self._sheet.changed.connect(self._announce)
        for signal in (self._sheet.changed, library.images.arrived, library.search.changed):
            signal.connect(self.viewport().update)
        library.labelling.changed.connect(self.viewport().update)

    @property
    def offset(self) -> int:
        return self.verticalScrollBar().value()

    def in_sight(self) -> range:
        return self.geometry_now.between(self.offset, self.offset + self.viewport().height())

    def index_at(self, point: QPoint) -> int | None:
        return self.geometry_now.index_at(point + QPoint(0, self.offset))

    def card(self, index: int) -> Card:
        box = self.geometry_now.box(index).translated(0, -self.offset)
        sheet, marks, card_id = self._sheet, self._library.search.marks, int(self._sheet.ids[index])
        picture, entry = sheet.picture(index), sheet.entry(index)
        key = picture.key if picture else None
        mark: Control | None = (
            "like" if key in marks.liked else "dislike" if key in marks.disliked else None
        )
        return Card(
            box,
            picture,
            mark,
            stacked=len(sheet.stacks.get(card_id, ())),
            is_stack_open=card_id in sheet.open_stacks,
            product=sheet.product(index),
            stars=sheet.stars(index),
            note=entry.note if entry else "",
            is_result=sheet.result(index) is not None,
            is_found=self._library.labelling.is_found(key),
        )

    def show_insertion(self, line: QRect | None) -> None:
        self._insertion = line
        self.viewport().update()

    def set_card_size(self, size: int) -> None:
        self._reflow(replace(self.geometry_now, size=size))

    def set_captions(self, shown: bool) -> None:
        self._shows_names = shown
        self._reflow(replace(self.geometry_now, captions=self._caption_lines))

    @property
    def _caption_lines(self) -> int:
        return 2 if self._sheet.has_products else int(self._shows_names)

    def scroll_to(self, index: int) -> None:
        box = self.geometry_now.box(index)
        bottom = box.bottom() + GAP + CAPTIONS[self.geometry_now.captions]
        lowest = bottom - self.viewport().height()
        self.verticalScrollBar().setValue(min(max(self.offset, lowest), box.top() - TOP))

    def paintEvent(self, _: QPaintEvent) -> None:
        sheet, ratio = self._sheet, self.devicePixelRatioF()
        hovered = self.index_at(self.pointer) if self.pointer else None
        with painting(self.viewport()) as painter:
            for index in self.in_sight():
                card, picture_id = self.card(index), sheet.picture_id(index)
                box, opacity = self._motion.placing(int(sheet.ids[index]), card.box)
                side = max(box.width(), box.height()) * ratio
                painter.setOpacity(opacity)
                replace(card, box=box).paint(
                    painter,
                    self._library.images.thumbnail(picture_id, side) if picture_id else None,
                    ring="accent" if sheet.selected[index] else None,
                    hovered=self.pointer if index == hovered else None,
                    caption_lines=self.geometry_now.captions,
                )
            if self._insertion:
                fill(painter, self._insertion, "accent", 2)
        if self.verticalScrollBar().maximum() - self.offset < SCREENS_AHEAD * self.height():
            self._library.listing.show_more()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._reflow(replace(self.geometry_now, width=max(1, self.width() - 2 * MARGIN)))

    def focusInEvent(self, event: QFocusEvent) -> None:
        by_tab = event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        )
        if by_tab and self._sheet.lead is None:
            self._sheet.select(self.in_sight().start)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self._sheet.select_all()
        elif event.key() == Key.Key_Escape and self._sheet.lead is None:
            self.left.emit("")
        elif event.key() == Key.Key_Escape:
            self._sheet.select_all(False)
        elif (target := self._target_of(event.key())) is not None:
            extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._sheet.select(target, extend=extend)
            self.scroll_to(self._sheet.current)
        elif event.text().isalnum():
            self.left.emit(event.text())
        else:
            event.ignore()

    def _target_of(self, key: int) -> int | None:
        columns, current = self.geometry_now.columns, self._sheet.current
        page = columns * max(1, self.viewport().height() // self.geometry_now.pitch)
        ends: dict[int, int] = {Key.Key_Home: 0, Key.Key_End: len(self._sheet) - 1}
        steps: dict[int, int] = {
            Key.Key_Left: -1,
            Key.Key_Right: 1,
            Key.Key_Up: -columns if current >= columns else 0,
            Key.Key_Down: columns,
            Key.Key_PageUp: -page,
            Key.Key_PageDown: page,
        }
        if key not in steps:
            return ends.get(key)
        return self.in_sight().start if self._sheet.lead is None else current + steps[key]

    def _start_at_top(self) -> None:
        self._motion.stop()
        aspect = self._library.holdings.now.usual_aspect
        self._lay_out(replace(self._for_sheet(), aspect=aspect), 0)

    def _for_sheet(self) -> GridGeometry:
        return replace(self.geometry_now, count=len(self._sheet), captions=self._caption_lines)

    def _keep_place(self, before: Ids) -> None:
        """A search keeps its distance from the top. The library keeps the pictures in sight."""
        first, old = self.in_sight().start, self.geometry_now
        new, offset = self._for_sheet(), self.offset
        if (
            offset
            and not (self._library.listing.is_search or self._sheet.entries)
            and first < len(before)
        ):
            moved_to = self._sheet.index_of(before[first])
            offset += 0 if moved_to is None else new.box(moved_to).top() - old.box(first).top()
        corners = self._corners(before)
        self._lay_out(new, offset)
        self._motion.begin(corners, self._corners(self._sheet.ids))
        if self._sheet.entries and not np.array_equal(before, self._sheet.ids):
            self._follow_lead()

    def _follow_lead(self) -> None:
        if (lead := self._sheet.lead) is not None:
            self.scroll_to(lead)

    def _corners(self, ids: Ids) -> dict[int, QPoint]:
        scrolled, box = QPoint(0, self.offset), self.geometry_now.box
        return {int(ids[index]): box(index).topLeft() - scrolled for index in self.in_sight()}

    def _reflow(self, new: GridGeometry) -> None:
        in_sight, lead = self.in_sight(), self._sheet.lead
        kept = lead if lead is not None and lead in in_sight else in_sight.start
        moved = new.box(kept).top() - self.geometry_now.box(kept).top()
        self._lay_out(new, self.offset and self.offset + moved)

    def _lay_out(self, geometry: GridGeometry, offset: int) -> None:
        self.geometry_now, bar, height = (
            geometry,
            self.verticalScrollBar(),
            self.viewport().height(),
        )
        bar.setRange(0, max(0, geometry.height - height))
        bar.setEnabled(bar.maximum() > 0)
        bar.setPageStep(height)
        bar.setValue(offset)
        self.viewport().update()

    def _announce(self) -> None:
        """Cards are not widgets, so a screen reader has to be told of the selected one."""
        lead = self._sheet.lead
        card = Card(QRect(), None) if lead is None else self.card(lead)
        picture_id = card.picture.id if card.picture else None
        text = (
            ""
            if lead is None
            else f"{', '.join(card.describe())}, {lead + 1} of {len(self._sheet)}"
        )
        self.setAccessibleDescription(text)
        if picture_id and picture_id != self._announced:
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))
        self._announced = picture_id
