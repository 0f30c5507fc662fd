"""A quiet message with its buttons: in the layout, or floating over it for a while."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QColor
from PySide6.QtWidgets import QFrame, QGraphicsDropShadowEffect, QWidget

from desktop_cir.ui.state.messages import Message, Offer
from desktop_cir.ui.widgets.buttons import Button, Icon
from desktop_cir.ui.widgets.layouts import refill, row
from desktop_cir.ui.widgets.text import Label

TOAST_MS = 6000
PROBLEM_MS = 15000
TOAST_LIFT = 112  # Clear of the status bar and the strip of marked pictures.


class Notice(QFrame):
    def __init__(self, look: str = "") -> None:
        super().__init__()
        self.setObjectName("notice")
        self.setProperty("look", look)
        self._icon, self._label, self._buttons = Icon("info"), Label(wrap=True), row(gap=0)
        self._row = row(self._icon, self._label, self._buttons, margins=(12, 6, 6, 6))
        self._row.setStretch(1, 1)
        self._label.setMinimumHeight(26)
        self.setLayout(self._row)
        self.message: Message | None = None
        self.hide()

    def show_message(self, message: Message | None) -> None:
        before, self.message = self.message, message
        self.setVisible(message is not None)
        if not message or message == before:
            return
        self._icon.change(
            *("warning-circle", "warning") if message.is_problem else ("info", "muted")
        )
        self._label.setText(message.text)
        refill(
            self._buttons,
            (
                Button(offer.text, partial(self._accept, offer), look="link", height=26)
                for offer in message.offers
            ),
        )
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self._label.text()))

    def _accept(self, offer: Offer) -> None:
        offer.accept()


class Toast(Notice):
    def __init__(self, over: QWidget) -> None:
        super().__init__("toast")
        self.setParent(over)
        self._over = over
        shadow = QGraphicsDropShadowEffect(self)
        shadow.setBlurRadius(28)
        shadow.setOffset(0, 6)
        shadow.setColor(QColor(0, 0, 0, 90))
        self.setGraphicsEffect(shadow)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._expire)
        self._row.addWidget(Button("Dismiss", self.dismiss, icon="x", icon_only=True, height=26))
        over.installEventFilter(self)

    def show_message(self, message: Message | None) -> None:
        super().show_message(message)
        if message:
            self._timer.start(PROBLEM_MS if message.is_problem else TOAST_MS)
            self._place()

    def dismiss(self) -> None:
        self.show_message(None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _accept(self, offer: Offer) -> None:
        self.dismiss()
        offer.accept()

    def _expire(self) -> None:
        if self.underMouse():
            self._timer.start()
        else:
            self.dismiss()

    def _place(self) -> None:
        text = self._label.fontMetrics().horizontalAdvance(self._label.text())
        self._row.invalidate()
        width = min(text + self._buttons.sizeHint().width() + 96, 640, self._over.width() - 40)
        height = self.heightForWidth(width)
        left, top = (self._over.width() - width) // 2, self._over.height() - height - TOAST_LIFT
        self.setGeometry(left, top, width, height)
        self.raise_()
