"""Spread the first results out, by maximal marginal relevance (Carbonell and Goldstein, 1998)."""

import numpy as np

from desktop_cir.arrays import Floats, unit

POOL = 300


def varied(scores: Floats, vectors: Floats, strength: float) -> Floats:
    """New scores for the best pictures, given best first: each loses by its likeness to those
    placed before it. None falls below the worst, so whatever follows the pool stays behind it."""
    departures = unit(vectors - vectors.mean(axis=0))
    likeness = (departures @ departures.T).clip(0, 1)
    # Variety is worth about the lead of the best over the merely good, so poor ones stay out.
    span = float(scores[0] - scores[len(scores) // 5])
    repetition = np.zeros(len(scores), np.float32)
    waiting = np.ones(len(scores), bool)
    result = np.empty_like(scores)
    for _ in scores:
        worth = np.where(waiting, scores + 1.5 * strength * span * (1 - repetition), -np.inf)
        chosen = worth.argmax()
        result[chosen], waiting[chosen] = worth[chosen], False
        repetition = np.maximum(repetition, likeness[chosen])
    return result
