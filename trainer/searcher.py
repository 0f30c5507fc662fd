"""Compose and score many searches as the engine does, with one model."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import batched
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from desktop_cir.arrays import Floats
from desktop_cir.encoders.device import CORES
from desktop_cir.indexing.flow import Meter, map_ahead
from desktop_cir.library.content import PictureKey
from desktop_cir.progress import Listener
from desktop_cir.search.composition import compose_untrained, with_trained
from desktop_cir.search.concepts import prepare_concepts
from desktop_cir.search.intent_query import IntentQuery
from desktop_cir.search.marks import Shown
from desktop_cir.search.norms import Pictures
from desktop_cir.search.query import Context
from desktop_cir.search.request import Source
from desktop_cir.search.trained import load_parts
from trainer.cases import Case, Search
from trainer.method import Run
from trainer.remembering import RememberingEmbedder

CASES_AT_ONCE = 32


class Searcher:
    def __init__(self, embedder: RememberingEmbedder, sample: Floats, listener: Listener) -> None:
        prepare_concepts(embedder.model, listener)
        self._listener, self.embedder, self.model = listener, embedder, embedder.model
        self.context = Context(embedder, sample)

    @classmethod
    def with_original_model(cls, run: Run, sample: Sequence[PictureKey]) -> "Searcher":
        embedder = RememberingEmbedder(run, run.original_model())
        embedder.prepare([*map(Shown, sample)], {})
        return cls(embedder, np.array([*map(embedder.picture, sample)]), run.listener)

    def extended_to(self, embedder: RememberingEmbedder) -> "Searcher":
        """With a tuned model. What that adds is too small to move the sample's norms."""
        added = embedder.model.dimensions - self.model.dimensions
        return Searcher(embedder, np.pad(self.context.sample, [(0, 0), (0, added)]), self._listener)

    def vectors(self, keys: Sequence[Source]) -> Floats:
        return np.array([self.embedder.picture(key) for key in keys], np.float32)

    def queries(self, cases: Sequence[Case], parts: Path | None = None) -> list[IntentQuery]:
        context = replace(self.context, trained=load_parts(parts, self.context.sample))
        _ = context.norms

        def compose(some: Sequence[Case]) -> list[IntentQuery]:
            queries = [compose_untrained(case.rounds, context) for case in some]
            self.embedder.texts([query.reading.sentence for query in queries])
            return queries

        meter = Meter("Reading the labels", len(cases), self._listener)
        queries: list[IntentQuery] = []
        with _small_products(), ThreadPoolExecutor(CORES) as threads:
            for composed in map_ahead(threads, compose, batched(cases, CASES_AT_ONCE), CORES):
                queries += (with_trained(query, context) for query in composed)
                self.embedder.save()
                meter.advance(len(composed))
        return queries

    def scores(
        self, cases: Sequence[Case], queries: Sequence[IntentQuery], among: Sequence[Source]
    ) -> Floats:
        pictures = Pictures(self.vectors(among), self.context.norms)
        with _small_products():
            scores = np.array([query.scores_of(pictures) for query in queries], np.float32)
        return scores + exclusions(cases, among)


def exclusions(cases: Sequence[Search], among: Sequence[Source]) -> Floats:
    """A row of zeros for each search, with -inf for the pictures that it names itself."""
    scores = np.zeros((len(cases), len(among)), np.float32)
    column = {key: at for at, key in enumerate(among)}
    for row, case in zip(scores, cases, strict=True):
        row[[column[key] for key in case.marks.sources() if key in column]] = -np.inf
    return scores


def _small_products() -> AbstractContextManager[object]:
    """Sharing those among threads takes twice as long as doing them."""
    limits: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limits
