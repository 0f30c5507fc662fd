"""Products on their way from a table into the library."""

from dataclasses import dataclass, field
from typing import Literal

Cells = dict[str, str]  # by column, without the empty ones


@dataclass(slots=True)
class PictureName:
    """What a table calls a picture: a path, a URL or a code."""

    text: str
    variant: int | None  # the one that it shows, counted within the product
    fallback: bool = False  # It counts only while no other name of the product is found.
    needs_folder: bool = False  # The table has the same file name in another folder.
    stem: str = ""  # how the name of any file that it can match begins
    pictures: list[int] = field(default_factory=list)
    line: int = 0


@dataclass(slots=True)
class VariantRecord:
    sku: str
    title: str
    price: float | None
    in_stock: bool | None
    cells: Cells
    codes: set[str]  # as they are compared
    options: list[tuple[str, str]]  # such as ("Size", "38")
    line: int


@dataclass(slots=True)
class ProductRecord:
    handle: str
    rows: list[Cells]
    variants: list[VariantRecord]
    names: list[PictureName]
    text: str  # its descriptions and tags


@dataclass(slots=True)
class FacetValue:
    text: str
    variants: list[int]  # counted through the whole table
    number: float | None = None


@dataclass
class Facet:
    """A column or an option, turned round: for each value, the variants that have it."""

    name: str
    values: dict[str, FacetValue]  # by the value as it is compared
    kind: Literal["number", "date", "text"] = "text"
