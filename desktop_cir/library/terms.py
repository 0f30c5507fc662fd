"""How often each word is written about each picture, read from the full-text index.

A picture's text is that of its products, its keywords and its tags, taken together.
"""

from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from desktop_cir.arrays import Floats, Ids, Mask
from desktop_cir.library.catalogue_schema import KEYWORD_TEXTS, TAG_TEXTS
from desktop_cir.library.picture_filters import MEMBERS
from desktop_cir.library.sql import LISTED, listed, select_ids

TITLE_WEIGHT = 2
PICTURE_BITS = 32


class Postings(NamedTuple):
    picture_ids: Ids
    counts: Floats


class Terms:
    """Valid while `is_current`. Arrays that cover every picture are indexed by its id."""

    def __init__(self, db: Database) -> None:
        self._db, self._stamp = db, _stamp(db)
        db.execute(
            "CREATE VIRTUAL TABLE IF NOT EXISTS temp.term_uses "
            "USING fts5vocab (main, texts, instance)"
        )
        db.execute(
            "CREATE VIRTUAL TABLE IF NOT EXISTS temp.term_totals USING fts5vocab (main, texts, row)"
        )
        self._texts, sizes = _sizes(db)
        texts, pictures = _links(db, self._texts)
        places, is_text = self._places(texts)
        self._linked_places, self._linked_pictures = places[is_text], pictures[is_text]
        self.lengths: Floats = self._for_pictures(sizes)
        self.postings = lru_cache(maxsize=256)(self._postings)
        self.texts_with = lru_cache(maxsize=16384)(self._texts_with)

    def is_current(self) -> bool:
        return _stamp(self._db) == self._stamp

    @property
    def text_count(self) -> int:
        return len(self._texts)

    @cached_property
    def described(self) -> int:
        """How many pictures have any text."""
        return int(np.count_nonzero(self.lengths))

    @cached_property
    def total_length(self) -> float:
        return float(self.lengths.sum(dtype=np.float64))

    def written_about(self, picture_id: int) -> str:
        texts = self._texts[self._linked_places[self._linked_pictures == picture_id]]
        query = f"SELECT title, body FROM texts WHERE rowid IN {LISTED}"
        return "\n".join(
            cell or "" for row in self._db.execute(query, [listed(texts)]) for cell in row
        )

    def _postings(self, stem: str) -> Postings:
        uses = select_ids(self._db, "2 * doc + (col = 'title')", "term_uses WHERE term = ?", [stem])
        places, is_known = self._places(uses >> 1)
        weights = np.where(uses & 1, TITLE_WEIGHT, 1) * is_known
        counts = self._for_pictures(np.bincount(places, weights, len(self._texts)))
        picture_ids = np.flatnonzero(counts)
        return Postings(picture_ids, counts[picture_ids])

    def _texts_with(self, stem: str) -> int:
        """Far quicker than counting the postings."""
        row = self._db.execute("SELECT doc FROM term_totals WHERE term = ?", [stem]).fetchone()
        return row[0] if row else 0

    def _places(self, texts: Ids) -> tuple[Ids, Mask]:
        """Where each id is among the texts, and whether it is there at all."""
        places = np.searchsorted(self._texts, texts).clip(max=len(self._texts) - 1)
        return places, self._texts[places] == texts

    def _for_pictures(self, for_texts: NDArray[Any]) -> Floats:
        weights = for_texts[self._linked_places]
        return np.bincount(self._linked_pictures, weights).astype(np.float32)


def has_text(db: Database) -> bool:
    return bool(db.execute("SELECT 1 FROM texts LIMIT 1").fetchone())


def _stamp(db: Database) -> object:
    """Changes with the texts or their owners, but not when a search is saved, as each round is."""
    # Rows 1 and 10 are FTS5's totals and its list of segments, which every write changes.
    # A new member takes the id of the last if that was removed, so the newest count by content.
    return db.execute(
        """SELECT (SELECT group_concat(hex(block)) FROM texts_data WHERE id IN (1, 10)),
        (SELECT count(*) || ' ' || total(variant_id * picture_id) FROM links),
        (SELECT count(*) || ' ' || total(grouping_id * id) FROM members),
        (SELECT group_concat(digest || page) FROM
            (SELECT digest, page FROM members ORDER BY id DESC LIMIT 100)),
        (SELECT count(*) || ' ' || total(grouping_id * position) FROM product_members),
        (SELECT max(id) FROM pictures WHERE EXISTS (SELECT 1 FROM members))"""
    ).fetchone()


def _sizes(db: Database) -> tuple[Ids, Ids]:
    """Each text's id, in order, and its number of words."""
    query = "SELECT group_concat(id), group_concat(hex(sz), '') FROM texts_docsize"
    ids, hexadecimal = db.execute(query).fetchone()
    # For each text, FTS5 keeps its two columns' sizes as big-endian varints of 7 bits a byte.
    encoded = np.frombuffer(bytes.fromhex(hexadecimal or ""), np.uint8).astype(np.int64)
    ends = np.flatnonzero(encoded < 128)
    numbers = np.searchsorted(ends, np.arange(len(encoded)))
    values = (encoded & 127) << 7 * (ends[numbers] - np.arange(len(encoded)))
    sizes = np.bincount(numbers // 2, values).astype(np.int64)
    # Nothing has the id 0, which keeps the arrays from being empty.
    return np.r_[0, np.fromstring(ids or "", np.int64, sep=",")], np.r_[0, sizes]


def _links(db: Database, texts: Ids) -> tuple[Ids, Ids]:
    """Pairs of a text and a picture that it is about."""

    def pairs(owner: str, source: str) -> tuple[Ids, Ids]:
        both = np.unique(select_ids(db, f"({owner} << {PICTURE_BITS}) + picture_id", source))
        return both >> PICTURE_BITS, both & ((1 << PICTURE_BITS) - 1)

    products, of_products = pairs("product_id", "links JOIN variants ON variants.id = variant_id")
    tags, of_tags = pairs("grouping_id", f"({MEMBERS})")
    keywords = texts[(texts > KEYWORD_TEXTS) & (texts < TAG_TEXTS)]
    return (
        np.concatenate([products, keywords, tags + TAG_TEXTS]),
        np.concatenate([of_products, keywords - KEYWORD_TEXTS, of_tags]),
    )
