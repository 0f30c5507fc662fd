"""What the contact sheet and the lookbook show of each entry: a picture and a caption."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from statistics import median

import numpy as np
from PIL import Image

from desktop_cir.errors import CirError
from desktop_cir.export.destination import as_text
from desktop_cir.export.tables import Cell
from desktop_cir.library.pictures import Picture
from desktop_cir.library.store import Store
from desktop_cir.search.sources import open_picture

NEUTRAL = "#f3f2f0"
MAX_EDGE_DIFFERENCE = 12  # of 255


@dataclass(frozen=True)
class Caption:
    title: str = ""
    sku: str = ""
    price: str = ""
    note: str = ""
    details: list[tuple[str, str]] = field(default_factory=list)  # the other columns, with names

    @classmethod
    def of(cls, cells: Iterable[tuple[str, Cell]], currency: str) -> "Caption":
        texts = {
            as_text(name): as_text(_amount(cell, currency) if name == "price" else cell)
            for name, cell in cells
            if cell != ""
        }
        placed = {name: texts.pop(name, "") for name in ("title", "sku", "price", "note")}
        return cls(**placed, details=list(texts.items()))


def _amount(price: Cell, currency: str) -> str:
    gap = "\N{NO-BREAK SPACE}" if currency[-1:].isalpha() else ""
    return f"{currency}{gap}{Decimal(price):,.2f}"


@dataclass(frozen=True)
class Card:
    caption: Caption
    jpeg: bytes | None = None  # without metadata, which can hold a name or a place
    shape: float = 1.0  # width over height
    backdrop: str = NEUTRAL


@dataclass(frozen=True)
class Showing:
    title: str
    cards: list[Card]

    @property
    def shape(self) -> float:
        """One for all tiles, which suits most of the pictures."""
        shapes = [card.shape for card in self.cards if card.jpeg] or [1.0]
        return round(min(3 / 2, max(2 / 3, median(shapes))), 3)

    @property
    def summary(self) -> str:
        return f"{len(self.cards):,} item{'' if len(self.cards) == 1 else 's'}"


def make_card(store: Store, picture: Picture | None, caption: Caption, side: int) -> Card:
    if not picture:
        return Card(caption)
    try:
        image = open_picture(store, picture.key, side, try_offline=True).image
    except CirError:  # The file can no longer be read.
        image = Image.open(io.BytesIO(store.pictures.thumbnail(picture.id) or b"")).convert("RGB")
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=88, comment=b"")
    return Card(caption, jpeg.getvalue(), image.width / image.height, _backdrop(image))


def _backdrop(image: Image.Image) -> str:
    """A studio shot's own background, so that it seems to fill its tile."""
    # Reduced and without its rim, which often has a darker line.
    pixels = np.asarray(image.resize((64, 64), Image.Resampling.BOX), np.int16)[1:-1, 1:-1]
    edge = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    colour = np.median(edge, axis=0)
    is_plain = np.percentile(np.abs(edge - colour), 90) <= MAX_EDGE_DIFFERENCE
    return "#" + colour.astype(np.uint8).tobytes().hex() if is_plain else NEUTRAL
