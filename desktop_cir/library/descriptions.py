"""What is written about pictures, read in bulk: their products' texts, and their labels.

A label is a tag, or a keyword inside a file.
"""

import hashlib
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from sqlite_utils import Database

from desktop_cir.arrays import Floats, Ids
from desktop_cir.library.spaces import STORED_TYPE, Space
from desktop_cir.library.sql import LISTED, distinct, listed, select_ids
from desktop_cir.library.terms import has_text

TAGGED = """groupings JOIN members ON grouping_id = groupings.id AND kind = 'tag'
    JOIN pictures USING (digest, page)"""
DESCRIBED = """links JOIN variants ON variants.id = variant_id
    JOIN texts_docsize ON texts_docsize.id = product_id"""
# The first two records of FTS5's own table hold its totals and a count of its writes.
SUMMARIES = (
    "SELECT count(*), total(picture_id) FROM links",
    f"SELECT count(*), total(pictures.id * (groupings.id + 0.5)) FROM {TAGGED}",
    "SELECT count(*), total(picture_id) FROM keywords",
    "SELECT 0, count(*), total(id) FROM pictures WHERE hidden",
    "SELECT 0, group_concat(hex(block)) FROM texts_data WHERE id IN (1, 10)",
)


class State(NamedTuple):
    size: int  # links, tags and keywords on pictures
    digest: str  # changes whenever the words of some picture do


class Descriptions:
    def __init__(self, db: Database) -> None:
        self._db = db

    def state(self) -> State:
        if not has_text(self._db):
            return State(0, "")
        rows = [self._db.execute(query).fetchone() for query in SUMMARIES]
        return State(sum(row[0] for row in rows), hashlib.sha256(repr(rows).encode()).hexdigest())

    def of_products(self) -> Ids:
        """The pictures that a catalogue describes, hidden or not."""
        return distinct(select_ids(self._db, "picture_id", DESCRIBED))

    def tagged(self) -> Ids:
        return distinct(select_ids(self._db, "pictures.id", TAGGED))

    def by_label(self) -> list[Ids]:
        """The pictures of each label."""
        rows = self._db.execute(
            f"""SELECT group_concat(pictures.id) FROM {TAGGED} GROUP BY groupings.id
            UNION ALL SELECT group_concat(picture_id) FROM keywords GROUP BY folded"""
        )
        return [np.fromstring(ids, np.int64, sep=",") for (ids,) in rows]

    def product_texts(self, picture_ids: Ids) -> dict[int, str]:
        rows = self._db.execute(
            f"""SELECT picture_id, title, body FROM (
                SELECT DISTINCT picture_id, product_id FROM links
                JOIN variants ON variants.id = variant_id WHERE picture_id IN {LISTED}
            ) CROSS JOIN texts ON texts.rowid = product_id""",
            [listed(picture_ids)],
        )
        texts: dict[int, str] = defaultdict(str)
        for picture_id, title, body in rows:
            texts[picture_id] += f"{title}\n{body}\n"
        return dict(texts)

    def labels(self, picture_ids: Ids) -> dict[int, list[str]]:
        rows = self._db.execute(
            f"""SELECT pictures.id, name FROM {TAGGED} WHERE pictures.id IN {LISTED}
            UNION ALL SELECT picture_id, keyword FROM keywords WHERE picture_id IN {LISTED}""",
            [listed(picture_ids)] * 2,
        )
        labels = defaultdict(list)
        for picture_id, label in rows:
            labels[picture_id].append(label)
        return dict(labels)

    def vectors(self, space: Space, picture_ids: Ids) -> tuple[Ids, Floats]:
        """Those of the pictures that are encoded, in the order of their ids, and their vectors."""
        rows = self._db.execute(
            f"""SELECT picture_id, vector FROM vectors
            WHERE picture_id IN {LISTED} AND space_id = ? ORDER BY picture_id""",
            [listed(picture_ids), space.id],
        ).fetchall()
        vectors = np.frombuffer(b"".join(vector for _, vector in rows), STORED_TYPE)
        ids = np.array([picture_id for picture_id, _ in rows], np.int64)
        return ids, vectors.reshape(len(rows), space.dimensions).astype(np.float32)
