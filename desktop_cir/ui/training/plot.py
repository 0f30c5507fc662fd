"""One measure over the steps of a run."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QLinearGradient, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

import trainer
from desktop_cir.ui.widgets.layouts import row
from desktop_cir.ui.widgets.painting import (
    CENTRE,
    RIGHT,
    draw_text,
    fill,
    inset,
    outline,
    painting,
)
from desktop_cir.ui.widgets.theme import colour, font

MAX_POINTS = 150
LEAST_PERCENT_SHOWN = 10
Series = Sequence[tuple[float, float]]


def ticks(low: float, high: float) -> list[float]:
    """Three to five round values that enclose the range."""
    span = high - low or 1
    unit = 10.0 ** math.floor(math.log10(span / 3))
    step = next(unit * each for each in (1, 2, 5, 10) if unit * each >= span / 3)
    first = math.floor(low / step + 1e-9)
    last = max(math.ceil(high / step - 1e-9), first + 2)
    return [step * each for each in range(first, last + 1)]


def thinned(points: Series) -> Series:
    """Means of neighbours, since a loss at every step is mostly noise."""
    size = math.ceil(len(points) / MAX_POINTS) or 1
    runs = (points[at : at + size] for at in range(0, len(points), size))
    return [(run[-1][0], sum(value for _, value in run) / len(run)) for run in runs]


class Plot(QWidget):
    def __init__(self, title: str, ink: str, *, is_percent: bool) -> None:
        super().__init__()
        self._title, self._ink, self._is_percent = title, ink, is_percent
        self._style, self._unit = (".1f", "%") if is_percent else (".3g", "")
        self.points: Series = ()
        self._steps = 0.0
        self.setAccessibleName(title)
        self.setMinimumHeight(150)

    def show_points(self, points: Series, steps: int) -> None:
        self.points = thinned([each for each in points if math.isfinite(each[1])])
        self._steps = max(steps, self.points[-1][0] if self.points else 0, 1)
        self.setAccessibleDescription(self._latest())
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with painting(self) as painter:
            fill(painter, self.rect(), "chrome", 10)
            outline(painter, self.rect(), "line", 10)
            heading = QRectF(16, 12, self.width() - 32, 18)
            title = heading.adjusted(0, 0, -52, 0)
            draw_text(painter, title, self._title, "muted", font(11, QFont.Weight.DemiBold))
            draw_text(
                painter, heading, self._latest(), "text", font(13, QFont.Weight.Medium), RIGHT
            )
            area = QRectF(self.rect()).adjusted(52, 46, -20, -30)
            if self.points:
                self._paint_series(painter, area)
            else:
                words = "Drawn once learning begins"
                draw_text(painter, self.rect(), words, "faint", font(12), CENTRE)

    def _latest(self) -> str:
        return f"{self.points[-1][1]:{self._style}}{self._unit}" if self.points else ""

    def _paint_series(self, painter: QPainter, area: QRectF) -> None:
        values = [value for _, value in self.points]
        low, high = min(0, *values), max(values)
        if self._is_percent:  # Wide enough that noise does not look like progress.
            low = min(*values, 100 - LEAST_PERCENT_SHOWN)
            high = max(high, low + LEAST_PERCENT_SHOWN)
        levels = ticks(low, high)

        def place(step: float, value: float) -> QPointF:
            up = (value - levels[0]) / (levels[-1] - levels[0])
            across = area.width() * step / self._steps
            return QPointF(area.left() + across, area.bottom() - area.height() * up)

        for level in levels:
            y = round(place(0, level).y())
            painter.fillRect(QRectF(area.left(), y, area.width(), 1), colour("line"))
            words = f"{level:.4g}{self._unit}"
            draw_text(
                painter, QRectF(0, y - 8, area.left() - 8, 16), words, "muted", font(11), RIGHT
            )
        axis = QRectF(area.left(), area.bottom() + 6, area.width(), 16)
        draw_text(painter, axis, "0", "muted", font(11))
        draw_text(painter, axis, f"{self._steps:,.0f} steps", "muted", font(11), RIGHT)
        line = [place(*each) for each in self.points]
        self._paint_under(painter, line, area)
        pen = QPen(colour(self._ink), 2, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
        painter.drawPolyline(QPolygonF(line))
        fill(painter, inset(QRectF(line[-1], line[-1]), -3.5), self._ink, 3.5)

    def _paint_under(self, painter: QPainter, line: list[QPointF], area: QRectF) -> None:
        shade = QLinearGradient(area.topLeft(), area.bottomLeft())
        for at, alpha in ((0, 0.2), (1, 0)):
            tint = colour(self._ink)
            tint.setAlphaF(alpha)
            shade.setColorAt(at, tint)
        feet = [QPointF(end.x(), area.bottom()) for end in (line[-1], line[0])]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(shade)
        painter.drawPolygon(QPolygonF([*line, *feet]))


class Curves(QWidget):
    """Side by side, since the two have no scale in common."""

    def __init__(self) -> None:
        super().__init__()
        self.loss = Plot("Loss on what it learns from", "accent_text", is_percent=False)
        self.recall = Plot("Recall@10 on what is held out", "good", is_percent=True)
        self.setLayout(row(self.loss, self.recall, gap=12))

    def show_curve(self, curve: Sequence[trainer.Point], steps: int = 0) -> None:
        steps = max(steps, curve[-1].step if curve else 0)
        self.loss.show_points([(each.step, each.loss) for each in curve], steps)
        scored = [(each.step, each.recall) for each in curve if each.recall is not None]
        self.recall.show_points(scored, steps)
