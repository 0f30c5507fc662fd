"""The one search function: compose a query, shortlist candidates, and rank them."""

from dataclasses import replace

import numpy as np

from desktop_cir.arrays import Floats, Ids, Mask
from desktop_cir.encoders.model import Model
from desktop_cir.errors import CirError
from desktop_cir.library.content import PictureKey
from desktop_cir.library.pictures import Picture
from desktop_cir.library.spaces import Space
from desktop_cir.library.store import Store
from desktop_cir.library.vector_index import VectorIndex
from desktop_cir.progress import Listener
from desktop_cir.search import variety
from desktop_cir.search.composition import compose_intent
from desktop_cir.search.concepts import prepare_concepts
from desktop_cir.search.duplicates import NEAR_VECTORS, Duplicates
from desktop_cir.search.embedder import Embedder
from desktop_cir.search.marks import DEFAULT_CLOSENESS, Marks, marks_after
from desktop_cir.search.query import Composer, Context, Query
from desktop_cir.search.reply import Reply, Result
from desktop_cir.search.request import Candidates, Request, Source
from desktop_cir.search.sources import key_of
from desktop_cir.search.vector_sum import compose_sum

COMPOSERS: dict[str, Composer] = {"intent": compose_intent, "sum": compose_sum}

SHORTLIST = 1000  # for each probe
SCORE_ALL_UP_TO = 2000
GRAPH_FROM = 200_000  # Below this, an exact scan is as quick and needs half the memory.
SAMPLE_ROWS = 2048
BLOCK_ROWS = 8192
JUDGED_FOR_WEAKNESS = 5
COPIES_SOUGHT = 20


