"""A judged search's pool, as the learners see it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from desktop_cir.arrays import Floats, Mask
from desktop_cir.search.signals.pool import RANKERS, Table
from trainer.ranking.pairwise import Contrast


@dataclass(frozen=True)
class Lesson:
    kind: str
    relevant: Floats  # features, as are the next two
    others: Floats  # As in all pooling, what nobody judged counts as irrelevant.
    disliked: Floats  # some of the others
    answers: int  # relevant pictures, in the pool or not

    @cached_property
    def contrasts(self) -> list[Contrast]:
        """A dislike is surer than silence, so it gets a contrast of its own."""
        pairs = (Contrast(self.relevant, worse) for worse in (self.others, self.disliked))
        return [pair for pair in pairs if len(pair.better) and len(pair.worse)]

    def average_precisions(self, weights: Floats) -> Floats:
        """For each row of weights. Relevant pictures outside the pool count as misses."""
        # Most pictures tie on a text signal, and their order must then be a matter of chance.
        count = len(self.relevant)
        chance = np.random.default_rng(0).uniform(0, 1e-9, count + len(self.others))
        hits = np.sort(-(weights @ self.relevant.T + chance[:count]))
        misses = np.sort(-(weights @ self.others.T + chance[count:]))
        missed = np.array([np.searchsorted(*pair) for pair in zip(misses, hits, strict=True)])
        found = np.arange(1, count + 1)
        return np.asarray((found / (found + missed)).sum(axis=1) / self.answers, np.float32)


def lesson_from(
    table: Table,
    relevant: Collection[int],
    disliked: Collection[int],
    depth: int,
    rankers: Iterable[str] = RANKERS,
) -> Lesson:
    pool = table.pool(depth, rankers)

    def among(ids: Collection[int]) -> Mask:
        return np.isin(table.picture_ids[pool.places], list(ids))

    features, is_relevant = pool.features, among(relevant)
    return Lesson(
        table.kind,
        features[is_relevant],
        features[~is_relevant],
        features[among(disliked)],
        len(relevant),
    )
