"""For one kind of search, cross-validate every learner and setting against the default."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from desktop_cir.arrays import Floats
from trainer.ranking.learners import LEARNERS
from trainer.ranking.lessons import Lesson
from trainer.ranking.pairwise import START

FOLDS = 3
FEWEST_GROUPS = 10
# The gate judges all kinds together, so each must also lead on its own, by this many errors.
SURE_LEAD = 1.3


@dataclass(frozen=True)
class Choice:
    weights: Floats
    learner: str
    setting: str


def choose(
    lessons: Sequence[Lesson], groups: Sequence[int], on_fold: Callable[[], None]
) -> Choice | None:
    """None if nothing beats the default ranking clearly."""
    numbers = np.unique(groups, return_inverse=True)[1]
    options = [(name, value) for name, learner in LEARNERS.items() for value in learner.values]
    gains = np.zeros((len(lessons), len(options)))
    for fold in range(FOLDS):
        is_tested = numbers % FOLDS == fold
        training = [lessons[at] for at in np.flatnonzero(~is_tested).tolist()]
        weights = np.vstack([START, *(each.candidates(training) for each in LEARNERS.values())])
        for at in np.flatnonzero(is_tested).tolist():
            default, *others = lessons[at].average_precisions(weights)
            gains[at] = np.array(others) - default
        on_fold()
    best = int(gains.mean(axis=0).argmax())
    deviations = np.bincount(numbers, gains[:, best] - gains[:, best].mean())
    if gains[:, best].sum() <= SURE_LEAD * np.linalg.norm(deviations) + 1e-6:
        return None
    name, value = options[best]
    learner = LEARNERS[name]
    return Choice(learner.fit(lessons, value), name, f"{learner.setting} = {value:g}")
