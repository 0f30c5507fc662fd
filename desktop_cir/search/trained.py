"""A trained composer: one more piece of evidence, beside all that the untrained ranker weighs."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from cachetools import LRUCache

from desktop_cir.arrays import Floats, Ids
from desktop_cir.encoders.cpu import Session, open_graph
from desktop_cir.encoders.device import CORES
from desktop_cir.search.drafting import DRAFTER, Drafter
from desktop_cir.search.embedder import Embedder
from desktop_cir.search.evidence import Finding
from desktop_cir.search.intent_query import IntentQuery, Reading
from desktop_cir.search.norms import Norms, Pictures
from desktop_cir.search.pseudo_word import MAPPER, PseudoWords

COMPOSER, ADAPTER, WORDS = "composer.onnx", "adapter.onnx", "words.json"
WORDS_READ = 32  # the latest ones
RIDGE = 1e-2
VIEWS_KEPT = 6000  # of about 6 kB each


@dataclass(frozen=True)
class Learned:
    query: Floats
    adapted: Callable[[Pictures], Floats]
    back: Callable[[], Floats]

    def score(self, pictures: Pictures) -> Floats:
        return np.asarray(self.adapted(pictures).reshape(-1, len(self.query)) @ self.query)

    def met(self, pictures: Pictures) -> Floats:
        return np.asarray((1 + np.tanh(self.score(pictures))) / 2)

    def pull(self, norms: Norms) -> Floats:
        return np.asarray(self.back() @ self.query)


class TrainedComposer:
    """The composer turns a reading into a query, which meets the adapter's view of each picture.

    Both fade to zero on pictures unlike the labelled ones, so the rest of a library is unaffected.
    """

    def __init__(self, folder: Path, sample: Floats) -> None:
        self._composer = Session(folder / COMPOSER)
        self._adapter = open_graph(folder / ADAPTER, min(CORES, 4))
        self._numbers = {
            word: at for at, word in enumerate(json.loads((folder / WORDS).read_bytes()))
        }
        self._drafter = Drafter(folder) if (folder / DRAFTER).exists() else None
        self._sample = sample
        self._views: LRUCache[int, Floats] = LRUCache(VIEWS_KEPT)
        self._adapted = lru_cache(maxsize=1)(lambda pictures: self._views_of(pictures.vectors))

    def added_to(self, query: IntentQuery, embedder: Embedder) -> IntentQuery:
        if not query.reading.sentence:  # Only words are trained on.
            return query
        inputs = composer_inputs(query.reading, embedder, self._numbers)
        reference, sentence = inputs[:2]
        if self._drafter:  # Its query takes the columns that the companion leaves empty in a text.
            draft = self._drafter(query.reading, embedder)
            sentence = np.r_[sentence[: -len(draft)], draft]
        composed = self._composer.output(reference, sentence, *inputs[2:])
        if not composed.any():
            return query
        learned = Learned(composed, self._adapted, lambda: self._back)
        return replace(query, findings=[*query.findings, Finding(learned)])

    def adapt(self, vectors: Floats) -> Floats:
        return np.asarray(self._adapter.run(None, {"vectors": vectors})[0])

    def _views_of(self, vectors: Floats) -> Floats:
        """The rounds of a search score mostly the same pictures, and adapting them is the cost."""
        keys = [hash(vector.tobytes()) for vector in vectors]
        views = [self._views.get(key) for key in keys]
        if new := [at for at, view in enumerate(views) if view is None]:
            for at, view in zip(new, self.adapt(vectors[new]), strict=True):
                views[at] = self._views[keys[at]] = view.copy()
        return np.array(views, np.float32)

    @cached_property
    def _back(self) -> Floats:
        """From a query to the direction among stored vectors that scores most as it does."""
        centred = self._sample - self._sample.sum(axis=0) / max(1, len(self._sample))
        spread = centred.T @ centred
        spread += np.eye(len(spread), dtype=np.float32) * (
            RIDGE * spread.trace() / len(spread) + 1e-9
        )
        return np.asarray(np.linalg.solve(spread, centred.T @ self.adapt(self._sample)))


TrainedPart = TrainedComposer | PseudoWords


def load_parts(folder: Path | None, sample: Floats) -> list[TrainedPart]:
    """Those of a version's folder that add evidence to a query."""
    parts: list[TrainedPart] = []
    if folder and (folder / MAPPER).exists():
        parts.append(PseudoWords(folder))
    if folder and (folder / COMPOSER).exists():
        parts.append(TrainedComposer(folder, sample))
    return parts


def composer_inputs(
    reading: Reading, embedder: Embedder, numbers: Mapping[str, int]
) -> tuple[Floats, Floats, Floats, Ids, Floats]:
    """The reference, sentence and wishes as vectors, then known words' numbers and signs."""
    known = [word for word in reading.words if word in numbers][-WORDS_READ:]
    words, signs = np.zeros(WORDS_READ, np.int64), np.zeros(WORDS_READ, np.float32)
    words[: len(known)] = [numbers[word] for word in known]
    signs[: len(known)] = [reading.words[word] for word in known]
    return reading.reference, embedder.text(reading.sentence), reading.wished, words, signs
