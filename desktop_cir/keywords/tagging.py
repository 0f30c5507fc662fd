"""Which tags to suggest for which pictures."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from desktop_cir.arrays import Floats, Ids
from desktop_cir.keywords.lexicon import Lexicon
from desktop_cir.library.descriptions import Descriptions
from desktop_cir.library.rejections import Rejections
from desktop_cir.library.spaces import Space
from desktop_cir.library.stems import stems_of
from desktop_cir.library.store import Store

# A label was meant as one, but a word from a description has to be plain to see.
LEAST_CLARITY_OF_A_LABEL = 1.0
LEAST_CLARITY_OF_A_WORD = 2.0
# Few pictures that deserve a label have it yet, so its odds are taken to be this much higher.
UNLABELLED_ODDS = 5.0
# A queue is drawn from the newest pictures, and from older ones only if those leave it short.
BLOCK = 10_000
MOST_BLOCKS = 10


class Guess(NamedTuple):
    picture_id: int
    tag: str
    log_odds: float


class Tagger:
    def __init__(self, store: Store, space: Space, lexicon: Lexicon, only: int | None) -> None:
        """`only` is the number of the one word to suggest."""
        self._store, self._space, self._lexicon = store, space, lexicon
        self._descriptions = Descriptions(store.db)
        least = np.where(lexicon.is_label, LEAST_CLARITY_OF_A_LABEL, LEAST_CLARITY_OF_A_WORD)
        numbers = np.flatnonzero(lexicon.clarities >= least).tolist() if only is None else [only]
        self._numbers = [
            number
            for number in numbers
            if not lexicon.is_label[number] or store.texts.is_used(lexicon.texts[number])
        ]
        self._columns = {lexicon.stems[number]: at for at, number in enumerate(self._numbers)}
        self._is_for_one = only is not None

    def guesses(self, picture_ids: Ids, for_each: int) -> list[Guess]:
        """The likeliest tags that each picture lacks and that were not rejected, surest first."""
        ids, vectors = self._descriptions.vectors(self._space, picture_ids)
        odds, is_label = self._odds(vectors), self._lexicon.is_label[self._numbers]
        likely = (odds > 0).any(axis=1)
        ids, odds = ids[likely], odds[likely]
        rows = {picture_id: row for row, picture_id in enumerate(ids.tolist())}
        # A catalogue's words are for the pictures that it leaves out.
        odds[np.ix_(np.isin(ids, self._descriptions.of_products()), ~is_label)] = 0
        for picture_id, stem in self._settled(ids):
            if stem in self._columns:
                odds[rows[picture_id], self._columns[stem]] = 0
        best = np.argsort(-odds, axis=1, kind="stable")[:, :for_each].tolist()
        found = (
            Guess(picture_id, self._lexicon.texts[self._numbers[column]], float(odds[row, column]))
            for picture_id, row in rows.items()
            for column in best[row]
            if odds[row, column] > 0
        )
        return sorted(found, key=lambda guess: -guess.log_odds)

    def queue(self, count: int) -> list[Guess]:
        """The surest guesses for untagged pictures, one each. For one tag, for any that lack it."""
        ids = self._store.pictures.matching()
        if not self._is_for_one:
            ids = ids[~np.isin(ids, self._descriptions.tagged())]
        newest_first = np.sort(ids)[::-1][: BLOCK * MOST_BLOCKS] if self._numbers else ids[:0]
        found: list[Guess] = []
        for start in range(0, len(newest_first), BLOCK):
            found += self.guesses(newest_first[start : start + BLOCK], 1)
            if len(found) >= count:
                break
        return sorted(found, key=lambda guess: -guess.log_odds)[:count]

    def _odds(self, vectors: Floats) -> Floats:
        raised = np.log(UNLABELLED_ODDS) * self._lexicon.is_label[self._numbers]
        return np.asarray(self._lexicon.log_odds(vectors, self._numbers) + raised, np.float32)

    def _settled(self, picture_ids: Ids) -> Iterator[tuple[int, str]]:
        """Pictures, with the stem of each label that they have or that was rejected for them."""
        labels = self._descriptions.labels(picture_ids)
        pairs = [(picture_id, label) for picture_id, its in labels.items() for label in its]
        pairs += Rejections(self._store.db).of(picture_ids)
        stems = stems_of({label for _, label in pairs})
        return ((picture_id, stems[label]) for picture_id, label in pairs)
