"""From a query to its best rows: shortlist candidates, then score each in full."""

from dataclasses import dataclass, field

import numpy as np

from desktop_cir.arrays import Floats, Ids, Mask
from desktop_cir.library.graph import GRAPH_FROM
from desktop_cir.library.vector_index import VectorIndex
from desktop_cir.search import variety
from desktop_cir.search.marks import DEFAULT_CLOSENESS
from desktop_cir.search.query import Query
from desktop_cir.search.reply import Share
from desktop_cir.search.request import Candidates
from desktop_cir.search.signals.measuring import Measures
from desktop_cir.search.signals.pool import MENTIONS, Table
from desktop_cir.search.signals.ranker import Ranker
from desktop_cir.search.signals.shares import shares_of

SHORTLIST = 1000  # for each probe
SHORTLIST_BY_TEXT = 500
SCORE_ALL_UP_TO = 2000
BLOCK_ROWS = 8192


def uses_graph(index: VectorIndex, candidates: Candidates) -> bool:
    return candidates == "graph" or (candidates == "auto" and len(index) >= GRAPH_FROM)


@dataclass
class Ranking:
    """Of one search."""

    index: VectorIndex
    query: Query
    bonus: Floats  # what texts and codes add, for each row
    exact: Mask  # Asked for by code, they come first whatever was learned.
    closeness: float
    candidates: Candidates
    measures: Measures | None  # The baseline composer's score has no parts.
    ranker: Ranker | None
    _gains: dict[str, Floats] = field(default_factory=dict)  # from the ranker, for each row

    def best(self, allowed: Mask, depth: int) -> tuple[Ids, Floats]:
        """The best `depth` rows, best first, and their scores."""
        rows, scores = self._scored(allowed, max(SHORTLIST, 3 * depth))
        order = np.argsort(-scores, kind="stable")
        if self.closeness < DEFAULT_CLOSENESS and len(rows):
            pool, strength = order[: variety.POOL], 1 - self.closeness / DEFAULT_CLOSENESS
            scores[pool] = variety.varied(scores[pool], self.index.take(rows[pool]), strength)
            order = np.argsort(-scores, kind="stable")
        return rows[order[:depth]], scores[order[:depth]]

    def table(self, allowed: Mask, depth: int) -> Table:
        """What a ranker pools from. It is the same however many results are asked for."""
        assert self.measures
        allowed = allowed & ~self.exact
        return self.measures.table(self._shortlist(allowed, max(SHORTLIST, depth)), allowed, depth)

    def shares(self, rows: Ids, vectors: Floats) -> list[tuple[Share, ...]]:
        """For rows from the latest `best`."""
        if not self.measures:
            return [()] * len(rows)
        added = {name: each[rows] for name, each in {MENTIONS: self.bonus, **self._gains}.items()}
        return shares_of(self.measures.parts, vectors, self.measures.query.norms, added)

    def _scored(self, allowed: Mask, count: int) -> tuple[Ids, Floats]:
        rows = self._shortlist(allowed, count)
        if not (self.ranker and self.measures and self.measures.parts.kind in self.ranker.weights):
            return rows, self._default_scores(rows)
        table = self.table(allowed, self.ranker.depth)
        pool = table.pool(self.ranker.depth)
        learned = self.ranker.rescored(table, pool)
        for name, gains in self.ranker.gains(table, pool, learned).items():
            self._gains[name] = np.zeros(len(allowed), np.float32)
            self._gains[name][table.rows] = gains
        rest = np.setdiff1d(rows, table.rows)
        return np.r_[table.rows, rest], np.r_[learned, self._default_scores(rest)]

    def _default_scores(self, rows: Ids) -> Floats:
        blocks = np.array_split(rows, 1 + len(rows) // BLOCK_ROWS)
        scores = np.concatenate([self.query.scores(self.index.take(block)) for block in blocks])
        return np.asarray(scores + self.bonus[rows])

    def _shortlist(self, allowed: Mask, count: int) -> Ids:
        is_small = self.candidates != "graph" and allowed.sum() <= SCORE_ALL_UP_TO
        if is_small or self.candidates == "all":
            return np.flatnonzero(allowed)
        probes, use_graph = self.query.probes, uses_graph(self.index, self.candidates)
        by_looks = self.index.nearest(probes, count, allowed, use_graph=use_graph)
        mentioned = np.flatnonzero((self.bonus > 0) & allowed)
        by_text = mentioned[np.argsort(-self.bonus[mentioned])[:SHORTLIST_BY_TEXT]]
        return np.union1d(by_looks, by_text)
