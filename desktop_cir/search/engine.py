"""The one search function, and what it keeps warm between searches."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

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
from desktop_cir.search.codes import resolve_codes
from desktop_cir.search.composition import compose_intent, compose_trained, compose_untrained
from desktop_cir.search.concepts import prepare_concepts
from desktop_cir.search.constraints import filter_chips
from desktop_cir.search.duplicates import NEAR_VECTORS, Duplicates
from desktop_cir.search.embedder import Embedder
from desktop_cir.search.intent_query import IntentQuery
from desktop_cir.search.listing import results_of
from desktop_cir.search.marks import Marks, marks_after
from desktop_cir.search.mentions import Looks, Mentions
from desktop_cir.search.query import Composer, Context, Query
from desktop_cir.search.ranking import Ranking, uses_graph
from desktop_cir.search.reply import FilterChip, Reply, Result
from desktop_cir.search.request import Candidates, Request, Source
from desktop_cir.search.signals.measuring import Measures, Sources
from desktop_cir.search.signals.pool import Table
from desktop_cir.search.signals.ranker import Ranker, load_ranker
from desktop_cir.search.sources import by_content, key_of
from desktop_cir.search.trained import load_parts
from desktop_cir.search.vector_sum import compose_sum

COMPOSERS: dict[str, Composer] = {
    "intent": compose_intent,
    "untrained": compose_untrained,
    "trained": compose_trained,
    "sum": compose_sum,
}

SAMPLE_ROWS = 2048
JUDGED_FOR_WEAKNESS = 5
COMPARED_FOR_PRICE = 10
COPIES_SOUGHT = 20
STRONG_MENTION = 1.0  # A match that its text vouches for this much is not weak.
EXACT_LEAD = 100.0  # more than any picture can score by its looks
# Sorting takes the matches that score this far from the library's median towards the best.
GOOD_FROM = 0.6
MOST_SORTED = 2000


class _Plan(NamedTuple):
    """A request, read: how to rank, and among which rows."""

    ranking: Ranking
    marks: Marks
    reference: Picture | None
    filters: tuple[FilterChip, ...]
    where: tuple[str, ...]  # the request's, and those that its words ask for
    allowed: Mask


class Engine:
    def __init__(
        self, store: Store, space: Space, model: Model, embedder: Embedder | None = None
    ) -> None:
        self._store, self.space = store, space
        self._embedder = embedder or Embedder(store, space, model)
        self._sources = Sources(store, space, self._embedder)
        self._duplicates = Duplicates(store)
        self._looks = Looks(store, space)
        self._version = store.version()
        self._index = VectorIndex(store, space)
        self._near_reference: dict[PictureKey, Ids] = {}
        self._trained = store.versions.active(space)
        self._start_afresh()

    def load(self, listener: Listener) -> None:
        prepare_concepts(self._embedder.model, listener)
        self._embedder.load()
        _ = self._context.norms, uses_graph(self._index, "auto") and self._index.graph
        if self._ranker:
            _ = self._sources.terms(), self._sources.histograms

    def search(
        self, request: Request, candidates: Candidates = "auto", *, ranker: Ranker | None = None
    ) -> Reply:
        """`ranker` stands in for the active one, so that it can be judged before it is used."""
        ranking, marks, reference, filters, where, allowed = self._plan(request, candidates, ranker)
        query, bonus = ranking.query, ranking.bonus
        rows, results = self._results(ranking, replace(request, where=where), allowed)
        best = rows[:JUDGED_FOR_WEAKNESS]
        looks_weak = len(best) > 0 and query.is_weak(self._index.take(best))
        return Reply(
            results=tuple(results[: request.top]),
            chips=query.chips,
            filters=filters,
            suggestions=self._looks.suggestions(query),
            weak=looks_weak and not (bonus[best] > STRONG_MENTION).any(),
            more=len(results) > request.top,
            reference=reference,
            larger_copies=self._larger_copies(marks.references[0].source, candidates)
            if marks.references
            else (),
        )

    def table(self, request: Request, depth: int, candidates: Candidates = "auto") -> Table:
        """A search's candidates and their signals, just as a ranker would be given them."""
        plan = self._plan(replace(request, composer="intent"), candidates, None)
        return plan.ranking.table(plan.allowed, depth)

    def _plan(self, request: Request, candidates: Candidates, ranker: Ranker | None) -> _Plan:
        if request.composer not in COMPOSERS:
            choices = ", ".join(COMPOSERS)
            raise CirError(f"There is no composer {request.composer!r}. Choose from {choices}.")
        if not any(step.text.strip() or step.sources() or step.crop for step in request.rounds):
            raise CirError("There is nothing to search for. Give a text, a picture or both.")
        self._catch_up()
        rounds, asked = resolve_codes(self._store, by_content(self._store, request.rounds))
        marks, exact = marks_after(rounds), self._rows_of(asked)
        query = self._looks.added_to(COMPOSERS[request.composer](rounds, self._context))
        bonus = self._mentions.bonus(query.phrases)
        bonus[exact] += EXACT_LEAD
        measures = (
            Measures(self._sources, self._index, query, marks, bonus)
            if isinstance(query, IntentQuery)
            else None
        )
        ranker = (ranker or self._ranker) if request.composer == "intent" else None
        ranking = Ranking(
            self._index, query, bonus, exact, marks.closeness, candidates, measures, ranker
        )
        left_out = self._rows_of(set(self._named(marks, request.group)).difference(asked))
        reference = self._in_library(marks)

        def best_under(conditions: Sequence[str]) -> list[int]:
            allowed = self._allowed((*request.where, *conditions)) & ~left_out
            return list(self._index.picture_ids[ranking.best(allowed, COMPARED_FOR_PRICE)[0]])

        filters = filter_chips(
            self._store, query.facts, [reference.id] if reference else [], best_under
        )
        where = (*request.where, *(chip.condition for chip in filters if chip.condition))
        return _Plan(ranking, marks, reference, filters, where, self._allowed(where) & ~left_out)

    def _results(
        self, ranking: Ranking, request: Request, allowed: Mask
    ) -> tuple[Ids, list[Result]]:
        """More results than the request's `top`, if there are more, and the rows behind them."""

        def listed(ranked: tuple[Ids, Floats]) -> list[Result]:
            return results_of(self._store, self._index, self._duplicates, ranking, ranked, request)

        if request.sort:
            rows, scores = ranking.best(allowed, MOST_SORTED)
            good = self._are_good(ranking.query, scores)
            return rows, self._sorted(listed((rows[good], scores[good])), request)
        # Pages and stacks fold several rows into one result, so it may take a second try.
        depth = request.top + 1 + (request.top // 4 if request.group else 0)
        while True:
            rows, scores = ranking.best(allowed, depth)
            results = listed((rows, scores))
            if len(results) > request.top or len(rows) < depth:
                return rows, results
            depth *= 4

    def _are_good(self, query: Query, scores: Floats) -> Mask:
        if not len(scores):
            return np.zeros(0, bool)
        usual = min(float(np.median(query.scores(self._context.sample))), float(scores[0]))
        return np.asarray(scores - usual >= GOOD_FROM * (scores[0] - usual))

    def _sorted(self, results: list[Result], request: Request) -> list[Result]:
        by_id = {result.picture.id: result for result in results}
        order = self._store.pictures.sorted_by(list(by_id), request.sort, request.where)
        return [by_id[picture_id] for picture_id in order]

    def _in_library(self, marks: Marks) -> Picture | None:
        if not marks.references:
            return None
        return self._store.pictures.find(key_of(self._store, marks.references[0].source))

    def _larger_copies(self, source: Source, candidates: Candidates) -> tuple[Picture, ...]:
        key, index = key_of(self._store, source), self._index
        if key not in self._near_reference:
            vector, use_graph = self._embedder.picture(source), uses_graph(index, candidates)
            rows = index.nearest(vector[None], COPIES_SOUGHT, index.searchable, use_graph=use_graph)
            near = index.picture_ids[rows[index.take(rows) @ vector >= NEAR_VECTORS]]
            self._near_reference = {key: near}
        nominees = self._store.pictures.get(self._near_reference[key])
        return self._duplicates.larger_copies(source, nominees)

    def _named(self, marks: Marks, with_other_views: bool) -> Iterator[int]:
        """The pictures that the rounds name, which are no results."""
        pictures, products = self._store.pictures, self._store.products
        for source in marks.sources():
            ids = pictures.ids_of(key_of(self._store, source).digest)
            yield from ids
            if with_other_views and source in marks.disliked:
                for product in products.of(ids).values():
                    views = products.of(products.picture_ids(product.catalogue, product.handle))
                    yield from (view for view, shown in views.items() if shown.sku == product.sku)

    def _allowed(self, where: tuple[str, ...]) -> Mask:
        return self._meeting(where) if where else self._index.searchable

    def _rows_of(self, picture_ids: Iterable[int]) -> Mask:
        return self._index.rows_of(np.fromiter(picture_ids, np.int64))

    def _catch_up(self) -> None:
        version, before = self._store.version(), self._index.searchable
        if self._index.is_superseded():
            self._index = VectorIndex(self._store, self.space)
        elif version != self._version:
            self._index.catch_up()
        else:
            return
        trained = self._store.versions.active(self.space)
        is_unchanged = trained == self._trained and np.array_equal(before, self._index.searchable)
        self._version, self._trained = version, trained
        if is_unchanged:
            self._forget_facts()
        else:
            self._start_afresh()

    def _start_afresh(self) -> None:
        """The searchable pictures or the trained version have changed."""
        sample = self._index.take(self._index.spread(SAMPLE_ROWS))
        folder = self._trained.folder if self._trained else None
        self._context = Context(self._embedder, sample, load_parts(folder, sample))
        self._ranker = load_ranker(folder) if folder else None
        self._near_reference = {}
        self._forget_facts()

    def _forget_facts(self) -> None:
        """What is known of the pictures may have changed: their tags, prices or places."""
        index, pictures = self._index, self._store.pictures
        self._mentions = Mentions(self._store.texts, index.picture_ids)
        self._meeting = lru_cache(maxsize=4)(lambda where: index.rows_of(pictures.matching(where)))
