"""A page that takes the grid's place: a heading with buttons, over its body or a placard."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLayout, QScrollArea, QStackedWidget, QWidget

from desktop_cir.ui.widgets.layouts import Item, column, panel, row
from desktop_cir.ui.widgets.placard import Placard, Wording
from desktop_cir.ui.widgets.text import Label, Line

MARGIN = 24


class Page(QFrame):
    def __init__(self, title: str, subtitle: str = "") -> None:
        super().__init__()
        self._title = Label(title, "page")
        self.subtitle = Line(subtitle, "muted", Qt.TextElideMode.ElideRight)
        self.placard, self._stack = Placard(), QStackedWidget()
        self.setObjectName("centre")
        self.setAccessibleName(title)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def lay_out(self, body: QWidget, *tools: Item) -> None:
        self._body = body
        self._stack.addWidget(body)
        self._stack.addWidget(self.placard)
        words = column(self._title, self.subtitle, gap=2)
        heading = row(words, 12, *tools, margins=(MARGIN, 16, MARGIN, 14))
        heading.setStretch(0, 1)
        layout = column(heading, self._stack, gap=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def explain(self, wording: Wording | None) -> None:
        """Show a placard instead of the body, or with None, the body again."""
        if wording:
            self.placard.show_wording(wording)
        self._stack.setCurrentWidget(self.placard if wording else self._body)


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setWidget(panel(layout, "content"))
    area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    # Always there, and invisible when idle, so that its coming moves nothing.
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    bar = area.verticalScrollBar()
    bar.setEnabled(False)
    bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
    return area


def well(layout: QLayout) -> QFrame:
    """A quiet box on a page."""
    return panel(layout, "well")
