"""What a row's cells mean: a price, stock, codes and searchable text."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from desktop_cir.catalog.numbers import Numbers
from desktop_cir.catalog.picture_names import code_in
from desktop_cir.catalog.roles import Role, Roles, squeezed
from desktop_cir.catalog.tables import Row, Table
from desktop_cir.errors import CirError
from desktop_cir.library.comparing import comparable
from desktop_cir.library.records import Cells, VariantRecord

IN_STOCK = "yes y true x instock available lowstock ja oui wahr vrai"
OUT_OF_STOCK = (
    "no n false outofstock soldout unavailable backorder onbackorder preorder discontinued "
    "nein non falsch faux"
)
STOCK_WORDS = dict.fromkeys(IN_STOCK.split(), True) | dict.fromkeys(OUT_OF_STOCK.split(), False)
NO_VALUE = frozenset(("", "na", "null", "none", "nan"))
ROUNDED_CODE = re.compile(r"\d[.,]\d+E\+\d+")
# For finding words only: nothing that comes of this is shown.
MARKUP = re.compile(
    r"<(script|style)\b.*?(</\1>|\Z)|</?[a-z!][^<>]*>|\\n", re.DOTALL | re.IGNORECASE
)


@dataclass
class CellReader:
    table: Table
    roles: Roles
    numbers: Numbers
    notes: dict[str, None] = field(default_factory=dict)  # of cells that were not understood

    def text(self, row: Row, role: Role) -> str:
        return row.get(self.roles.get(role))

    def code(self, row: Row, role: Role) -> str:
        code = code_in(self.text(row, role))
        if role != "barcode" and ROUNDED_CODE.fullmatch(code):
            raise CirError(
                f"Line {row.line} of {self.table.file.name} has {code!r} under "
                f"{self.roles[role]!r}: a spreadsheet has rounded the code. "
                "Export the table again, with that column formatted as text."
            )
        return code

    def variant(
        self, handle: str, row: Row, shared: Cells, options: Iterable[tuple[str, str]] = ()
    ) -> VariantRecord:
        """`shared` has the product's cells, for where the row has none."""
        cells = {name: text for name, cell in shared.items() if (text := cell.strip())}
        cells |= {name: text for name, cell in row.cells.items() if (text := cell.strip())}
        cells = row.cells if cells == row.cells else cells  # One copy is enough.
        filled = Row(row.line, cells)
        sku, title = self.code(filled, "sku"), self.text(filled, "title")
        codes = {comparable(code) for code in {handle, sku, self.code(filled, "barcode")} if code}
        price = self._price(filled, "sale_price") or self._price(filled, "price")
        in_stock = self._in_stock(filled)
        return VariantRecord(sku, title, price, in_stock, cells, codes, list(options), row.line)

    def quantity(self, row: Row) -> float | None:
        """The stock, where it is given as a number."""
        text = self.text(row, "stock")
        if not text or _stock_word(text) is not None:
            return None
        # "10+" and ">10" are how suppliers hide their stock.
        return self._number(row, "stock", text.strip("+>"))

    def words(self, rows: list[Row], *more_columns: str) -> str:
        columns = (self.roles.get("description"), self.roles.get("tags"), *more_columns)
        texts = dict.fromkeys(row.get(column) for row in rows for column in columns)
        return html.unescape(MARKUP.sub(" ", "\n".join(texts))).strip()

    def _price(self, row: Row, role: Role) -> float | None:
        text = self.text(row, role)
        return self._number(row, role, text) if text else None

    def _in_stock(self, row: Row) -> bool | None:
        quantity = self.quantity(row)
        return _stock_word(self.text(row, "stock")) if quantity is None else quantity > 0

    def _number(self, row: Row, role: Role, text: str) -> float | None:
        number = self.numbers.read(text, self.roles[role], row.line)
        if number is None and squeezed(text) not in NO_VALUE:
            column = self.roles[role]
            self.notes[f"Line {row.line}: {text!r} under {column!r} counts as unknown."] = None
        return number


def _stock_word(text: str) -> bool | None:
    return None if text.isdecimal() else STOCK_WORDS.get(squeezed(text))
