"""One held-out search, with its first results before and after training."""

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

import trainer
from desktop_cir.library.content import PictureKey
from desktop_cir.ui.panes.tile import draw_tile
from desktop_cir.ui.state.images import Images
from desktop_cir.ui.widgets.painting import (
    RIGHT,
    draw_icon,
    draw_text,
    fill,
    inset,
    outline,
    painting,
)
from desktop_cir.ui.widgets.text import readable, tooltip
from desktop_cir.ui.widgets.theme import colour, font

RESULTS = 5
GAP = 6
ARROW = 20
BETWEEN = 24
WORDS = 30
CAPTION = 22
LARGEST = 110


class ExampleRow(QWidget):
    def __init__(self, images: Images, example: trainer.Example) -> None:
        super().__init__()
        self._images, self.example = images, example
        self._words = f"“{example.text}”" if example.text else "By the picture alone"
        ranks = f"place {example.rank_before:,} before, and {example.rank_after:,} after"
        self.setAccessibleName(readable(f"{self._words}: {ranks}"))
        self.setToolTip(tooltip(example.text[:400]) if len(example.text) > 80 else "")
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        images.arrived.connect(self.update)

    def heightForWidth(self, width: int) -> int:
        return WORDS + CAPTION + _side(width) + 12

    def sizeHint(self) -> QSize:
        return QSize(0, self.heightForWidth(self.width()))

    def paintEvent(self, _: QPaintEvent) -> None:
        example, side = self.example, _side(self.width())
        strip = RESULTS * (side + GAP) - GAP
        with painting(self) as painter:
            painter.fillRect(0, 0, self.width(), 1, colour("line"))
            words, bold = QRect(0, 10, self.width(), 20), font(13, QFont.Weight.Medium)
            draw_text(painter, words, self._words, "text", bold)
            first = QRect(0, WORDS + CAPTION, side, side)
            target = first.translated(side + ARROW, 0)
            for box, key, name in (
                (first, example.reference, "From"),
                (target, example.target, "Wanted"),
            ):
                draw_text(painter, _caption(box), name, "muted", font(11))
                draw_tile(painter, box, self._images, key)
            draw_icon(painter, first.united(target), "arrow-right", "faint", 12)
            before = QRect(target.right() + 1 + BETWEEN, first.y(), strip, side)
            self._paint_results(painter, before, "Before", example.before, example.rank_before)
            after = before.translated(strip + BETWEEN, 0)
            self._paint_results(painter, after, "After", example.after, example.rank_after)

    def _paint_results(
        self, painter: QPainter, strip: QRect, name: str, keys: tuple[PictureKey, ...], rank: int
    ) -> None:
        gain = self.example.rank_before - rank
        ink = "good_text" if gain > 0 else "unwanted" if gain < 0 else "muted"
        draw_text(painter, _caption(strip), name, "muted", font(11))
        bold = font(11, QFont.Weight.DemiBold)
        draw_text(painter, _caption(strip), f"Place {rank:,}", ink, bold, RIGHT)
        side = strip.height()
        for at, key in enumerate(keys[:RESULTS]):
            box = QRect(strip.x() + at * (side + GAP), strip.y(), side, side)
            draw_tile(painter, box, self._images, key)
            if key == self.example.target:
                outline(painter, inset(box, -2), "good", 8, 2.5)
                tick = QRect(box.right() - 17, box.bottom() - 17, 16, 16)
                fill(painter, tick, "good", 8)
                draw_icon(painter, tick, "check-bold", "on_accent", 10)


def _side(width: int) -> int:
    gaps = ARROW + 2 * BETWEEN + 2 * (RESULTS - 1) * GAP + 2
    return max(16, min(LARGEST, (width - gaps) // (2 + 2 * RESULTS)))


def _caption(box: QRect) -> QRect:
    return QRect(box.x(), box.y() - CAPTION + 2, box.width(), CAPTION - 5)
