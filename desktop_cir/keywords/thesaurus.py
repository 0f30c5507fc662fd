"""The visual thesaurus: words whose pictures depart from the rest in the same way."""

import numpy as np

from desktop_cir.arrays import Floats, Ids, Mask, unit

KEPT = 12
LEAST_LIKENESS = 0.2
NONE = -1


def look_alikes(queries: Floats, offered: Mask) -> Ids:
    """For each keyword, the nearest of those offered, padded with NONE.

    The weighted queries are compared and not the weights, which black and white have in common.
    """
    queries = unit(queries)
    found = np.full((len(queries), KEPT), NONE)
    candidates = np.flatnonzero(offered)
    for number, likenesses in enumerate(queries @ queries[candidates].T):
        near = np.flatnonzero((likenesses >= LEAST_LIKENESS) & (candidates != number))
        best = candidates[near[np.argsort(-likenesses[near], kind="stable")[:KEPT]]]
        found[number, : len(best)] = best
    return found
