"""Expands `range.toml` into the sample's products."""

import itertools
import tomllib
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from desktop_cir.sample.artwork import read_artwork, slug

PLAIN = "plain"


@dataclass(frozen=True)
class Product:
    sku: str
    kind: str
    colour: str
    pattern: str
    details: tuple[str, ...]
    title: str
    price: float
    stock: int
    ground: str
    """The colour, as CSS."""
    motif: str
    """The colour of the stripes, dots or flowers, as CSS."""

    @property
    def image(self) -> str:
        """Where the picture lies in the sample's folder, with forward slashes."""
        return f"{slug(self.kind)}/{slug(self.title)}.jpg"


def products() -> list[Product]:
    """Every product of the sample, the same on every call and every machine."""
    product_range = tomllib.loads(read_artwork("range.toml"))
    colours = product_range["colours"]
    found = []
    for kind_number, kind in enumerate(product_range["kinds"], 1):
        for number, (details, pattern, colour) in enumerate(_variants(kind, list(colours)), 1):
            title = _title(kind["name"], colour, pattern, details)
            # A checksum scatters prices and stock, and unlike hash() is the same in every run.
            scatter = zlib.crc32(title.encode())
            found.append(
                Product(
                    sku=f"{kind_number:03}{number:03}",
                    kind=kind["name"],
                    colour=colour,
                    pattern=pattern,
                    details=tuple(details),
                    title=title,
                    price=round(kind["price"] * (0.8 + scatter % 41 / 100)) + 0.95,
                    stock=max(0, scatter % 47 - 6),
                    ground=colours[colour]["ground"],
                    motif=colours[colour]["motif"],
                )
            )
    return found


def _variants(kind: dict[str, Any], colours: list[str]) -> Iterator[tuple[list[str], str, str]]:
    for line in kind["lines"]:
        yield from itertools.product(
            line.get("details", [[]]), line.get("patterns", [PLAIN]), line.get("colours", colours)
        )


def _title(kind: str, colour: str, pattern: str, details: list[str]) -> str:
    words = [colour.capitalize(), kind]
    if pattern != PLAIN:
        words.insert(1, pattern)
    if details:
        words += ["with", " and ".join(details)]
    return " ".join(words)
