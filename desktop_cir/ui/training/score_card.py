"""One measure before and after training, with the uncertainty of the change."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from desktop_cir.ui.widgets.painting import draw_icon, draw_text, fill, outline, painting
from desktop_cir.ui.widgets.text import tooltip
from desktop_cir.ui.widgets.theme import font

UNCERTAINTY = "With 95% confidence, the true change lies within that margin of the measured one."


class ScoreCard(QWidget):
    def __init__(
        self, title: str, measure: str, before: float, after: float, margin: float
    ) -> None:
        super().__init__()
        self._title, self._before, self._after = title, before, after
        gain = round(after, 1) - round(before, 1)  # So that the figures shown add up.
        self._change = f"{gain:+.1f} ± {margin:.1f} points".replace("-", "−")
        # Colour only a change that chance cannot explain.
        self._ink = "good_text" if gain > margin else "unwanted" if -gain > margin else "muted"
        self.setFixedHeight(96)
        self.setAccessibleName(f"{title}: from {before:.1f}% to {after:.1f}%, {self._change}")
        self.setToolTip(tooltip(f"{measure.capitalize()}: {self._change}", UNCERTAINTY))

    def paintEvent(self, _: QPaintEvent) -> None:
        with painting(self) as painter:
            fill(painter, self.rect(), "chrome", 10)
            outline(painter, self.rect(), "line", 10)
            line = QRectF(16, 12, self.width() - 32, 18)
            draw_text(painter, line, self._title, "muted", font(11, QFont.Weight.DemiBold))
            self._paint_figures(painter, QRectF(16, 33, line.width(), 28))
            change = font(12, QFont.Weight.Medium)
            draw_text(painter, line.translated(0, 53), self._change, self._ink, change)

    def _paint_figures(self, painter: QPainter, box: QRectF) -> None:
        before, size = f"{self._before:.1f}%", 20 if box.width() > 165 else 14
        draw_text(painter, box, before, "muted", font(size))
        box.setLeft(box.left() + QFontMetrics(font(size)).horizontalAdvance(before))
        draw_icon(painter, QRectF(box.x(), box.y(), 28, box.height()), "arrow-right", "faint", 15)
        after, bold = f"{self._after:.1f}%", font(size, QFont.Weight.DemiBold)
        draw_text(painter, box.adjusted(28, 0, 0, 0), after, "text", bold)
