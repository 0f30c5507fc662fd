"""A product's columns in the side pane: what a person would read first, and the rest folded."""

import html
import re

from PySide6.QtWidgets import QWidget

from desktop_cir.library.products import Product
from desktop_cir.ui.panes import details
from desktop_cir.ui.panes.captions import price_of
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import STRETCH, column, panel, refill, row
from desktop_cir.ui.widgets.text import Label, counted

FIRST_ROWS = 6
MAX_CELL = 400
SENTENCE_WORDS = 8
MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>")
# Shops spell an option as two columns, such as "Option1 Name" and "Option1 Value".
OPTION_NAME = re.compile(r"(option|attribute) ?\d name", re.IGNORECASE)
FILE_OR_LINK = re.compile(r"://|\.[a-zA-Z]{3,4}$")


class ProductFacts(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._product: Product | None = None
        self._is_unfolded = False  # It stays so from one product to the next.
        self._prose, self._rows = Label(look="fact", wrap=True), column(gap=6)
        self._more = Button("", self._toggle, look="link", height=24)
        more = panel(row(STRETCH, self._more))
        self.setLayout(
            column(Label("Product", "section"), self._prose, self._rows, more, margins=(0, 8, 0, 0))
        )

    def show_product(self, product: Product | None) -> None:
        self._product = product
        cells = _cells(product) if product else {}
        self.setVisible(bool(cells))
        prose = next((name for name, cell in cells.items() if _is_prose(cell)), None)
        self._prose.setText(cells.pop(prose) if prose else "")
        self._prose.setVisible(prose is not None)
        names = sorted(cells, key=lambda name: _obscurity(cells[name]))
        first = [name for name in names[:FIRST_ROWS] if not FILE_OR_LINK.search(cells[name])]
        shown = names if self._is_unfolded else first
        refill(self._rows, details.table({name: cells[name] for name in shown}, {}))
        folded = len(names) - len(first)
        self._more.setVisible(folded > 0)
        self._more.relabel("Fewer" if self._is_unfolded else counted(folded, "more column"))

    def _toggle(self) -> None:
        self._is_unfolded = not self._is_unfolded
        self.show_product(self._product)


def _cells(product: Product) -> dict[str, str]:
    """Without those that the title, price and SKU above them show already."""
    above = {"", product.title, product.sku, price_of(product)}
    if product.price is not None:
        above |= {f"{product.price:g}", f"{product.price:.2f}"}
    cells, options = dict(product.fields), {}
    for header in filter(OPTION_NAME.fullmatch, product.fields):
        values = (each for each in cells if each.lower().startswith(f"{header[:-4].lower()}value"))
        if value := next(values, None):
            options[cells.pop(header)] = cells.pop(value)
    named = (*options.items(), *cells.items())
    return {name: _as_words(cell) for name, cell in named if name and cell.strip() not in above}


def _as_words(cell: str) -> str:
    """Shops keep descriptions as HTML."""
    words = " ".join(html.unescape(MARKUP.sub(" ", cell[: 20 * MAX_CELL])).split())
    return words if len(words) <= MAX_CELL else f"{words[:MAX_CELL]}…"


def _is_prose(cell: str) -> bool:
    return len(cell.split()) >= SENTENCE_WORDS and not FILE_OR_LINK.search(cell)


def _obscurity(cell: str) -> tuple[bool, bool]:
    """Words come before codes and numbers, and those before links."""
    return bool(FILE_OR_LINK.search(cell)), sum(map(str.isalpha, cell)) < 2
