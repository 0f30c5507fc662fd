"""The paper's three rankers. Each gives weights for every value of its one setting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from desktop_cir.arrays import Floats
from desktop_cir.search.signals.pool import SIGNALS
from trainer.ranking import pairwise
from trainer.ranking.lessons import Lesson

LAMBDAS = tuple(step / 10 for step in range(11))
CS = (0.1, 1.0, 10.0)


@dataclass(frozen=True)
class Learner:
    setting: str
    values: Sequence[float]
    fit: Callable[[Sequence[Lesson], float], Floats]

    def candidates(self, lessons: Sequence[Lesson]) -> Floats:
        return np.array([self.fit(lessons, value) for value in self.values])


def only(signal: str) -> Floats:
    return np.asarray(np.array(SIGNALS) == signal, np.float32)


def _baseline(_: Sequence[Lesson], share_of_text: float) -> Floats:
    return share_of_text * only("bm25") + (1 - share_of_text) * only("hsv")


def _pairwise(weighting: pairwise.Weighting, lessons: Sequence[Lesson], c: float) -> Floats:
    contrasts = [contrast for lesson in lessons for contrast in lesson.contrasts]
    return pairwise.fit(contrasts, weighting, c) if contrasts else pairwise.START


LEARNERS = {
    "baseline": Learner("lambda", LAMBDAS, _baseline),
    "ranksvm": Learner("C", CS, partial(_pairwise, pairwise.equal)),
    "owpc": Learner("C", CS, partial(_pairwise, pairwise.harmonic)),
}
