"""The line in which the user says what they want."""

from PySide6.QtCore import QEvent, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from desktop_cir.ui import transfer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.painting import draw_icon, inset, painting
from desktop_cir.ui.widgets.theme import colour

HEIGHT = 38
FRAME_MS = 33
FRAMES_BEFORE_SPINNING = 7  # Most answers come sooner, and a spinner would only flicker.
Standard = QKeySequence.StandardKey


class Field(QLineEdit):
    left_downwards = Signal()

    def __init__(self, library: OpenLibrary, choose_picture: QAction) -> None:
        super().__init__()
        self._search, self._listing = library.search, library.listing
        self._frame = 0
        self._spinner = QTimer(self, interval=FRAME_MS)
        self._spinner.timeout.connect(self._spin)
        self._choose = Button.for_action(choose_picture, "image")
        self._choose.setParent(self)
        self.setObjectName("field")
        self.setAccessibleName("Describe a picture, or what should change")
        self.setFixedHeight(HEIGHT)
        self.setAcceptDrops(False)  # The window takes drops, or a file would land here as text.
        self.returnPressed.connect(self._submit)
        self._search.changed.connect(self._follow)
        self._listing.changed.connect(self._follow)
        self._follow()

    def event(self, event: QEvent) -> bool:
        is_offer = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if is_offer and self._is_for_the_window(event):  # type: ignore[arg-type]
            event.ignore()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down:
            self.left_downwards.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.clear()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._choose.move(self.width() - 34, 4)
        self._choose.setCursor(Qt.CursorShape.ArrowCursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        box = QRect(11, 10, 18, 18)
        with painting(self) as painter:
            if self._frame < FRAMES_BEFORE_SPINNING:
                draw_icon(painter, box, "magnifying-glass", "muted", 18)
            else:
                painter.setPen(QPen(colour("accent"), 2, c=Qt.PenCapStyle.RoundCap))
                painter.drawArc(inset(box, 2), -self._frame * 14 * 16, 270 * 16)

    def _is_for_the_window(self, event: QKeyEvent) -> bool:
        """A line edit claims these keys, also when it has no use for them."""
        if event.matches(Standard.Paste):
            data = QApplication.clipboard().mimeData()
            return (
                data is not None and transfer.offers_pictures(data) and not transfer.is_prose(data)
            )
        return not self.text() and (event.matches(Standard.Undo) or event.matches(Standard.Redo))

    def _submit(self) -> None:
        if self._search.say(self.text()):
            self.setText("")  # Unlike clear(), this also empties the field's own undo stack.

    def _follow(self) -> None:
        if self._search.marks.references or self._listing.typed_reference:
            self.setPlaceholderText("Say what should change: “in red”, “no logo”, “darker”…")
        elif self._search.has_query:
            self.setPlaceholderText("Say what should change, or drop in a picture")
        else:
            self.setPlaceholderText("Describe a picture, or drop one in")
        if not self._search.is_reading_pictures and not self._listing.is_searching:
            self._spinner.stop()
            self._frame = 0
            self.update()
        elif not self._spinner.isActive():
            self._spinner.start()

    def _spin(self) -> None:
        self._frame += 1
        self.update()