class Engine:
    def __init__(self, store: Store, space: Space, model: Model) -> None:
        self._store, self.space = store, space
        self._embedder = Embedder(store, space, model)
        self._duplicates = Duplicates(store)
        self._version = store.version()
        self._index = VectorIndex(store, space)
        self._context = Context(self._embedder, self._sample())
        self._filtered: dict[tuple[str, ...], Mask] = {}
        self._larger_copies: dict[PictureKey, tuple[Picture, ...]] = {}

    def load(self, listener: Listener) -> None:
        prepare_concepts(self._embedder.model, listener)
        self._embedder.load()
        _ = self._context.norms, self._uses_graph("auto") and self._index.graph

    def search(self, request: Request, candidates: Candidates = "auto") -> Reply:
        if request.composer not in COMPOSERS:
            raise CirError(f"There is no composer {request.composer!r}. Choose intent or sum.")
        if not any(step.text.strip() or step.sources() or step.crop for step in request.rounds):
            raise CirError("There is nothing to search for. Give a text, a picture or both.")
        self._catch_up()
        marks = marks_after(request.rounds)
        query = COMPOSERS[request.composer](request.rounds, self._context)
        allowed = self._allowed(request.where, marks)
        # Pages and stacks fold several rows into one result, so it may take a second try.
        depth = request.top + 1 + (request.top // 4 if request.group else 0)
        while True:
            rows, scores = self._rank(query, allowed, depth, marks.closeness, candidates)
            results = self._results(query, rows, scores, request)
            if len(results) > request.top or len(rows) < depth:
                break
            depth *= 4
        reply = Reply(
            results=tuple(results[: request.top]),
            chips=query.chips,
            weak=len(rows) > 0 and query.is_weak(self._index.take(rows[:JUDGED_FOR_WEAKNESS])),
            more=len(results) > request.top,
        )
        return self._with_reference(reply, marks, candidates)

    def _rank(
        self, query: Query, allowed: Mask, depth: int, closeness: float, candidates: Candidates
    ) -> tuple[Ids, Floats]:
        """The best `depth` rows, best first, and their scores."""
        if candidates == "all" or (candidates != "graph" and allowed.sum() <= SCORE_ALL_UP_TO):
            rows = np.flatnonzero(allowed)
        else:
            count, use_graph = max(SHORTLIST, 3 * depth), self._uses_graph(candidates)
            rows = self._index.nearest(query.probes, count, allowed, use_graph=use_graph)
        blocks = np.array_split(rows, 1 + len(rows) // BLOCK_ROWS)
        scores = np.concatenate([query.scores(self._index.take(block)) for block in blocks])
        order = np.argsort(-scores, kind="stable")
        if closeness < DEFAULT_CLOSENESS and len(rows):
            pool, strength = order[: variety.POOL], 1 - closeness / DEFAULT_CLOSENESS
            scores[pool] = variety.varied(scores[pool], self._index.take(rows[pool]), strength)
            order = np.argsort(-scores, kind="stable")
        return rows[order[:depth]], scores[order[:depth]]

    def _results(self, query: Query, rows: Ids, scores: Floats, request: Request) -> list[Result]:
        ids = self._index.picture_ids[rows].tolist()
        best_pages: dict[str, Picture] = {}
        for picture in self._store.pictures.get(ids, request.where):
            best_pages.setdefault(picture.key.digest, picture)
        pictures = list(best_pages.values())
        kept = np.isin(ids, [picture.id for picture in pictures])
        vectors, scores = self._index.take(rows[kept]), scores[kept]
        meets = query.meets(vectors).tolist()
        stacks: dict[int, list[Picture]] = {position: [] for position in range(len(pictures))}
        if request.group:
            stacks = self._duplicates.stacks(pictures, vectors)
        return [
            Result(pictures[top], float(scores[top]), tuple(meets[top]), tuple(stack))
            for top, stack in stacks.items()
        ]

    def _with_reference(self, reply: Reply, marks: Marks, candidates: Candidates) -> Reply:
        """Add where the library has the reference, and its larger near-duplicates."""
        if not marks.references:
            return reply
        source = marks.references[0].source
        key = key_of(self._store, source)
        if key not in self._larger_copies:
            self._larger_copies = {key: self._find_larger_copies(source, candidates)}
        return replace(
            reply, reference=self._store.pictures.find(key), larger_copies=self._larger_copies[key]
        )

    def _find_larger_copies(self, source: Source, candidates: Candidates) -> tuple[Picture, ...]:
        vector, index = self._embedder.picture(source), self._index
        use_graph = self._uses_graph(candidates)
        rows = index.nearest(vector[None], COPIES_SOUGHT, index.searchable, use_graph=use_graph)
        near = index.picture_ids[rows[index.take(rows) @ vector >= NEAR_VECTORS]]
        return self._duplicates.larger_copies(source, self._store.pictures.get(near))

    def _uses_graph(self, candidates: Candidates) -> bool:
        return candidates == "graph" or (candidates == "auto" and len(self._index) >= GRAPH_FROM)

    def _allowed(self, where: tuple[str, ...], marks: Marks) -> Mask:
        if where and where not in self._filtered:
            self._filtered = {where: self._index.rows_of(self._store.pictures.matching(where))}
        digests = (key_of(self._store, source).digest for source in marks.sources())
        named = [each for digest in digests for each in self._store.pictures.ids_of(digest)]
        allowed = self._filtered[where] if where else self._index.searchable
        return allowed & ~self._index.rows_of(np.array(named, np.int64))

    def _catch_up(self) -> None:
        version, before = self._store.version(), self._index.searchable
        if self._index.is_superseded():
            self._index = VectorIndex(self._store, self.space)
        elif version != self._version:
            self._index.catch_up()
        else:
            return
        self._version, self._filtered = version, {}
        if not np.array_equal(before, self._index.searchable):
            self._context = Context(self._embedder, self._sample())
            self._larger_copies = {}

    def _sample(self) -> Floats:
        rows = np.flatnonzero(self._index.searchable)
        spread = np.linspace(0, len(rows) - 1, min(len(rows), SAMPLE_ROWS)).astype(np.int64)
        return self._index.take(rows[spread])
