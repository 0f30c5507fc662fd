"""Text that stays plain. Qt would read markup into a file name, or a mnemonic into "R&D"."""

import html
import re
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QToolTip


def readable(text: object) -> str:
    """File names may hold line breaks, and bytes that are not text."""
    return re.sub("[\x00-\x1f\x7f]", " ", re.sub("[\ud800-\udfff]", "\ufffd", str(text)))


def tooltip(*lines: object) -> str:
    escaped = "<br>".join(html.escape(readable(line)) for line in lines if line)
    wraps = any(len(str(line)) > 70 for line in lines)
    return escaped and f"<p style='white-space: {'pre-wrap' if wraps else 'pre'}'>{escaped}</p>"


def menu_text(text: object) -> str:
    return readable(text).replace("&", "&&")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def file_size(size: float) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6)):
        if size >= scale:
            return f"{size / scale:.1f} {unit}"
    return f"{size / 1e3:.0f} KB" if size >= 1e3 else counted(int(size), "byte")


def short_path(path: Path) -> str:
    home = Path.home()
    return str("~" / path.relative_to(home) if path.is_relative_to(home) else path)


class Label(QLabel):
    """`look` names a rule in window.qss."""

    def __init__(self, text: str = "", look: str = "", *, wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("look", look)
        self.setWordWrap(wrap)
        if wrap:
            self.setMinimumWidth(1)  # Or one long word would widen the window.
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(readable(text))


class Line(Label):
    """One line that shortens itself to fit, and then shows the whole as its tooltip."""

    def __init__(
        self, text: str = "", look: str = "", elide: Qt.TextElideMode = Qt.TextElideMode.ElideMiddle
    ) -> None:
        super().__init__(text, look)
        self._elide = elide

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and not self.toolTip():
            if self._shortened() != self.text():
                QToolTip.showText(self.cursor().pos(), tooltip(self.text()), self)
            return True
        return super().event(event)

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment(), self._shortened())

    def _shortened(self) -> str:
        width = self.contentsRect().width() + 1
        return self.fontMetrics().elidedText(self.text(), self._elide, width)
