"""Putting pictures in order of date, name or price."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from sqlite_utils import Database

from desktop_cir.errors import CirError
from desktop_cir.library.products import Products
from desktop_cir.library.sql import LISTED, listed

DIGITS = re.compile(r"[0-9]+")

Keys = dict[int, Any]  # by picture id


def sorted_by(db: Database, ids: Sequence[int], sort: str, where: Sequence[str]) -> list[int]:
    read_keys = SORTS.get(sort.removeprefix("-"))
    if not read_keys:
        raise CirError(
            f"Cannot sort by {sort!r}. Choose from {', '.join(SORTS)}, with - in front to reverse."
        )
    pictures = list(map(int, ids))
    keys = read_keys(db, pictures, where)
    known = [picture for picture in pictures if keys.get(picture) is not None]
    known.sort(key=keys.__getitem__, reverse=sort.startswith("-"))
    return known + [picture for picture in pictures if keys.get(picture) is None]


def _dates(db: Database, ids: list[int], _: Sequence[str]) -> Keys:
    query = f"SELECT picture_id, taken FROM details WHERE picture_id IN {LISTED}"
    return dict(db.execute(query, [listed(ids)]))


def _names(db: Database, ids: list[int], where: Sequence[str]) -> Keys:
    """A product goes by its title. Numbers count by value, so that 9 comes before 10."""
    query = f"SELECT picture_id, min(name) FROM locations WHERE picture_id IN {LISTED} GROUP BY 1"
    names = dict(db.execute(query, [listed(ids)]))
    titles = _of_variants(db, ids, where, "variant_id, title FROM variant_cells WHERE variant_id")
    names |= {picture: title.casefold() for picture, title in titles.items() if title}
    return {each: DIGITS.sub(lambda run: run[0].zfill(20), name) for each, name in names.items()}


def _prices(db: Database, ids: list[int], where: Sequence[str]) -> Keys:
    return _of_variants(db, ids, where, "id, price FROM variants WHERE id")


def _of_variants(db: Database, ids: list[int], where: Sequence[str], selection: str) -> Keys:
    variants = Products(db).variants_of(ids, where)
    values = dict(db.execute(f"SELECT {selection} IN {LISTED}", [listed(variants.values())]))
    return {picture: values.get(variant) for picture, variant in variants.items()}


SORTS: dict[str, Callable[[Database, list[int], Sequence[str]], Keys]] = {
    "date": _dates,
    "name": _names,
    "price": _prices,
}
