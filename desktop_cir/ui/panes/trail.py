"""The rounds so far. Pressing one steps back to it, and the later ones wait, faded."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QFont, QFontMetrics, QPaintEvent
from PySide6.QtWidgets import QWidget

from desktop_cir.search.request import ChipEdit, Round
from desktop_cir.ui.state.history import Rounds
from desktop_cir.ui.state.search import Search
from desktop_cir.ui.widgets import theme
from desktop_cir.ui.widgets.layouts import Strip
from desktop_cir.ui.widgets.painting import CENTRE, draw_icon, draw_text, fill, outline, painting
from desktop_cir.ui.widgets.pressable import Pressable
from desktop_cir.ui.widgets.text import counted, readable, tooltip

HEIGHT = 28
CARET = 16
MAX_TEXT_WIDTH = 240


def describe(step: Round) -> str:
    picture = "Example" if step.example else "Picture"
    parts = (
        picture if step.image else "Region" if step.crop else "",
        step.text,
        f"{len(step.like)} liked" if step.like else "",
        f"{len(step.dislike)} disliked" if step.dislike else "",
        f"{len(step.unmark)} unmarked" if step.unmark else "",
        counted(len(step.edits), "edit")
        if len(step.edits) > 1
        else "".join(map(_edit, step.edits)),
        "" if step.closeness is None else f"{step.closeness:.0%} close",
    )
    return ", ".join(filter(None, parts))


def _edit(edit: ChipEdit) -> str:
    verb = "removed" if edit.action == "remove" else "flipped"
    return f"{edit.chip} → {edit.text}" if edit.action == "rewrite" else f"{verb} {edit.chip}"


class Step(Pressable):
    def __init__(
        self, number: int, step: Round, position: int, go: Callable[[int], object]
    ) -> None:
        super().__init__(partial(go, number))
        self._number, self._position, self.words = number, position, readable(describe(step))
        self._font = theme.font(
            13, QFont.Weight.Medium if number == position else QFont.Weight.Normal
        )
        self._left = CARET if number > 1 else 0
        self._disc = 11 + 7 * len(str(number))
        # Measured at the heavier weight, so that steps stay put as the position moves.
        text = QFontMetrics(theme.font(13, QFont.Weight.Medium)).horizontalAdvance(self.words)
        self.setFixedSize(QSize(self._left + self._disc + min(text, MAX_TEXT_WIDTH) + 18, HEIGHT))
        self.setAccessibleName(f"Round {number}: {self.words}")
        self.setToolTip(
            tooltip(self.words, "" if number == position else "Click to go to this round")
        )

    def paintEvent(self, _: QPaintEvent) -> None:
        is_current, is_ahead = self._number == self._position, self._number > self._position
        box = self.rect().adjusted(self._left, 0, 0, 0)
        disc = QRect(box.x() + 5, 5, self._disc, 18)
        ink = "text" if is_current else "faint" if is_ahead else "muted"
        with painting(self) as painter:
            if self._left:
                draw_icon(painter, QRect(0, 0, CARET, HEIGHT), "caret-right-bold", "faint", 10)
            if self.underMouse():
                fill(painter, box, "hover", HEIGHT / 2)
            if self.hasFocus():
                outline(painter, box, "accent", HEIGHT / 2, 2)
            if is_ahead:
                outline(painter, disc, "outline", 9)
            else:
                fill(painter, disc, "accent" if is_current else "pressed", 9)
            number = theme.font(11, QFont.Weight.DemiBold)
            on_disc = "on_accent" if is_current else ink
            draw_text(painter, disc, str(self._number), on_disc, number, CENTRE)
            draw_text(painter, box.adjusted(self._disc + 11, 0, -6, 0), self.words, ink, self._font)


class Trail(Strip):
    def __init__(self, search: Search) -> None:
        super().__init__(HEIGHT, gap=0)
        self._search = search
        self._shown: tuple[Rounds, int] = ((), 0)
        self.steps: list[Step] = []
        self.setAccessibleName("Rounds")
        search.changed.connect(self._show_rounds)

    def _show_rounds(self) -> None:
        trail, position = self._search.history.trail, self._search.history.position
        if (trail, position) == self._shown:
            return
        self._shown = trail, position
        self.steps = [Step(*each, position, self._search.step_to) for each in enumerate(trail, 1)]
        self.show_widgets(list[QWidget](self.steps), self.steps[position - 1] if position else None)
