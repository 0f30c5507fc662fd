"""From a query to its best rows: shortlist candidates, then score each in full."""

import numpy as np

from desktop_cir.arrays import Floats, Ids, Mask
from desktop_cir.library.vector_index import VectorIndex
from desktop_cir.search import variety
from desktop_cir.search.marks import DEFAULT_CLOSENESS
from desktop_cir.search.query import Query
from desktop_cir.search.request import Candidates

SHORTLIST = 1000  # for each probe
SHORTLIST_BY_TEXT = 500
SCORE_ALL_UP_TO = 2000
GRAPH_FROM = 200_000  # Below this, an exact scan is about as quick, in half the memory.
BLOCK_ROWS = 8192


def uses_graph(index: VectorIndex, candidates: Candidates) -> bool:
    return candidates == "graph" or (candidates == "auto" and len(index) >= GRAPH_FROM)


class Ranking:
    def __init__(
        self,
        index: VectorIndex,
        query: Query,
        bonus: Floats,
        closeness: float,
        candidates: Candidates,
    ) -> None:
        self._index, self._query, self._bonus = index, query, bonus
        self._closeness, self._candidates = closeness, candidates

    def best(self, allowed: Mask, depth: int) -> tuple[Ids, Floats]:
        """The best `depth` rows, best first, and their scores."""
        rows = self._shortlist(allowed, max(SHORTLIST, 3 * depth))
        blocks = np.array_split(rows, 1 + len(rows) // BLOCK_ROWS)
        scores = np.concatenate([self._query.scores(self._index.take(block)) for block in blocks])
        scores += self._bonus[rows]
        order = np.argsort(-scores, kind="stable")
        if self._closeness < DEFAULT_CLOSENESS and len(rows):
            pool, strength = order[: variety.POOL], 1 - self._closeness / DEFAULT_CLOSENESS
            scores[pool] = variety.varied(scores[pool], self._index.take(rows[pool]), strength)
            order = np.argsort(-scores, kind="stable")
        return rows[order[:depth]], scores[order[:depth]]

    def _shortlist(self, allowed: Mask, count: int) -> Ids:
        is_small = self._candidates != "graph" and allowed.sum() <= SCORE_ALL_UP_TO
        if is_small or self._candidates == "all":
            return np.flatnonzero(allowed)
        probes, use_graph = self._query.probes, uses_graph(self._index, self._candidates)
        by_looks = self._index.nearest(probes, count, allowed, use_graph=use_graph)
        mentioned = np.flatnonzero((self._bonus > 0) & allowed)
        by_text = mentioned[np.argsort(-self._bonus[mentioned])[:SHORTLIST_BY_TEXT]]
        return np.union1d(by_looks, by_text)
