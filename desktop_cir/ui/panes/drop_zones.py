"""What a drag over the window could do, shown as targets above the grid."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QFont, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from desktop_cir.ui.state.search import Use
from desktop_cir.ui.widgets import theme
from desktop_cir.ui.widgets.painting import CENTRE, draw_icon, draw_text, inset, painting

HEIGHT = 132
GAP = 10


class Zone(NamedTuple):
    use: Use
    icon: str
    title: str
    note: str


FOLDER = Zone("reference", "folder-plus", "Add to the library", "Its files are only ever read")
TABLE = Zone("reference", "storefront", "Import as a catalogue", "You see a preview first")
FIRST = Zone("reference", "target", "Search with this picture", "Then say what should change")
REFERENCE = Zone("reference", "target", "New reference", "Keeps your wishes")
EXAMPLE = Zone("example", "plus-circle", "Another example", "Joins the reference")
AFRESH = Zone("afresh", "note-pencil", "Start afresh", "Begins a new search")


class DropZones(QWidget):
    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self._over = over
        self._fallback: Zone | None = None
        self.zones: list[Zone] = []
        self.chosen: Zone | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def offer(self, zones: list[Zone], *, anywhere: bool) -> None:
        """With `anywhere`, a drop outside the zones counts for the first."""
        self.zones, self._fallback = zones, zones[0] if anywhere else None
        self.setGeometry(self._over.rect())
        self.show()
        self.raise_()

    def point_at(self, point: QPoint) -> None:
        hits = (zone for zone in self.zones if inset(self.box(zone), -GAP / 2).contains(point))
        self.chosen = next(hits, self._fallback)
        self.update()

    def box(self, zone: Zone) -> QRectF:
        stride = (self.width() - 40 + GAP) / len(self.zones)
        return QRectF(
            round(20 + self.zones.index(zone) * stride), 14, round(stride - GAP), HEIGHT - 22
        )

    def paintEvent(self, _: QPaintEvent) -> None:
        with painting(self) as painter:
            painter.setOpacity(0.7 if self._fallback else 0)
            painter.fillRect(self.rect(), theme.colour("canvas"))
            painter.setOpacity(1)
            painter.fillRect(0, 0, self.width(), HEIGHT, theme.colour("canvas"))
            for zone in self.zones:
                box, is_hot = self.box(zone), zone == self.chosen
                line = Qt.PenStyle.SolidLine if is_hot else Qt.PenStyle.DashLine
                painter.setPen(QPen(theme.colour("accent" if is_hot else "faint"), 1.5, line))
                painter.setBrush(theme.colour("accent_soft" if is_hot else "canvas"))
                painter.drawRoundedRect(inset(box, 0.75), 12, 12)
                ink = "accent_text" if is_hot else "muted"
                row = QRectF(box.x() + 8, box.y() + 17, box.width() - 16, 28)
                draw_icon(painter, row, zone.icon, ink, 28)
                title, heading = row.translated(0, 31), theme.font(14, QFont.Weight.DemiBold)
                draw_text(painter, title, zone.title, ink if is_hot else "text", heading, CENTRE)
                draw_text(painter, row.translated(0, 51), zone.note, ink, theme.font(12), CENTRE)
