"""The intent as chips, so that a misreading costs one click."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QFont,
    QFontMetrics,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPaintEvent,
)
from PySide6.QtWidgets import QLineEdit, QPushButton, QScrollArea, QToolTip

from desktop_cir.search.reply import Chip, FilterChip
from desktop_cir.search.request import MAX_CHARACTERS, ChipEdit, Round
from desktop_cir.ui.sheets.filter_words import describe
from desktop_cir.ui.state.messages import Offer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets import theme
from desktop_cir.ui.widgets.actions import pop_up
from desktop_cir.ui.widgets.keys import EDIT_KEYS, REMOVE_KEYS, RETURN_KEYS
from desktop_cir.ui.widgets.layouts import Flow, panel, refill
from desktop_cir.ui.widgets.painting import draw_icon, draw_text, fill, inset, outline, painting
from desktop_cir.ui.widgets.pills import Pill
from desktop_cir.ui.widgets.text import readable, tooltip

Part = Literal["flip", "rewrite", "remove"]

HEIGHT = 26
GAP = 6
MAX_ROWS = 3
MAX_TEXT_WIDTH = 240
# For each role: its name, icon, ink and ground.
LOOKS = {
    "seen": ("Seen in the picture", "eye", "muted", "tile"),
    "wanted": ("Wanted", "plus-bold", "accent_text", "accent_soft"),
    "unwanted": ("Unwanted", "minus-bold", "unwanted", "unwanted_soft"),
    "filter": ("Filter", "funnel-fill", "accent_text", "accent_soft"),
    "idle filter": ("Filter that cannot be applied", "funnel", "warning", "warning_soft"),
}


def role_of(chip: Chip | FilterChip) -> str:
    return chip.role if isinstance(chip, Chip) else "idle filter" if chip.problem else "filter"


class ChipButton(QPushButton):
    """Its sign flips it, its words edit it, and its cross removes it."""

    def __init__(self, chip: Chip | FilterChip, edit: Callable[[ChipEdit], object]) -> None:
        super().__init__()
        self.chip, self.role, self._edit = chip, role_of(chip), edit
        self._font = theme.font(13, QFont.Weight.Medium)
        self._editor: _Editor | None = None
        flip = {"unwanted": "Want this", "filter": "Flip this"}.get(self.role, "Avoid this")
        self._offers: dict[Part, Offer] = {
            "flip": Offer(flip, lambda: edit(ChipEdit(chip.text, "flip"))),
            "rewrite": Offer("Edit", self._open_editor),
            "remove": Offer("Remove", lambda: edit(ChipEdit(chip.text, "remove"))),
        }
        self.setAccessibleName(f"{LOOKS[self.role][0]}: {readable(chip.text)}")
        self.setAccessibleDescription("Space flips it, Enter edits it and Delete removes it.")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setMouseTracking(True)
        self.clicked.connect(lambda: self._offers["flip"].accept())

    def parts(self) -> dict[Part, QRect]:
        return {
            "flip": QRect(1, 0, HEIGHT, HEIGHT),
            "rewrite": QRect(HEIGHT, 0, self.width() - 2 * HEIGHT + 2, HEIGHT),
            "remove": QRect(self.width() - HEIGHT, 0, HEIGHT, HEIGHT),
        }

    def sizeHint(self) -> QSize:
        text = QFontMetrics(self._font).horizontalAdvance(readable(self.chip.text))
        width = min(text, MAX_TEXT_WIDTH) + 2 * HEIGHT - 1
        return QSize(max(width, 180) if self._editor else width, HEIGHT)

    def paintEvent(self, _: QPaintEvent) -> None:
        if self._editor:
            return
        _name, icon, ink, ground = LOOKS[self.role]
        parts, hot = self.parts(), self._part_at(self.mapFromGlobal(self.cursor().pos()).x())
        with painting(self) as painter:
            fill(painter, self.rect(), ground, HEIGHT / 2)
            if self.underMouse() and hot != "rewrite":
                fill(painter, inset(parts[hot], 3), "pressed", HEIGHT / 2 - 3)
            draw_icon(painter, parts["flip"], icon, ink, 12 if icon.endswith("bold") else 14)
            words = "text" if self.role == "seen" else ink
            draw_text(painter, parts["rewrite"], self.chip.text, words, self._font)
            if self.hasFocus():
                outline(painter, self.rect(), "accent", HEIGHT / 2, 2)
            painter.setOpacity(1 if self.underMouse() else 0.55)
            draw_icon(painter, parts["remove"], "x-bold", ink, 10)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            hint = f"Click to {self._offers[self._part_at(event.pos().x())].text.lower()}"
            QToolTip.showText(event.globalPos(), tooltip(self.accessibleName(), hint), self)
            return True
        return super().event(event)

    def mouseMoveEvent(self, _: QMouseEvent) -> None:
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._offers[self._part_at(event.position().x())].accept()

    def contextMenuEvent(self, _: QContextMenuEvent) -> None:
        pop_up(self, self.mapToGlobal(self.rect().bottomLeft()), self._offers.values())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in REMOVE_KEYS:
            self._offers["remove"].accept()
        elif event.key() in EDIT_KEYS:
            self._open_editor()
        else:
            super().keyPressEvent(event)

    def _part_at(self, x: float) -> Part:
        return "flip" if x < HEIGHT else "remove" if x > self.width() - HEIGHT + 2 else "rewrite"

    def _open_editor(self) -> None:
        self._editor = _Editor(self, self._close_editor)
        self._editor.resize(self.sizeHint())
        self._editor.show()
        self._editor.setFocus()
        self.updateGeometry()

    def _close_editor(self, text: str) -> None:
        editor, self._editor = self._editor, None
        if not editor:
            return
        if editor.hasFocus():
            self.setFocus()
        editor.hide()
        editor.deleteLater()
        self.updateGeometry()
        if text != self.chip.text:
            self._edit(ChipEdit(self.chip.text, "rewrite" if text else "remove", text))


class _Editor(QLineEdit):
    def __init__(self, button: ChipButton, finished: Callable[[str], None]) -> None:
        super().__init__(button.chip.text, button)
        self._original, self._finished = button.chip.text, finished
        self.setObjectName("chipEditor")
        self.setAccessibleName("The chip's words")
        self.setMaxLength(MAX_CHARACTERS)
        self.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in RETURN_KEYS:
            self._finished(self.text().strip())
        elif event.key() == Qt.Key.Key_Escape:
            self._finished(self._original)
        else:
            super().keyPressEvent(event)
            event.accept()  # Or the chip would take an idle Backspace as its removal.

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._finished(self._original)


class Chips(QScrollArea):
    filters_wanted = Signal()

    def __init__(self, library: OpenLibrary) -> None:
        super().__init__()
        self._library = library
        self._flow = Flow(GAP)
        self.buttons: list[ChipButton] = []
        self.pills: list[Pill] = []
        self._shown: object = None
        self.setWidget(panel(self._flow, "content"))
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName("What the search looks for")
        library.listing.changed.connect(self._show_chips)

    def _show_chips(self) -> None:
        reply = self._library.listing.reply
        chips: tuple[Chip | FilterChip, ...] = (*reply.chips, *reply.filters)
        filters = self._library.search.view.filters
        if (chips, filters) != self._shown:
            self._shown = chips, filters
            self.buttons = [ChipButton(chip, self._edit) for chip in chips]
            self.pills = list(map(self._pill, filters))
            refill(self._flow, [*self.buttons, *self.pills])
            self._fit_rows()

    def _pill(self, condition: str) -> Pill:
        search = self._library.search
        others = tuple(each for each in search.view.filters if each != condition)
        remove = partial(search.set_filters, others)
        return Pill(
            describe(condition), "funnel-fill", self.filters_wanted.emit, remove, is_lit=True
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A scroll area watches its content, whose rows change with its width and its chips'."""
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._fit_rows()
        return super().eventFilter(watched, event)

    def _fit_rows(self) -> None:
        needed = self._flow.heightForWidth(self.width())
        most = MAX_ROWS * (HEIGHT + GAP) - GAP
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOn if needed > most else policy.ScrollBarAlwaysOff
        )
        self.setFixedHeight(min(max(needed, HEIGHT), most))

    def _edit(self, edit: ChipEdit) -> None:
        self._library.search.add(Round(edits=(edit,)))
