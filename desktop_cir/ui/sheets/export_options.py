"""The kinds of export, and the form that each one needs."""

from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from desktop_cir.export.columns import FOR_CLIENTS
from desktop_cir.export.exporter import DOCUMENTS, Layout
from desktop_cir.ui.sheets.controls import Choice, Tick, form, text_field
from desktop_cir.ui.sheets.jobs import Contents
from desktop_cir.ui.sheets.row_painters import Lines
from desktop_cir.ui.sheets.rows import Row, RowList
from desktop_cir.ui.state.images import Images
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import STRETCH, column, panel, row
from desktop_cir.ui.widgets.text import Label, counted, file_size

COLUMN_WORDS = {
    "sku": "SKU",
    "price": "Selling price",
    "file": "File name",
    "path": "Path on this computer",
}
BUILT_IN = (
    "title",
    "handle",
    "in stock",
    "discontinued",
    "note",
    "rating",
    "tags",
    "width",
    "height",
)


@dataclass(frozen=True)
class Kind:
    title: str
    hint: str
    icon: str
    about: str


KINDS = {
    ".pdf": Kind("Contact sheet", "PDF, to print or send", "file-pdf",
        "Only the pictures and the ticked columns are in the file."),
    ".html": Kind("Lookbook", "One web page, works offline", "book-open",
        "Only the pictures and the ticked columns are in the file."),
    "files": Kind("Original files", "Copies in a folder", "copy",
        "The originals are copied as they are, with every view of a product. "
        "Nothing in the folder is overwritten: a name that is taken gets a number."),
    ".xlsx": Kind("Excel table", "XLSX, keeps leading zeros", "table",
        "Before you share it, check for cost prices and paths."),
    ".csv": Kind("Plain table", "CSV, for other programs", "file-text",
        "Before you share it, check for cost prices and paths."),
    "shop": Kind("Table for the shop", "To import there again", "storefront",
        "Every row of each product, under the catalogue's own header. "
        "It has all the columns, cost prices included."),
}  # fmt: skip


class ExportOptions(QWidget):
    def __init__(self, title: str, images: Images) -> None:
        super().__init__()
        self.kind = next(iter(KINDS))
        self._contents: Contents | None = None
        # Apart for documents and tables, so that a table's cost prices never reach a lookbook.
        self._ticked: dict[bool, set[str]] = {}
        self.heading = text_field("Heading", title)
        self.currency = text_field("Currency sign", placeholder="€, $…")
        self.currency.setFixedWidth(64)
        self.shop_format = Choice("Format", {".csv": "CSV", ".xlsx": "XLSX"})
        self.shop_format.setFixedWidth(120)
        self.numbered = Tick("Number the copies, to keep their order")
        self.columns = RowList("Columns")
        Lines(self.columns)
        self.columns.picked.connect(self._toggle)
        self._count, self._about = Label(look="section"), Label(look="muted", wrap=True)
        self._footnote, self._caution = (
            Label(look="small", wrap=True),
            Label(look="caution", wrap=True),
        )
        self._money = panel(row(4, Label("Currency", "muted"), self.currency))
        captions = row(self.heading, self._money)
        self._captions = panel(form({"Heading": panel(captions)}, 58))
        self._format = panel(row(Label("Format", "muted"), self.shop_format, STRETCH, gap=24))
        none = Button("None", lambda: self._tick(set()), look="link", height=24)
        usual = Button("Defaults", lambda: self._tick(self._defaults()), look="link", height=24)
        listing = panel(column(self.columns, margins=(4, 4, 2, 4)), "card")
        self._picker = panel(
            column(
                row(self._count, STRETCH, none, usual, gap=0),
                listing,
                2,
                self._footnote,
                self._caution,
                gap=4,
            )
        )
        self._pictures = RowList("Pictures to export")
        self._pictures.setSelectionMode(RowList.SelectionMode.NoSelection)
        Lines(self._pictures, 44, images)
        shown = panel(column(self._pictures, margins=(4, 4, 2, 4)), "card")
        self._words = panel(column(self._about, shown, self.numbered, self._format, gap=10))
        self.setLayout(column(self._captions, self._picker, self._words, gap=10))

    @property
    def suffix(self) -> str:
        """Empty for a folder of copies."""
        return {"files": "", "shop": self.shop_format.value}.get(self.kind, self.kind)

    @property
    def lacks_columns(self) -> bool:
        return self.kind in (".csv", ".xlsx") and not self._chosen()

    def file_layout(self) -> Layout:
        if self.kind == "shop":
            return Layout(reimportable=True)
        return Layout(self._chosen(), self.heading.text().strip(), self.currency.text().strip())

    def show_contents(self, contents: Contents) -> None:
        self._contents = contents
        self.show_kind(self.kind)

    def show_kind(self, kind: str) -> None:
        self.kind, has_columns = kind, kind.startswith(".")
        self._captions.setVisible(kind in DOCUMENTS)
        self._money.setVisible(bool(self._contents and self._contents.products))
        self._picker.setVisible(has_columns)
        self._words.setVisible(not has_columns)
        self.numbered.setVisible(kind == "files")
        self._format.setVisible(kind == "shop")
        if self._contents and not has_columns:
            self._pictures.show_rows(
                (_file_rows if kind == "files" else _product_rows)(self._contents)
            )
        for label in (self._about, self._footnote):
            label.setText(KINDS[kind].about)
        self._list_columns()

    def _defaults(self) -> set[str]:
        return set(self._contents.default_columns.get(self.kind, ())) if self._contents else set()

    def _chosen(self) -> list[str]:
        ticked = self._ticked.get(self.kind in DOCUMENTS, self._defaults())
        return [name for name in self._contents.columns if name in ticked] if self._contents else []

    def _toggle(self, picked: Row) -> None:
        self._tick({picked.key}.symmetric_difference(self._chosen()))

    def _tick(self, names: set[str]) -> None:
        self._ticked[self.kind in DOCUMENTS] = names
        self._list_columns()

    def _list_columns(self) -> None:
        chosen = self._chosen()
        names = self._contents.columns if self._contents else []
        self.columns.show_rows(
            [Row(name, _words(name), tick="on" if name in chosen else "off") for name in names]
        )
        self._count.setText(f"Columns · {len(chosen)} of {len(names)}" if names else "Columns")
        extra = (
            [name for name in chosen if name not in FOR_CLIENTS] if self.kind in DOCUMENTS else []
        )
        listed = (
            ", ".join(map(_words, extra)) if len(extra) < 4 else counted(len(extra), "more column")
        )
        self._caution.setText(f"Whoever gets the file will also see {listed}.")
        self._caution.setVisible(bool(extra))
        self._footnote.setVisible(not extra)


def _words(name: str) -> str:
    return COLUMN_WORDS.get(name) or (name.capitalize() if name in BUILT_IN else name)


def _file_rows(contents: Contents) -> list[Row]:
    rows = [
        Row(
            str(each.id),
            each.path.name,
            note="Offline" if each.offline else file_size(each.size),
            picture_id=each.id,
        )
        for each in contents.first_pictures
    ]
    return rows + _remainder(contents.files - len(rows))


def _product_rows(contents: Contents) -> list[Row]:
    rows = [
        Row(
            product.handle,
            product.title or product.handle,
            note=product.sku,
            icon="package",
            picture_id=picture_id,
        )
        for product, picture_id in contents.first_products
    ]
    return rows + _remainder(contents.products - len(rows))


def _remainder(count: int) -> list[Row]:
    return [Row("", f"And {count:,} more", is_heading=True)] if count else []
