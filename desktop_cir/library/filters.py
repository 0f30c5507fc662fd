"""A list of conditions, sorted by what they are about, and the pictures that meet them all.

One file has to meet all the conditions on files, and one variant all those on products.
"""

from collections.abc import Sequence
from functools import cached_property, reduce

import numpy as np
from sqlite_utils import Database

from desktop_cir.arrays import Ids
from desktop_cir.errors import CirError
from desktop_cir.library import file_filters, picture_filters, variant_filters
from desktop_cir.library.comparing import field_key
from desktop_cir.library.conditions import Condition
from desktop_cir.library.sql import Clause, distinct, joined, select_ids

MAX_CONDITIONS = 100
BUILT_IN = (*picture_filters.FIELDS, *file_filters.FIELDS, *variant_filters.FIELDS)
# Reaches a catalogue's column that has the name of a built-in field, as in product.size=38.
COLUMN_PREFIX = "product."


class Filter:
    def __init__(self, db: Database, where: Sequence[str]) -> None:
        if len(where) > MAX_CONDITIONS:
            raise CirError(f"A search takes at most {MAX_CONDITIONS} filters. Remove some.")
        self._db = db
        self._on_pictures: list[Clause] = []
        self._on_files: list[Clause] = []
        self._on_variants: list[Clause] = []
        self._on_columns: list[tuple[dict[int, str], Condition]] = []
        for text in where:
            self._add(Condition.read(text))

    @property
    def on_files(self) -> Clause:
        """Over `locations`."""
        return joined("AND", self._on_files)

    @cached_property
    def variants(self) -> Ids | None:
        """Those that meet the conditions on products, or None if there is no such condition."""
        found = [variant_filters.in_facets(self._db, *each) for each in self._on_columns]
        if self._on_variants:
            found.append(variant_filters.meeting(self._db, joined("AND", self._on_variants)))
        return _common(found) if found else None

    def pictures(self) -> Ids:
        """Sorted, and without those that no file holds."""
        found = []
        if self._on_files:
            sql, parameters = self.on_files
            found.append(select_ids(self._db, "picture_id", f"locations WHERE {sql}", parameters))
        if self.variants is not None:
            found.append(_pictures_of(self._db, self.variants))
        if self._on_pictures or not found:
            sql, parameters = joined("AND", self._on_pictures)
            found.append(select_ids(self._db, "id", f"pictures WHERE {sql}", parameters))
        ids = _common(found)
        return ids[~np.isin(ids, select_ids(self._db, "id", "pictures WHERE hidden"))]

    def _add(self, condition: Condition) -> None:
        key = field_key(condition.field)
        facets = variant_filters.facets_named(self._db, key)
        if not facets and key.startswith(COLUMN_PREFIX):
            facets = variant_filters.facets_named(self._db, key.removeprefix(COLUMN_PREFIX))
        is_colour_word = key in ("colour", "color") and not condition.value.startswith("#")
        if facets and (key not in BUILT_IN or is_colour_word):
            self._on_columns.append((facets, condition))
            return
        try:
            self._add_built_in(key, condition)
        except CirError as error:
            if not facets or key in variant_filters.FIELDS:
                raise
            raise CirError(f"{error} The catalogue's column is {COLUMN_PREFIX}{key}.") from None

    def _add_built_in(self, key: str, condition: Condition) -> None:
        if key in picture_filters.FIELDS:
            self._on_pictures.append(picture_filters.FIELDS[key](condition))
        elif key in file_filters.FIELDS:
            self._on_files.append(file_filters.FIELDS[key](self._db, condition))
        elif key in variant_filters.FIELDS:
            self._on_variants.append(variant_filters.FIELDS[key](condition))
        else:
            raise CirError(
                f"There is no field {condition.field!r} to filter on. Choose from "
                f"{', '.join(BUILT_IN)}, or a catalogue's column. `fields` lists them."
            )


def _pictures_of(db: Database, variants: Ids) -> Ids:
    # Reading every link is quicker than looking up a large part of them.
    pairs = select_ids(db, "variant_id << 32 | picture_id", "links")
    return pairs[np.isin(pairs >> 32, variants)] & 0xFFFFFFFF


def _common(lists: list[Ids]) -> Ids:
    return distinct(reduce(lambda some, others: some[np.isin(some, others)], lists))
