"""Why a result matched: one bar divided among the signals, and its legend."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from desktop_cir.search.reply import Share
from desktop_cir.ui.widgets.painting import RIGHT, draw_text, fill, painting
from desktop_cir.ui.widgets.text import tooltip
from desktop_cir.ui.widgets.theme import colour, font

ABOUT = "What puts this picture ahead of the library's usual one, by each signal's share"
BAR = 6
BAR_ROOM = 14
GAP = 2
LINE = 22
FADING = 0.58  # Shades of one colour, since green and red mean met and unmet just above.
FAINTEST = 0.14


class Shares(QWidget):
    def __init__(self, shares: Sequence[Share]) -> None:
        super().__init__()
        self._shares = shares
        self.setFixedHeight(BAR_ROOM + LINE * len(shares))
        self.setAccessibleName(", ".join(f"{name}: {share:.0%}" for name, share in shares))
        self.setToolTip(tooltip(ABOUT))

    def paintEvent(self, _: QPaintEvent) -> None:
        room, left = self.width() - GAP * (len(self._shares) - 1), 0.0
        with painting(self) as painter:
            for at, (name, share) in enumerate(self._shares):
                ink = colour("accent_text")
                ink.setAlphaF(max(FADING**at, FAINTEST))
                fill(painter, QRectF(left, 2, room * share, BAR), ink, 2)
                left += room * share + GAP
                line = QRectF(0, BAR_ROOM + at * LINE, self.width(), LINE)
                fill(painter, QRectF(2.5, line.center().y() - 4, 8, 8), ink, 4)
                draw_text(painter, line.adjusted(20, 0, -36, 0), name, "text", font(12))
                draw_text(painter, line, f"{share:.0%}", "muted", font(12), RIGHT)
