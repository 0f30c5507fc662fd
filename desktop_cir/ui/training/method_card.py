"""One way to train, to choose among the others, with what it would take here."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QFont, QPaintEvent
from PySide6.QtWidgets import QRadioButton, QSizePolicy

import trainer
from desktop_cir.errors import CirError
from desktop_cir.ui.sheets.controls import TICK, draw_tick
from desktop_cir.ui.training import wording
from desktop_cir.ui.widgets.keys import has_keyboard
from desktop_cir.ui.widgets.painting import draw_icon, draw_text, fill, outline, painting
from desktop_cir.ui.widgets.text import counted, tooltip
from desktop_cir.ui.widgets.theme import colour, font

HEIGHT = 108


class MethodCard(QRadioButton):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._method = wording.method(name)
        self.setAccessibleName(self._method.title)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.show_estimate(None)

    def show_estimate(self, estimate: trainer.Estimate | CirError | None) -> None:
        self._icon, self._ink, self.outlook = _outlook(estimate)
        self.setAccessibleDescription(f"{self._method.about} {self.outlook}")
        tip = (
            f"It runs on: {estimate.device}" if isinstance(estimate, trainer.Estimate) else estimate
        )
        self.setToolTip(tooltip(tip))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, HEIGHT)

    def hitButton(self, _: QPoint) -> bool:
        return True

    def paintEvent(self, _: QPaintEvent) -> None:
        box, is_chosen, width = self.rect(), self.isChecked(), self.width()
        with painting(self) as painter:
            fill(painter, box, "chrome", 10)
            if self.underMouse() and not is_chosen:
                fill(painter, box, "hover", 10)
            ring = 2.5 if has_keyboard(self) else 1.5 if is_chosen else 1
            outline(painter, box, "accent" if is_chosen else "line", 10, ring)
            ink = "accent_text" if is_chosen else "muted"
            draw_icon(painter, QRect(15, 14, 18, 20), self._method.icon, ink, 18)
            bold = font(14, QFont.Weight.DemiBold)
            draw_text(painter, QRect(40, 14, width - 80, 20), self._method.title, "text", bold)
            tick = QRect(width - TICK - 14, 16, TICK, TICK)
            draw_tick(painter, tick, "on" if is_chosen else "off", is_round=True)
            painter.setFont(font(12))
            painter.setPen(colour("muted"))
            about = QRect(16, 39, width - 32, 34)
            painter.drawText(about, Qt.TextFlag.TextWordWrap, self._method.about)
            draw_icon(painter, QRect(16, 78, 14, 18), self._icon, self._ink, 14)
            medium = font(12, QFont.Weight.Medium)
            draw_text(painter, QRect(36, 78, width - 50, 18), self.outlook, self._ink, medium)


def _outlook(estimate: trainer.Estimate | CirError | None) -> tuple[str, str, str]:
    """An icon, its ink and a line of text."""
    if estimate is None:
        return "hourglass-simple", "muted", "Estimating the time…"
    if isinstance(estimate, CirError):
        return "warning-circle", "warning", "Cannot run now"
    if estimate.more_needed:
        return "info", "warning", f"Needs {counted(estimate.more_needed, 'more label')}"
    time = f"{wording.rough_time(estimate.seconds)} on this computer"
    return "clock", "text", f"Stopped · about {time}" if estimate.resumes else f"About {time}"
