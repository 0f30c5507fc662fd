"""From scores to the ranks of targets, and from those to what a report shows."""

import math
from collections.abc import Sequence

import numpy as np

from desktop_cir.arrays import Floats, Ids
from desktop_cir.search import evaluation

EXAMPLES, RESULTS_SHOWN = 6, 5


def best_first(scores: Floats) -> Ids:
    # Shuffled, because the targets come first in a gallery and would win every tie.
    shuffled = np.random.default_rng(0).permutation(scores.shape[1])
    return shuffled[np.argsort(-scores[:, shuffled], axis=1, kind="stable")]


def ranks_in(order: Ids, targets: Sequence[int]) -> Ids:
    return np.asarray((order == np.array(targets)[:, None]).argmax(axis=1) + 1)


def scores_at(rank: int) -> evaluation.Scores:
    # Recall moves only when a target crosses its cut. The logarithm of the rank sees every move.
    return {**evaluation.measure(range(1, rank + 1), {rank}), "merit": -math.log(rank)}


def example_rows(gains: Sequence[float]) -> list[int]:
    """Evenly spaced from best to worst, so that they show losses in their true proportion."""
    order = sorted(range(len(gains)), key=lambda row: -gains[row])
    places = (len(order) * (2 * at + 1) // (2 * EXAMPLES) for at in range(EXAMPLES))
    return list(dict.fromkeys(order[place] for place in places))
