"""Ordered weighted pairwise classification (Usunier, Buffoni and Gallinari, ICML 2009).

Each relevant picture's hinge losses against the irrelevant ones are sorted, largest first, and
weighted by their place. Equal weights make it RankSVM (Joachims, KDD 2002).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from desktop_cir.arrays import Floats
from desktop_cir.search.signals.pool import DEFAULT, SIGNALS

PASSES = 3
FEWEST_STEPS, MOST_STEPS = 300, 3000
FIRST_STEP = 0.3
TOP_RIVALS = 50
# Where training starts: the default score, stretched so that the margin is a tenth of its range.
START = 10 * (np.array(SIGNALS) == DEFAULT).astype(np.float32)

Weighting = Callable[[int], Floats]  # for so many places: never rising, and summing to one


@lru_cache(maxsize=64)
def equal(count: int) -> Floats:
    return np.full(count, 1 / count, np.float32)


def harmonic(count: int) -> Floats:
    weights = 1 / np.arange(1, count + 1, dtype=np.float32)
    return np.asarray(weights / weights.sum())


@dataclass(frozen=True)
class Contrast:
    """Features of pictures that should come before those of some others."""

    better: Floats
    worse: Floats


def loss_and_slope(
    weights: Floats, contrast: Contrast, weighting: Weighting
) -> tuple[float, Floats]:
    """The mean loss over the better pictures, and a subgradient, without forming the pairs."""
    bars, rivals = contrast.better @ weights - 1, contrast.worse @ weights
    # The losses of every better picture fall in the same order, that of the rivals' scores.
    near = np.flatnonzero(rivals > bars.min())
    near = near[np.argsort(-rivals[near])]
    places, scores = weighting(len(rivals))[: len(near)], rivals[near]
    beaten_by = np.searchsorted(-scores, -bars)
    on_better = np.concatenate([[0], places.cumsum()])[beaten_by].astype(np.float32)
    beats = len(bars) - np.bincount(beaten_by, minlength=len(near) + 1).cumsum()[:-1]
    on_worse = (places * beats).astype(np.float32)
    slope = on_worse @ contrast.worse[near] - on_better @ contrast.better
    return float(on_worse @ scores - on_better @ bars) / len(bars), slope / len(bars)


def fit(contrasts: Sequence[Contrast], weighting: Weighting, c: float) -> Floats:
    """Minimise |w|²/2 + C x the sum of the losses, by averaged stochastic subgradient descent.

    The default score's weight is free of the penalty, so a small C or few searches leave the
    default ranking, where the usual penalty would leave a sum of whatever correlates.
    """
    penalty = (START == 0) / (c * len(contrasts))
    # The signals are nearly collinear, so steps are taken where their differences are white.
    spread = _spread(contrasts)
    steps = int(np.clip(PASSES * len(contrasts), FEWEST_STEPS, MOST_STEPS))
    scaling = np.linalg.inv(spread + np.diag(penalty + 1e-4))
    order = np.resize(np.random.default_rng(0).permutation(len(contrasts)), steps)
    weights, total = START.copy(), np.zeros(len(START))
    for step, chosen in enumerate(order.tolist(), 1):
        _, slope = loss_and_slope(weights, contrasts[chosen], weighting)
        rate = FIRST_STEP / np.sqrt(1 + step / 30)
        weights -= rate * scaling @ (slope + penalty * weights)
        total += weights * (2 * step > steps)
    return (total / (steps - steps // 2)).astype(np.float32)


def _spread(contrasts: Sequence[Contrast]) -> Floats:
    """The second moments of the differences that training meets most: those to the top rivals."""
    some = contrasts[:: 1 + len(contrasts) // 100]
    differences = []
    for contrast in some:
        top = contrast.worse[np.argsort(-(contrast.worse @ START))[:TOP_RIVALS]]
        differences.append(np.resize(contrast.better, top.shape) - top)
    stacked = np.concatenate(differences)
    return np.asarray(stacked.T @ stacked / len(stacked))
