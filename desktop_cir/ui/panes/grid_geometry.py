"""Where each card lies. It is all arithmetic, so the number of cards costs nothing."""

from dataclasses import dataclass

from PySide6.QtCore import QPoint, QRect

MARGIN = 20
TOP = 6
GAP = 10
CAPTIONS = (0, 24, 42)  # by the number of lines
ASPECTS = (0.72, 1.5)


@dataclass(frozen=True)
class GridGeometry:
    count: int = 0
    width: int = 1  # between the margins
    size: int = 160  # the side of a square with about a card's area
    aspect: float = 1.0
    captions: int = 0  # lines under each card

    @property
    def columns(self) -> int:
        return max(1, round(float((self.width + GAP) / (self.size * self._aspect**0.5 + GAP))))

    @property
    def pitch(self) -> int:
        """From one row to the next."""
        return self._card_height + GAP + CAPTIONS[self.captions]

    @property
    def height(self) -> int:
        return TOP + -(-self.count // self.columns) * self.pitch - GAP + MARGIN

    def box(self, index: int) -> QRect:
        row, column = divmod(index, self.columns)
        left, right = round(column * self._stride), round((column + 1) * self._stride) - GAP
        return QRect(MARGIN + left, TOP + row * self.pitch, right - left, self._card_height)

    def between(self, top: int, bottom: int) -> range:
        first, last = max(0, top - TOP) // self.pitch, bottom // self.pitch
        return range(
            min(self.count, first * self.columns), min(self.count, (last + 1) * self.columns)
        )

    def index_at(self, point: QPoint) -> int | None:
        caption = CAPTIONS[self.captions]
        near = self.between(point.y(), point.y())
        return next(
            (i for i in near if self.box(i).adjusted(0, 0, 0, caption).contains(point)), None
        )

    @property
    def _aspect(self) -> float:
        return min(max(self.aspect, ASPECTS[0]), ASPECTS[1])

    @property
    def _stride(self) -> float:
        return (self.width + GAP) / self.columns

    @property
    def _card_height(self) -> int:
        return max(1, round((self._stride - GAP) / self._aspect))
