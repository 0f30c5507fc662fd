"""What titles, descriptions and tags add to the score of a picture whose text has the words."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from desktop_cir.arrays import Floats, Ids
from desktop_cir.library.texts import Texts

MATCHES_READ = 5000
# BM25 grows with rarity, so a brand name or a whole title outranks looks and "red" only nudges.
PER_BM25 = 0.6
MOST = 9.0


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
            total[rows] += weight * np.minimum(PER_BM25 * scores, MOST)
        return total

    def _find(self, phrase: str) -> tuple[Ids, Floats]:
        found = self._texts.matches(phrase, MATCHES_READ)
        rows = np.flatnonzero(np.isin(self._picture_ids, list(found)) if found else [])
        return rows, np.array(
            [found[each] for each in self._picture_ids[rows].tolist()], np.float32
        )
