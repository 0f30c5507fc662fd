"""A slider with two handles. It is for the pointer; the fields beside it are for the keyboard."""

import math

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QWidget

from desktop_cir.ui.widgets.painting import fill, outline, painting

HANDLE = 16
WIDE_RATIO = 20  # Beyond it, most prices or sizes would crowd into the first few pixels.


class SpanSlider(QWidget):
    moved = Signal(int, object)  # which handle, and its value or None at the track's end
    released = Signal()

    def __init__(self, least: float, most: float) -> None:
        super().__init__()
        self._least, self._most = least, most
        self._is_logarithmic = least > 0 and most > WIDE_RATIO * least
        self._shares, self._held = [0.0, 1.0], 0
        self.setAccessibleName("Range")
        self.setFixedHeight(HANDLE + 8)

    def show_span(self, start: float | None, end: float | None) -> None:
        self._shares = [
            0 if start is None else self._share_of(start),
            1 if end is None else self._share_of(end),
        ]
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = int(self._share_at(event) * 2 > sum(self._shares) or self._shares[1] == 0)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        within = max if self._held else min
        share = self._shares[self._held] = within(
            self._share_at(event), self._shares[1 - self._held]
        )
        self.update()
        self.moved.emit(self._held, None if share == self._held else self._value_at(share))

    def mouseReleaseEvent(self, _: QMouseEvent) -> None:
        self.released.emit()

    def paintEvent(self, _: QPaintEvent) -> None:
        start, end = (share * (self.width() - HANDLE) for share in self._shares)
        middle = self.height() / 2
        with painting(self) as painter:
            fill(painter, QRectF(0, middle - 2, self.width(), 4), "outline", 2)
            fill(painter, QRectF(start + HANDLE / 2, middle - 2, end - start, 4), "accent", 2)
            for left in (start, end):
                handle = QRectF(left, middle - HANDLE / 2, HANDLE, HANDLE)
                fill(painter, handle, "on_accent", HANDLE / 2)
                outline(painter, handle, "faint", HANDLE / 2)

    def _share_at(self, event: QMouseEvent) -> float:
        return min(1, max(0, (event.position().x() - HANDLE / 2) / (self.width() - HANDLE)))

    def _share_of(self, value: float) -> float:
        value = min(self._most, max(self._least, value))
        if self._is_logarithmic:
            return math.log(value / self._least, self._most / self._least)
        return (value - self._least) / (self._most - self._least)

    def _value_at(self, share: float) -> float:
        """A round number."""
        if self._is_logarithmic:
            return float(f"{self._least * (self._most / self._least) ** share:.2g}")
        span = self._most - self._least
        return round(self._least + share * span, -math.floor(math.log10(span / 20)))
