"""A button with its key beside it, for pages that are worked by keyboard."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLayout

from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import row
from desktop_cir.ui.widgets.text import Label

ARROWS = {"Up": "↑", "Down": "↓", "Left": "←", "Right": "→"}


def with_key(button: Button, keys: str) -> QLayout:
    native = QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
    cap = Label(ARROWS.get(keys, native), "key")
    cap.setFixedHeight(20)
    button.setAccessibleDescription(native)
    return row(button, cap, gap=0)
