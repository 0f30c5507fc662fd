"""What titles, descriptions and tags add to the score of a picture whose text has the words."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from desktop_cir.arrays import Floats, Ids
from desktop_cir.library.texts import Texts

MATCHES_READ = 5000
MOST = 9.0
BM25_SHARE = 0.3


class Mentions:
    """Valid until the library changes."""

    def __init__(self, texts: Texts, picture_ids: Ids) -> None:
        self._texts, self._picture_ids = texts, picture_ids
        self._matches = lru_cache(maxsize=64)(self._find)

    def bonus(self, phrases: Mapping[str, float]) -> Floats:
        """For each row of the index."""
        total = np.zeros(len(self._picture_ids), np.float32)
        for phrase, weight in phrases.items():
            rows, scores = self._matches(phrase)
            total[rows] += np.clip(weight * scores, -MOST, MOST)
        return total

    def _find(self, phrase: str) -> tuple[Ids, Floats]:
        found = self._texts.matches(phrase, MATCHES_READ)
        rows = np.flatnonzero(np.isin(self._picture_ids, list(found)) if found else [])
        bm25 = np.array([found[each] for each in self._picture_ids[rows].tolist()], np.float32)
        # A brand name or a whole title outranks looks, and "red" only nudges. Rarity is among the
        # pictures, because BM25's own is among the texts, of which there may be just a few.
        rarity = np.log(len(self._picture_ids) / max(1, len(rows)) + 1e-9)
        relative = bm25 / bm25.max(initial=1e-12)
        return rows, np.asarray(rarity * (1 - BM25_SHARE + BM25_SHARE * relative), np.float32)
