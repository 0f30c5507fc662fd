"""How shops arrange products in rows. A new layout is one module and one line in LAYOUTS."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from desktop_cir.catalog.cells import CellReader
from desktop_cir.catalog.layouts import plain, shopify, woocommerce
from desktop_cir.catalog.tables import Table
from desktop_cir.library.records import ProductRecord


@dataclass(frozen=True)
class Layout:
    name: str
    recognises: Callable[[Table], bool]
    products: Callable[[CellReader], Iterator[ProductRecord]]


PLAIN = Layout("table", lambda _: True, plain.products)
# The first to recognise a table reads it.
LAYOUTS = (
    Layout("shopify", shopify.recognises, shopify.products),
    Layout("woocommerce", woocommerce.recognises, woocommerce.products),
    PLAIN,
)
