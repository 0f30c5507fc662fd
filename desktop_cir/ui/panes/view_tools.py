"""The buttons beside the chips: filters, the order, and what a collection offers."""

from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.actions import SEPARATOR, pop_up, switch
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import row

HEIGHT = 26
BUTTON_WIDTH = 90
WORDS_WIDTH = 220
ONLY_GOOD = "Any other order than the best match lists only the good matches"
SORTS = {
    "-date": "Newest first",
    "date": "Oldest first",
    "name": "Name, A to Z",
    "-name": "Name, Z to A",
    "price": "Lowest price",
    "-price": "Highest price",
}


class ViewActions(NamedTuple):
    filters: QAction
    more: QAction
    export: QAction


class ViewTools(QWidget):
    def __init__(self, library: OpenLibrary, actions: ViewActions) -> None:
        super().__init__()
        self._library, self._search = library, library.search
        self.filters = Button("Filters", actions.filters.trigger, icon="funnel", height=HEIGHT)
        self.sort = Button("", self.choose_sort, height=HEIGHT)
        self._more = Button("Find more", actions.more.trigger, icon="sparkle", height=HEIGHT)
        self._more.setToolTip(actions.more.text())
        self._export = Button("Export", actions.export.trigger, icon="export", height=HEIGHT)
        self._export.setToolTip("Export this collection")
        self.filters.setToolTip("Filters")
        self.setLayout(row(self._more, self._export, self.filters, self.sort, gap=0))
        library.listing.changed.connect(self._follow)
        self._follow()

    def fit(self, width: int) -> None:
        """To the row's width. The words go before the title or the chips would be squeezed."""
        buttons = [self._more, self._export, self.filters, self.sort]
        shown = sum(not each.isHidden() for each in buttons)
        needed = shown * BUTTON_WIDTH + WORDS_WIDTH * (1 + bool(self._search.view.filters))
        for each in buttons:
            each.set_icon_only(width < needed)

    def choose_sort(self) -> None:
        now, has_prices = self._search.view.sort, self._library.holdings.now.status.products > 0
        first, *others = (
            switch(self.sort, text, sort == now, partial(self._sort_by, sort))
            for sort, text in self._sorts().items()
            if has_prices or not sort.endswith("price")
        )
        corner = self.sort.mapToGlobal(self.sort.rect().bottomLeft())
        pop_up(self, corner, [first, SEPARATOR, *others])

    def _sorts(self) -> dict[str, str]:
        usual = "Your order" if self._search.view.collection else "As added"
        return {"": "Best match" if self._search.has_query else usual, **SORTS}

    def _sort_by(self, sort: str, _is_on: bool) -> None:
        self._search.set_sort(sort)

    def _follow(self) -> None:
        view, library = self._search.view, self._library
        shows_collection = bool(library.sheet.entries) and not library.listing.is_search
        self._more.setVisible(shows_collection)
        self._export.setVisible(shows_collection)
        self.filters.set_lit(bool(view.filters))
        self.sort.relabel(self._sorts()[view.sort], "arrows-down-up")
        self.sort.setToolTip(ONLY_GOOD if self._search.has_query else "Sort")
        self.sort.setAccessibleName(f"Sort: {self._sorts()[view.sort]}")
