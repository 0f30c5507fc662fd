"""Writes the sample's pictures and catalogue to a folder."""

import csv
import io
from collections.abc import Callable, Iterable
from pathlib import Path

from desktop_cir.errors import CirError
from desktop_cir.sample.drawing import draw
from desktop_cir.sample.product_range import Product, products

CATALOGUE_NAME = "catalogue.csv"
COLUMNS = ("sku", "title", "kind", "colour", "pattern", "details", "price", "stock", "image")


def write_sample(
    folder: Path,
    chosen: Iterable[Product] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> None:
    """Write the chosen products (by default all), leaving pictures already there alone.

    `progress` gets the number done and the total after each picture, and may raise to stop.
    The catalogue comes last, so it never names a picture that is yet to be drawn.
    """
    wanted = products() if chosen is None else list(chosen)
    for done, product in enumerate(wanted, 1):
        path = folder / product.image
        if not path.exists():
            _write_whole(path, _jpeg(product))
        if progress:
            progress(done, len(wanted))
    _write_whole(folder / CATALOGUE_NAME, _catalogue(wanted))


def _jpeg(product: Product) -> bytes:
    encoded = io.BytesIO()
    # Chroma subsampling would smear the edges of saturated colours.
    draw(product).save(encoded, "JPEG", quality=90, subsampling="4:4:4")
    return encoded.getvalue()


def _catalogue(listed: list[Product]) -> bytes:
    table = io.StringIO()
    writer = csv.DictWriter(table, COLUMNS)
    writer.writeheader()
    for product in listed:
        row = {column: getattr(product, column) for column in COLUMNS}
        writer.writerow(
            row | {"details": "; ".join(product.details), "price": f"{product.price:.2f}"}
        )
    return table.getvalue().encode()


def _write_whole(path: Path, content: bytes) -> None:
    # The name is fixed so that the next run reuses whatever a killed one left behind.
    partial = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        raise CirError(
            f"Cannot write the sample to {path.parent}: {error.strerror}. "
            "Check that the folder is writable and the disk has room."
        ) from error
