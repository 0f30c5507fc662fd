"""The columns that can be exported for some entries, and their cells."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from desktop_cir.curation import Entry
from desktop_cir.errors import CirError
from desktop_cir.export.tables import Cell, Table, typed
from desktop_cir.library.pictures import Picture
from desktop_cir.library.products import Product
from desktop_cir.library.ratings import Ratings
from desktop_cir.library.store import Store

Columns = dict[str, list[Cell]]

# A document goes to clients, so it says no more than a price tag unless the user asks.
FOR_CLIENTS = ("title", "sku", "price")
ONLY_ON_REQUEST = ("file", "width", "height", "in stock")
YES_OR_NO = {True: "yes", False: "no", None: ""}
OF_PRODUCTS: dict[str, Callable[[Product], Cell]] = {
    "sku": lambda product: product.sku,
    "price": lambda product: "" if product.price is None else Decimal(str(product.price)),
    "handle": lambda product: product.handle,
    "in stock": lambda product: YES_OR_NO[product.in_stock],
    "discontinued": lambda product: "yes" if product.discontinued else "",
}


def all_columns(store: Store, entries: Sequence[Entry]) -> Columns:
    """The built-in columns, then those of the catalogues."""
    columns = _built_in(store, entries)
    built_in = dict(columns)
    products = [entry.product.fields if entry.product else {} for entry in entries]
    for name in dict.fromkeys(name for fields in products for name in fields):
        cells = typed(name, [fields.get(name, "") for fields in products])
        if name.casefold() not in built_in:
            columns[name] = cells
        elif cells != built_in[name.casefold()]:
            columns[f"{name} (catalogue)"] = cells
    return columns


def for_tables(columns: Columns) -> list[str]:
    """Those that say something."""
    filled = (name for name, cells in columns.items() if any(cell != "" for cell in cells))
    return [name for name in filled if name not in ONLY_ON_REQUEST]


def chosen(columns: Columns, names: Sequence[str]) -> Table:
    spellings = {name.casefold(): name for name in reversed(columns)}
    header = []
    for name in names:
        folded = name.strip().casefold()
        if folded not in spellings:
            raise CirError(f"There is no column {name!r}. Choose from {', '.join(columns)}.")
        header.append(name if name in columns else spellings[folded])
    rows = range(len(columns["title"]))
    return Table(header, [[columns[name][row] for name in header] for row in rows])


def original_rows(store: Store, entries: Sequence[Entry]) -> Table:
    """Every row of each product, under the header that its shop wrote."""
    products = (entry.product for entry in entries if entry.product)
    keys = dict.fromkeys((product.catalogue, product.handle) for product in products)
    catalogues = sorted({catalogue for catalogue, _ in keys})
    if len(catalogues) > 1:
        raise CirError(f"The products come from {' and '.join(catalogues)}. Export each apart.")
    if not (rows := [row for key in keys for row in store.products.rows(*key)]):
        raise CirError("None of these is a product. Import a catalogue, or export a plain table.")
    columns = {name: typed(name, [row[name] for row in rows]) for name in rows[0]}
    return Table(list(columns), list(zip(*columns.values(), strict=True)))


def _built_in(store: Store, entries: Sequence[Entry]) -> Columns:
    def of_products(cell: Callable[[Product], Cell]) -> list[Cell]:
        return [cell(entry.product) if entry.product else "" for entry in entries]

    def of_pictures(cell: Callable[[Picture], Cell]) -> list[Cell]:
        return [cell(entry.picture) if entry.picture else "" for entry in entries]

    stars = Ratings(store.db).shown(entry.picture.id for entry in entries if entry.picture)
    return {
        "title": [_title(entry) for entry in entries],
        **{name: of_products(cell) for name, cell in OF_PRODUCTS.items()},
        "note": [entry.note for entry in entries],
        "rating": of_pictures(lambda each: Decimal(stars[each.id]) if each.id in stars else ""),
        "tags": of_pictures(lambda picture: ", ".join(store.tags.names_of(picture.key))),
        "file": of_pictures(lambda picture: picture.path.name),
        "path": of_pictures(lambda picture: str(picture.path)),
        "width": of_pictures(lambda picture: Decimal(picture.facts.width)),
        "height": of_pictures(lambda picture: Decimal(picture.facts.height)),
    }


def _title(entry: Entry) -> str:
    if entry.product and entry.product.title:
        return entry.product.title
    if not (picture := entry.picture):
        return entry.product.handle if entry.product else ""
    page = f", page {picture.key.page + 1}" if picture.facts.pages > 1 else ""
    return picture.path.stem + page
