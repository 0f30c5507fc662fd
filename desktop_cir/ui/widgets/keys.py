"""Keys that mean the same everywhere."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

RETURN_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
REMOVE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
EDIT_KEYS = (*RETURN_KEYS, Qt.Key.Key_F2)
PICK_KEYS = (*RETURN_KEYS, Qt.Key.Key_Space)


def has_keyboard(widget: QWidget) -> bool:
    """A dialog gives a widget the focus unasked, so a ring waits until Tab has been used."""
    by_keys = widget.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    return by_keys and widget.hasFocus()
