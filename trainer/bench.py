"""The labels, split and ready to be searched for with any model and version."""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import batched
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from desktop_cir.arrays import Floats, Ids
from desktop_cir.encoders.device import CORES
from desktop_cir.encoders.model import Model
from desktop_cir.errors import CirError
from desktop_cir.indexing.flow import Meter, map_ahead
from desktop_cir.library.content import PictureKey
from desktop_cir.library.store import Store
from desktop_cir.search import evaluation
from desktop_cir.search.composition import compose_untrained, with_trained
from desktop_cir.search.concepts import prepare_concepts
from desktop_cir.search.engine import SAMPLE_ROWS
from desktop_cir.search.intent_query import IntentQuery
from desktop_cir.search.marks import Shown
from desktop_cir.search.norms import Pictures
from desktop_cir.search.query import Context
from desktop_cir.search.request import Source
from desktop_cir.search.trained import load_parts
from trainer.cases import Case, Search, pictures_in, read_cases
from trainer.method import Run, Trial
from trainer.remembering import RememberingEmbedder
from trainer.report import Example
from trainer.splitting import group_targets, held_out_groups, require_enough

GALLERY = 3000  # the most pictures among which a held-out target is sought
CASES_AT_ONCE = 32
EXAMPLES, RESULTS_SHOWN = 6, 5


class Searcher:
    """Composes as the engine does, with one model."""

    def __init__(self, run: Run, model: Model, sample: Sequence[PictureKey]) -> None:
        prepare_concepts(model, run.listener)
        self._listener, self.model = run.listener, model
        self.embedder = RememberingEmbedder(run, model)
        self.embedder.prepare([*map(Shown, sample)], {})
        self.context = Context(self.embedder, self.vectors(sample))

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


@dataclass(frozen=True)
class Bench:
    run: Run
    searcher: Searcher  # with the original model, on which every composer is trained
    files: Mapping[Source, Source]
    sample: list[PictureKey]  # of the library
    others: list[PictureKey]  # pictures to set against the targets
    training: list[Case]
    held_out: list[Case]
    groups: Mapping[PictureKey, int]

    @classmethod
    def prepare(cls, run: Run) -> "Bench":
        cases, files = read_cases(run)
        require_enough(len({case.target for case in cases}))
        if not (sample := sample_of(run.store)):
            raise CirError(f"Nothing is indexed in {run.store.folder}. Index a folder first.")
        searcher = Searcher(run, original_model(run), sample)
        problems = searcher.embedder.prepare(pictures_in(cases), files)
        run.skipped += problems.values()
        cases = [case for case in cases if problems.keys().isdisjoint(case.pictures())]
        targets = list(dict.fromkeys(case.target for case in cases))
        require_enough(len(targets))
        groups = group_targets(run.store, targets, searcher.vectors(targets), files)
        held = held_out_groups([case.target for case in cases], groups)
        # Against targets from elsewhere, the library's pictures would be told apart by that alone.
        inside = sum(run.store.pictures.id_of(target) is not None for target in targets)
        labelled = [shown.source for shown in pictures_in(cases) if not shown.crop]
        others = sample if 2 * inside > len(targets) else labelled
        return cls(
            run,
            searcher,
            files,
            sample,
            [key for key in others if isinstance(key, PictureKey)],
            [case for case in cases if groups[case.target] not in held],
            [case for case in cases if groups[case.target] in held],
            groups,
        )

    def pool(self, cases: Sequence[Case], size: int, offset: int = 0) -> list[PictureKey]:
        """The cases' targets and dislikes, filled up to `size` with other pictures."""
        pool = dict.fromkeys(key for case in cases for key in (case.target, *case.disliked))
        for at in range(offset, offset + len(self.others)):
            if len(pool) < size:
                pool.setdefault(self.others[at % len(self.others)])
        return [key for key in pool if isinstance(key, PictureKey)]

    @property
    def gallery(self) -> list[PictureKey]:
        return self.pool(self.held_out, GALLERY)

    def trial(self, model: Model) -> Trial:
        """Search for the held-out targets with what is active, and with the parts just written."""
        run, gallery = self.run, self.gallery
        before = self._order(run.model, run.active.folder if run.active else None)
        after = self._order(model, run.parts)
        targets = [gallery.index(case.target) for case in self.held_out]
        was, now = ranks_in(before, targets), ranks_in(after, targets)
        examples = tuple(
            Example(
                self.held_out[row].text,
                _reference_of(self.held_out[row]),
                self.held_out[row].target,
                tuple(gallery[at] for at in before[row, :RESULTS_SHOWN]),
                tuple(gallery[at] for at in after[row, :RESULTS_SHOWN]),
                int(was[row]),
                int(now[row]),
            )
            for row in _from_best_to_worst(np.log(was / now))
        )
        return Trial(
            before=[*map(scores_at, was.tolist())],
            after=[*map(scores_at, now.tolist())],
            groups=[self.groups[case.target] for case in self.held_out],
            trained_on=len(self.training),
            examples=examples,
        )

    def _order(self, model: Model, parts: Path | None) -> Ids:
        searcher, gallery = self.searcher, self.gallery
        if model.fingerprint != searcher.model.fingerprint:
            searcher = Searcher(self.run, model, self.sample)
            pictures = dict.fromkeys([*pictures_in(self.held_out), *map(Shown, gallery)])
            searcher.embedder.prepare([*pictures], self.files)
        scores = searcher.scores(self.held_out, searcher.queries(self.held_out, parts), gallery)
        return best_first(scores)


def best_first(scores: Floats) -> Ids:
    # Shuffled, because the targets come first in a gallery and would win every tie.
    shuffled = np.random.default_rng(0).permutation(scores.shape[1])
    return shuffled[np.argsort(-scores[:, shuffled], axis=1, kind="stable")]


def ranks_in(order: Ids, targets: Sequence[int]) -> Ids:
    return np.asarray((order == np.array(targets)[:, None]).argmax(axis=1) + 1)


def exclusions(cases: Sequence[Search], among: Sequence[Source]) -> Floats:
    """A row of zeros for each search, with -inf for the pictures that it names itself."""
    scores = np.zeros((len(cases), len(among)), np.float32)
    column = {key: at for at, key in enumerate(among)}
    for row, case in zip(scores, cases, strict=True):
        row[[column[key] for key in case.marks.sources() if key in column]] = -np.inf
    return scores


def original_model(run: Run) -> Model:
    return run.store.versions.original_of(run.space, run.listener)


def sample_of(store: Store, size: int = SAMPLE_ROWS) -> list[PictureKey]:
    ids = store.pictures.matching()
    spread = np.linspace(0, len(ids) - 1, min(len(ids), size)).astype(np.int64)
    return [picture.key for picture in store.pictures.get(ids[spread].tolist())]


def _small_products() -> AbstractContextManager[object]:
    """Sharing those among threads takes twice as long as doing them."""
    limits: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limits


def _reference_of(case: Case) -> PictureKey | None:
    source = case.marks.references[0].source if case.marks.references else None
    return source if isinstance(source, PictureKey) else None


def _from_best_to_worst(gains: Floats) -> list[int]:
    """Evenly spaced, so that the examples show losses in their true proportion."""
    places = np.linspace(0, len(gains), 2 * EXAMPLES + 1)[1::2].astype(np.int64)
    return list(dict.fromkeys(np.argsort(-gains)[places].tolist()))


def scores_at(rank: int) -> evaluation.Scores:
    # Recall moves only when a target crosses its cut. The logarithm of the rank sees every move.
    return {**evaluation.measure(range(1, rank + 1), {rank}), "merit": -math.log(rank)}
