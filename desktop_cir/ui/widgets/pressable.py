"""What the buttons that paint themselves have in common."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QPushButton

from desktop_cir.ui.widgets.keys import REMOVE_KEYS


class Pressable(QPushButton):
    """Tab reaches it, and a click leaves the keyboard where it was."""

    def __init__(self, clicked: Callable[[], object] | None = None) -> None:
        super().__init__()
        self.setAutoDefault(True)  # So that Enter presses it, outside dialogs too.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        if clicked:
            self.clicked.connect(lambda: clicked())


class Removable(Pressable):
    """Given `remove`, its cross or the Delete key takes it away."""

    def __init__(self, clicked: Callable[[], object], remove: Callable[[], object] | None) -> None:
        super().__init__(clicked)
        self._remove = remove
        self.setAccessibleDescription("Delete removes it." if remove else "")

    @property
    def cross(self) -> QRect:
        return QRect(self.width() - self.height(), 0, self.height(), self.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        on_cross = self.cross.contains(event.position().toPoint())
        if self._remove and on_cross and event.button() == Qt.MouseButton.LeftButton:
            self._remove()
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._remove and event.key() in REMOVE_KEYS:
            self._remove()
        else:
            super().keyPressEvent(event)
