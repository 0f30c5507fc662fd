"""The one search function: compose a query, shortlist candidates, rank them."""

import numpy as np

from desktop_cir.arrays import Mask
from desktop_cir.encoders.model import Model
from desktop_cir.library.spaces import Space
from desktop_cir.library.store import Store
from desktop_cir.library.vector_index import VectorIndex
from desktop_cir.search.embedder import Embedder
from desktop_cir.search.marks import Marks, marks_after
from desktop_cir.search.query import Composer, Context
from desktop_cir.search.reply import Reply, Result
from desktop_cir.search.request import Candidates, Request
from desktop_cir.search.sources import key_of
from desktop_cir.search.vector_sum import compose_sum

COMPOSERS: dict[str, Composer] = {"intent": compose_sum, "sum": compose_sum}

SHORTLIST = 1000
SCORE_ALL_UP_TO = 5000
GRAPH_FROM = 200_000
SAMPLE_ROWS = 2048
BLOCK_ROWS = 16384


class Engine:
    def __init__(self, store: Store, space: Space, model: Model) -> None:
        self._store, self.space = store, space
        self._embedder = Embedder(store, space, model)
        self._version = store.version()
        self._index = VectorIndex(store, space)
        self._take_stock()

    def load(self, listener: object) -> None:
        self._embedder.load()
        if len(self._index) >= GRAPH_FROM:
            _ = self._index.graph

    def search(self, request: Request, candidates: Candidates = "auto") -> Reply:
        self._catch_up()
        marks = marks_after(request.rounds)
        query = COMPOSERS[request.composer](request.rounds, self._context)
        allowed = self._allowed(request, marks)
        rows = np.flatnonzero(allowed)
        scores = query.scores(self._index.take(rows))
        order = np.argsort(-scores, kind="stable")[: request.top + 1]
        pictures = self._store.pictures.get(self._index.picture_ids[rows[order]], request.where)
        results = tuple(Result(p, float(s)) for p, s in zip(pictures, scores[order]))
        return Reply(results[: request.top], query.chips, more=len(results) > request.top)

    def _catch_up(self) -> None:
        version = self._store.version()
        if self._index.is_superseded():
            self._index = VectorIndex(self._store, self.space)
        elif version != self._version:
            self._index.catch_up()
        else:
            return
        self._version = version
        self._take_stock()

    def _take_stock(self) -> None:
        rows = np.flatnonzero(self._index.searchable)
        spread = rows[np.linspace(0, len(rows) - 1, min(len(rows), SAMPLE_ROWS)).astype(int)]
        self._context = Context(self._embedder, self._index.take(spread))
        self._filtered: tuple[tuple[str, ...], Mask] = ((), self._index.searchable)

    def _allowed(self, request: Request, marks: Marks) -> Mask:
        if self._filtered[0] != request.where:
            matching = self._index.rows_of(self._store.pictures.matching(request.where))
            self._filtered = (request.where, matching)
        keys = (key_of(self._store, source) for source in marks.sources())
        named = [picture_id for key in keys if (picture_id := self._store.pictures.id_of(key))]
        return self._filtered[1] & ~self._index.rows_of(np.array(named, np.int64))
