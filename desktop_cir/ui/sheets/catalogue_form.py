"""What the user can say about a table: its catalogue's name, its columns' roles, how to read it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollArea

from desktop_cir.catalog.numbers import Mark
from desktop_cir.catalog.reports import Preview
from desktop_cir.ui.sheets.controls import Choice, form, text_field
from desktop_cir.ui.sheets.jobs import TableChoices
from desktop_cir.ui.widgets.layouts import STRETCH, column, panel
from desktop_cir.ui.widgets.text import Label, counted, readable

ROLES = {
    "picture": "Picture",
    "title": "Title",
    "sku": "SKU",
    "price": "Price",
    "sale_price": "Sale price",
    "stock": "Stock",
    "handle": "Group by",
    "description": "Description",
    "tags": "Tags",
    "barcode": "Barcode",
}
DECIMALS = {"": "Detect", ".": "1,234.50", ",": "1.234,50"}
MARKS: dict[str, Mark] = {".": ".", ",": ","}
ENCODINGS = {
    "": "UTF-8",
    "cp1252": "Western (Windows)",
    "mac_roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "utf-16": "UTF-16",
    "cp932": "Japanese",
    "gb18030": "Chinese",
}
LABEL_WIDTH = 78


class CatalogueForm(QScrollArea):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.choices = TableChoices(Path())
        self.name = text_field("Catalogue's name")
        self.name.textEdited.connect(
            lambda text: self._change(replace(self.choices, name=text.strip() or None))
        )
        self._effect, self._loss = Label(look="small", wrap=True), Label(look="caution", wrap=True)
        self.roles = {role: Choice(f"Column for {words}") for role, words in ROLES.items()}
        for role, choice in self.roles.items():
            choice.activated.connect(partial(self._give_role, role))
        self.roles["handle"].setToolTip("Rows that agree in this column are one product.")
        self.decimal, self.encoding = Choice("Numbers", DECIMALS), Choice("Encoding", ENCODINGS)
        for choice in (self.decimal, self.encoding):
            choice.activated.connect(self._change_reading)
        content = column(
            form({"Name": self.name}, LABEL_WIDTH),
            self._effect,
            self._loss,
            6,
            form({ROLES[role]: choice for role, choice in self.roles.items()}, LABEL_WIDTH, 3),
            8,
            form({"Numbers": self.decimal, "Encoding": self.encoding}, LABEL_WIDTH, 3),
            STRETCH,
            gap=4,
            margins=(0, 0, 6, 0),
        )
        self.setWidget(panel(content, "content"))
        self.setFixedWidth(284)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def start(self, file: Path) -> None:
        self.choices = TableChoices(file)
        self.name.setText("")  # `clear` would count as the user's edit.
        self._effect.setText("")
        self._loss.hide()
        self.decimal.setCurrentIndex(0)
        self.encoding.setCurrentIndex(0)
        for choice in self.roles.values():
            choice.offer({"": "None"}, "")
            choice.setEnabled(False)

    def show_preview(self, preview: Preview) -> None:
        self.name.setPlaceholderText(readable(preview.catalogue))
        if not self.name.isModified():
            self.name.setText(readable(preview.catalogue))
            self.name.setCursorPosition(0)
        self._effect.setText(
            "Updates the catalogue of this name." if preview.is_update else "Makes a new catalogue."
        )
        gone = counted(preview.discontinued, "product is", "products are")
        self._loss.setText(
            f"Updates it. {gone} not in this table, and will be marked discontinued."
        )
        self._loss.setVisible(preview.discontinued > 0)
        self._effect.setVisible(not preview.discontinued)
        options = {"": "None"} | {name: name for name in preview.columns}
        for role, choice in self.roles.items():
            choice.offer(options, preview.roles.get(role, ""))
            choice.setEnabled(True)

    def _give_role(self, role: str, _: int) -> None:
        self._change(
            replace(self.choices, roles=self.choices.roles | {role: self.roles[role].value})
        )

    def _change_reading(self) -> None:
        decimal, encoding = MARKS.get(self.decimal.value), self.encoding.value or None
        # Another encoding may spell the headers differently.
        roles = self.choices.roles if encoding == self.choices.encoding else {}
        self._change(replace(self.choices, decimal=decimal, encoding=encoding, roles=roles))

    def _change(self, choices: TableChoices) -> None:
        if choices != self.choices:
            self.choices = choices
            self.edited.emit()
