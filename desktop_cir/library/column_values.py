"""The values of catalogues' columns that searchable pictures have, and how many have each."""

import json
import re
from typing import Any, NamedTuple

import numpy as np
from sqlite_utils import Database

from desktop_cir.arrays import Ids
from desktop_cir.library.comparing import comparable
from desktop_cir.library.sql import select_ids

SHOWN_LINKS = "links WHERE picture_id NOT IN (SELECT id FROM pictures WHERE hidden)"
DIGEST = re.compile(r"[0-9a-f]{64}")  # stands for a long text, which is not worth offering


class Held(NamedTuple):
    commonest: list[tuple[str, int]]
    ordered: list[Any]  # all of a column's numbers or days, and none of its texts


class ColumnValues:
    """Counted when asked, because pictures come and go long after an import."""

    def __init__(self, db: Database) -> None:
        self._db = db
        links = np.sort(select_ids(db, "variant_id << 32 | picture_id", SHOWN_LINKS))
        self._variants, self._pictures = links >> 32, links & 0xFFFFFFFF

    def held(self, facets: dict[int, str], kind: str, most: int) -> Held | None:
        """Of one column, given its id and summary in each catalogue. None if no picture has it."""
        # No variant has the id 0, so it can part one value's variants from the next one's.
        keys, numbers, lists = self._db.execute(
            f"""SELECT json_group_array(folded), json_group_array(number),
                group_concat(variants, ',0,')
            FROM (SELECT folded, number, group_concat(variants) AS variants FROM facet_values
                WHERE facet_id IN ({",".join(map(str, facets))}) GROUP BY folded)"""
        ).fetchone()
        variants = np.fromstring(lists or "", np.int64, sep=",")
        places, counts, firsts = self._tally(variants)
        if not len(places):
            return None
        keys = json.loads(keys)
        stored = (text for each in facets.values() for text, _ in json.loads(each)["values"])
        spellings = {comparable(text): text for text in reversed(list(stored))}
        commonest: list[tuple[str, int]] = []
        for at in np.lexsort((firsts, -counts)).tolist():
            key = keys[places[at]]
            if key in spellings or not DIGEST.fullmatch(key):
                text = spellings.get(key) or self._spelled(key, int(firsts[at]))
                commonest.append((text, int(counts[at])))
            if len(commonest) == most:
                break
        if kind == "text":
            return Held(commonest, [])
        values = keys if kind == "date" else json.loads(numbers)
        return Held(commonest, [values[at] for at in places.tolist() if values[at] is not None])

    def _tally(self, variants: Ids) -> tuple[Ids, Ids, Ids]:
        """For each value that pictures have: its place, their number, and a variant with it."""
        starts = np.searchsorted(self._variants, variants)
        sizes = np.searchsorted(self._variants, variants, "right") - starts
        links = np.arange(sizes.sum()) + np.repeat(starts - np.cumsum(sizes) + sizes, sizes)
        owners = np.repeat(np.cumsum(variants == 0), sizes)
        # Variants share pictures, which a filter returns once.
        pairs = np.sort(owners << 32 | self._pictures[links])
        counts = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] >> 32)
        places = np.flatnonzero(counts)
        return places, counts[places], self._variants[links[np.searchsorted(owners, places)]]

    def _spelled(self, key: str, variant: int) -> str:
        """An import keeps only the commonest spellings, so a rarer one comes from its row."""
        query = "SELECT cells FROM variant_cells WHERE variant_id = ?"
        rows = self._db.execute(query, [variant])
        cells: list[str] = [cell for (row,) in rows for cell in json.loads(row).values()]
        parts = (part.strip() for cell in cells for part in (cell, *re.split("[,;|>]", cell)))
        return next((part for part in parts if comparable(part) == key), key)
