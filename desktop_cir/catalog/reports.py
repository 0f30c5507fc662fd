"""What an import is told, and what it tells."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from desktop_cir.catalog.numbers import Mark


@dataclass(frozen=True)
class Choices:
    """What the user overrides. A catalogue remembers the roles for its next import."""

    roles: Mapping[str, str] = field(default_factory=dict)  # role -> column, or "" for none
    decimal: Mark | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Unmatched:
    line: int
    handle: str  # empty for a row that names no product, and so is not imported
    name: str  # what the table calls the picture, if anything


@dataclass(frozen=True)
class Ambiguous:
    line: int
    handle: str
    name: str
    files: list[Path]  # different pictures that it could mean


@dataclass(frozen=True)
class Report:
    catalogue: str
    is_update: bool  # The library already had this catalogue.
    layout: str  # "shopify", "woocommerce" or "table"
    roles: dict[str, str]  # the column that plays each role
    products: int
    variants: int
    matched: int  # products that have a picture
    discontinued: int  # products that the catalogue has and the table lacks
    unmatched: list[Unmatched]
    ambiguous: list[Ambiguous]
    notes: list[str]  # prices, stock and dates that were not understood


@dataclass(frozen=True)
class Preview(Report):
    """What importing would do. If `roles` has no "picture", the user has to choose one."""

    columns: list[str]
    first_rows: list[dict[str, str]]
