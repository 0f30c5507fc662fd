"""Finding pictures by codes and file names, and by the words that are written about them."""

import heapq
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection

from sqlite_utils import Database

from desktop_cir.library.catalogue_schema import KEYWORD_TEXTS, TAG_TEXTS
from desktop_cir.library.comparing import comparable, stem_of
from desktop_cir.library.picture_filters import MEMBERS
from desktop_cir.library.sql import LISTED, listed, select_ids
from desktop_cir.library.terms import has_text

WORD = re.compile(r"[^\W_]+")
SCORE = "-bm25(texts, 2, 1)"  # A word in a title counts twice.


def words_in(text: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFC", text).lower())


class Texts:
    def __init__(self, db: Database) -> None:
        self._db = db

    def exact(self, text: str) -> list[int]:
        """The pictures whose SKU, handle, barcode, file name or file stem is this text."""
        key = comparable(text)
        of_products = self._db.execute(
            """SELECT picture_id FROM codes JOIN links USING (variant_id)
            JOIN pictures ON pictures.id = picture_id
            WHERE code = ? AND NOT hidden ORDER BY NOT own, position, variant_id""",
            [key],
        ).fetchall()
        of_files = self._db.execute(
            """SELECT picture_id FROM locations WHERE stem = ? OR (stem = ? AND name = ?)
            ORDER BY picture_id""",
            [key, stem_of(key), key],
        ).fetchall()
        return list(dict.fromkeys(picture_id for (picture_id,) in of_products + of_files))

    def matches(self, text: str, limit: int) -> dict[int, float]:
        """The best pictures that have every word, with their BM25 scores, best first.

        The words may be spread over a picture's product, tags and keywords.
        """
        words = frozenset(words_in(text))
        if not words or not has_text(self._db):
            return {}
        scores = self._by_product(words, limit)
        labelled = self._by_label(words)
        lacking: dict[frozenset[str], list[int]] = defaultdict(list)
        for picture, found in labelled.items():
            lacking[words.difference(found)].append(picture)
        for missing, pictures in lacking.items():
            rest = self._among(pictures, missing) if missing else dict.fromkeys(pictures, 0.0)
            for picture, score in rest.items():
                total = score + sum(labelled[picture].values())
                scores[picture] = max(total, scores.get(picture, 0))
        for picture in select_ids(self._db, "id", "pictures WHERE hidden").tolist():
            scores.pop(picture, None)
        return dict(heapq.nlargest(limit, scores.items(), key=lambda item: item[1]))

    def is_used(self, text: str) -> bool:
        """Whether a product, a keyword or a tag that is on some picture has every word. Quick."""
        words = words_in(text)
        query = f"""SELECT 1 FROM texts WHERE texts MATCH ? AND (rowid < {TAG_TEXTS} OR EXISTS
            (SELECT 1 FROM members WHERE grouping_id = texts.rowid - {TAG_TEXTS})) LIMIT 1"""
        return not words or bool(self._db.execute(query, [_all_of(words)]).fetchall())

    def _by_product(self, words: Collection[str], limit: int) -> dict[int, float]:
        # Products with no picture must not use up the limit, so it is applied while reading.
        rows = self._db.execute(
            f"""SELECT rowid, {SCORE} AS score FROM texts
            WHERE texts MATCH ? AND rowid < {KEYWORD_TEXTS} ORDER BY score DESC""",
            [_all_of(words)],
        )
        scores: dict[int, float] = {}
        while len(scores) < limit and (best := dict(rows.fetchmany(limit))):
            for product, picture in self._db.execute(
                f"""SELECT product_id, picture_id FROM variants
                JOIN links ON variant_id = variants.id JOIN pictures ON pictures.id = picture_id
                WHERE product_id IN {LISTED} AND NOT hidden ORDER BY position""",
                [listed(best)],
            ):
                scores[picture] = max(best[product], scores.get(picture, 0))
        rows.close()
        return scores

    def _among(self, pictures: list[int], words: Collection[str]) -> dict[int, float]:
        pairs = self._db.execute(
            f"""SELECT picture_id, product_id FROM links JOIN variants ON variants.id = variant_id
            WHERE picture_id IN {LISTED}""",
            [listed(pictures)],
        ).fetchall()
        # The plus sign has SQLite match once and then sift, and not match again for each product.
        query = f"SELECT rowid, {SCORE} FROM texts WHERE texts MATCH ? AND +rowid IN {LISTED}"
        products = listed(product for _, product in pairs)
        scores = dict(self._db.execute(query, [_all_of(words), products])) if pairs else {}
        return {picture: scores[product] for picture, product in pairs if product in scores}

    def _by_label(self, words: Collection[str]) -> dict[int, dict[str, float]]:
        """For each picture, the words that its tags and keywords have, with their scores."""
        found: dict[int, dict[str, float]] = defaultdict(dict)
        for word in words:
            for row, score in self._db.execute(
                f"SELECT rowid, {SCORE} FROM texts WHERE texts MATCH ? AND rowid > {KEYWORD_TEXTS}",
                [_all_of([word])],
            ).fetchall():
                for picture in self._labelled_by(row):
                    found[picture][word] = max(score, found[picture].get(word, 0))
        return found

    def _labelled_by(self, row: int) -> list[int]:
        if row < TAG_TEXTS:
            return [row - KEYWORD_TEXTS]
        source = f"({MEMBERS}) WHERE grouping_id = ?"
        return list(select_ids(self._db, "picture_id", source, [row - TAG_TEXTS]).tolist())


def _all_of(words: Collection[str]) -> str:
    """Quoted, a word such as NOT or NEAR is no operator."""
    return " ".join(f'"{word}"' for word in sorted(words))
