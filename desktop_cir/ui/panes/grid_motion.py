"""Cards slide to their new places after a re-rank, so that the eye can follow them."""

from PySide6.QtCore import QEasingCurve, QPoint, QRect, QVariantAnimation
from PySide6.QtWidgets import QWidget

DURATION_MS = 240


class GridMotion(QVariantAnimation):
    def __init__(self, viewport: QWidget) -> None:
        super().__init__(viewport)
        self._before: dict[int, QPoint] = {}
        self.setStartValue(0.0)
        self.setEndValue(1.0)
        self.setDuration(DURATION_MS)
        self.setEasingCurve(QEasingCurve.Type.OutCubic)
        self.valueChanged.connect(lambda: viewport.update())
        self.finished.connect(viewport.update)

    def begin(self, before: dict[int, QPoint], after: dict[int, QPoint]) -> None:
        """Each gives the corner of every card in sight, by its picture's id."""
        if any(after.get(picture_id) != corner for picture_id, corner in before.items()):
            self._before = before
            self.stop()
            self.start()

    def placing(self, picture_id: int, box: QRect) -> tuple[QRect, float]:
        """Where a card is now and how opaque it is. Newcomers fade in."""
        if self.state() != self.State.Running:
            return box, 1.0
        done = float(self.currentValue())
        if picture_id not in self._before:
            return box, done
        return box.translated((self._before[picture_id] - box.topLeft()) * (1 - done)), 1.0
