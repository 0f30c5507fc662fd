"""Every similarity between one search and its candidates."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from desktop_cir.arrays import Floats, Ids, Mask
from desktop_cir.library.content import PictureKey
from desktop_cir.library.histograms import SIDE, TOTAL, Counts, Histograms, hsv_histograms
from desktop_cir.library.spaces import Space
from desktop_cir.library.store import Store
from desktop_cir.library.terms import Terms, has_text
from desktop_cir.library.texts import words_in
from desktop_cir.library.vector_index import VectorIndex
from desktop_cir.search.embedder import Embedder
from desktop_cir.search.grammar import grammar
from desktop_cir.search.intent_query import IntentQuery
from desktop_cir.search.marks import Marks, Shown
from desktop_cir.search.norms import Pictures
from desktop_cir.search.request import Crop, Source
from desktop_cir.search.signals import text
from desktop_cir.search.signals.parts import Parts, is_comparison
from desktop_cir.search.signals.pool import DEFAULT, MENTIONS, TEXT_RANKERS, Table, best, matching
from desktop_cir.search.sources import key_of, open_part

# Only the latest marks count here, which bounds a round's time. The default score has them all.
LATEST_MARKS = 8
MOST_STEMS = 24
TAKEN_FOR_RIGHT = 10  # results, as in pseudo-relevance feedback


class Sources:
    """What the signals read from a library. Nothing is loaded until a ranker asks for it."""

    def __init__(self, store: Store, space: Space, embedder: Embedder) -> None:
        self._store, self._space, self.embedder = store, space, embedder
        self._terms: Terms | None = None
        self._checked_at: object = None
        self._outside = lru_cache(maxsize=256)(self._read_histogram)

    @cached_property
    def histograms(self) -> Histograms:
        return Histograms(self._store, self._space)

    def terms(self) -> Terms | None:
        """None if the library has no text."""
        if self._checked_at != (version := self._store.version()):
            if not (self._terms and self._terms.is_current()):
                self._terms = Terms(self._store.db) if has_text(self._store.db) else None
            self._checked_at = version
        return self._terms

    def id_of(self, shown: Shown) -> int | None:
        """None for an outside picture, and for a crop, of which the picture's text may not hold."""
        return None if shown.crop else self._store.pictures.id_of(key_of(self._store, shown.source))

    def histogram(self, shown: Shown) -> Counts:
        if picture_id := self.id_of(shown):
            return np.asarray(self.histograms.of(np.array([picture_id]))[0])
        return self._outside(key_of(self._store, shown.source), shown.source, shown.crop)

    def _read_histogram(self, _key: PictureKey, source: Source, crop: Crop | None) -> Counts:
        return np.asarray(hsv_histograms([open_part(self._store, source, crop, SIDE)])[0])


@dataclass(frozen=True)
class Measures:
    sources: Sources
    index: VectorIndex
    query: IntentQuery
    marks: Marks
    bonus: Floats  # what texts add to the query's score, for each row

    @cached_property
    def parts(self) -> Parts:
        return Parts(self.query, self.marks)

    def table(self, shortlist: Ids, allowed: Mask, depth: int) -> Table:
        """For the shortlist, and the best `depth` allowed rows of each text ranker."""
        by_text = self._by_text
        found = (matching(by_text[name] * allowed, depth) for name in TEXT_RANKERS if by_text)
        rows = np.unique(np.concatenate([shortlist, *found]))
        ids = self.index.picture_ids[rows]
        pictures = Pictures(self.index.take(rows), self.query.norms)
        signals = {**self.parts.scores(pictures), MENTIONS: self.bonus[rows]}
        signals[DEFAULT] = sum(signals.values(), np.zeros(len(rows), np.float32))
        signals |= {name: scores[rows] for name, scores in by_text.items()}
        if len(rows):
            leaders = best(signals[DEFAULT], TAKEN_FOR_RIGHT)
            signals |= self._by_vectors(pictures, leaders) | self._by_colours(ids, leaders)
        return Table(self.parts.kind, rows, ids, signals, self.parts.objections(pictures))

    @property
    def _examples(self) -> list[Shown]:
        liked = map(Shown, self.marks.liked[-LATEST_MARKS:])
        return [*self.marks.references[:LATEST_MARKS], *liked]

    @property
    def _disliked(self) -> list[Shown]:
        return list(map(Shown, self.marks.disliked[-LATEST_MARKS:]))

    @cached_property
    def _by_text(self) -> dict[str, Floats]:
        """For each row of the index."""
        if not (terms := self.sources.terms()):
            return {}
        wanted, unwanted = self._stems("wanted", "seen"), self._stems("unwanted")
        examples = text.telling_stems(terms, filter(None, map(self.sources.id_of, self._examples)))
        scores = {name: model(terms, wanted) for name, model in text.MODELS.items()}
        scores["unwanted words"] = text.bm25(terms, unwanted)
        scores["words of examples"] = text.bm25(
            terms, {stem: weight for stem, weight in examples.items() if stem not in unwanted}
        )
        # Pictures newer than any text take the score of id 0, which is none.
        ids = np.where(self.index.picture_ids < len(terms.lengths), self.index.picture_ids, 0)
        return {
            name: each[ids] if len(each) else np.zeros(len(ids), np.float32)
            for name, each in scores.items()
        }

    def _stems(self, *roles: str) -> dict[str, float]:
        """From the chips, so that what later rounds or edits took back is gone."""
        chips = (c for c in self.query.chips if c.role in roles and not is_comparison(c))
        small = grammar().filler | grammar().prepositions
        words = (word for chip in chips for word in words_in(chip.text))
        kept = [word for word in dict.fromkeys(words) if word not in small][:MOST_STEMS]
        return dict.fromkeys(text.stems_in(" ".join(kept)), 1.0)

    def _by_vectors(self, pictures: Pictures, leaders: Ids) -> dict[str, Floats]:
        def resemblance(vector: Floats) -> Floats:
            return pictures.resemblance(self.query.norms.without(vector, []))

        def nearest(shown: Iterable[Shown]) -> Floats:
            vectors = (self.sources.embedder.picture(each.source, each.crop) for each in shown)
            return np.asarray(np.max([resemblance(vector) for vector in vectors], axis=0))

        signals = {"near best": resemblance(pictures.vectors[leaders].mean(axis=0))}
        if self._examples:
            signals["nearest example"] = nearest(self._examples)
        if self._disliked:
            signals["nearest dislike"] = nearest(self._disliked)
        return signals

    def _by_colours(self, picture_ids: Ids, leaders: Ids) -> dict[str, Floats]:
        counts = self.sources.histograms.of(picture_ids)

        def shared_with(shown: Iterable[Shown]) -> Floats:
            return np.array([intersection(counts, self.sources.histogram(each)) for each in shown])

        usual = np.rint(counts[leaders].mean(axis=0)).astype(np.uint8)
        signals = {"hsv of best": intersection(counts, usual)}
        if self._examples:
            each = shared_with(self._examples)
            signals["hsv"] = each.max(axis=0)  # the paper's fusion
            if len(each) > 1:
                signals["hsv of all examples"] = each.mean(axis=0)
        if self._disliked:
            signals["hsv of dislikes"] = shared_with(self._disliked).max(axis=0)
        return signals


def intersection(histograms: Counts, other: Counts) -> Floats:
    return np.asarray(np.minimum(histograms, other).sum(axis=1, dtype=np.float32) / TOTAL)
