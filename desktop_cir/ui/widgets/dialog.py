"""A small window with a heading, a body and one or two buttons."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from desktop_cir.ui.state.messages import Offer
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import STRETCH, Item, column, row
from desktop_cir.ui.widgets.text import Label


class Dialog(QDialog):
    """It opens at once and does not block. `confirm` is its main button."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        *body: Item,
        confirm: Offer | None,
        cancel: str = "Cancel",
        width: int = 460,
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        buttons = [Button(cancel if confirm else "Close", self.reject, look="plain")]
        if confirm:
            buttons.append(Button(confirm.text, self.accept, look="primary"))
            self.accepted.connect(confirm.accept)
        heading, ending = Label(title, "heading"), row(STRETCH, *buttons)
        self.setLayout(column(heading, *body, 6, ending, gap=10, margins=(22, 20, 22, 18)))
        buttons[-1].setDefault(True)
        self.setMinimumWidth(width)
        self.resize(width, self.heightForWidth(width))
        self.open()
