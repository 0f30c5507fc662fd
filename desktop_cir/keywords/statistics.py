"""Two-sample Kolmogorov-Smirnov tests of many features at once, for one subset after another."""

import numpy as np
from numpy.typing import NDArray

from desktop_cir.arrays import Floats, Ids

Doubles = NDArray[np.float64]

SERIES_TERMS = 20
CERTAIN_BELOW = 0.2  # Below this the series converges slowly, and p is one to twelve places.


class Ranks:
    """Items' ranks in each feature. Sorting once makes a test cost only as much as its subset."""

    def __init__(self, features: Floats) -> None:
        self._count = len(features)
        # How many items lie below each, and how many at or below: the two differ by its ties.
        self._below, self._up_to = np.empty((2, *features.shape), np.float32)
        for feature, values in enumerate(np.ascontiguousarray(features.T)):
            _, places, ties = np.unique(values, return_inverse=True, return_counts=True)
            up_to = np.cumsum(ties)
            self._below[:, feature], self._up_to[:, feature] = (up_to - ties)[places], up_to[places]

    def gaps(self, rows: Ids) -> Doubles:
        """For each feature, D: the largest gap between the distribution functions of these rows
        and of all the others."""
        steps = np.linspace(0, self._count, len(rows) + 1, dtype=np.float32)
        # The subset is furthest ahead of the whole at one of its values, and furthest behind just
        # before one. Its gap to the others is in proportion to its gap to the whole.
        ahead = (steps[1:] - _sorted(self._up_to, rows)).max(axis=1)
        behind = (_sorted(self._below, rows) - steps[:-1]).max(axis=1)
        return np.asarray(np.maximum(ahead, behind), np.float64) / (self._count - len(rows))

    def surprises(self, rows: Ids) -> Doubles:
        """For each feature, -log10 of the test's asymptotic p-value."""
        size = len(rows) * (self._count - len(rows)) / self._count
        return surprise(np.sqrt(size) * self.gaps(rows))


def surprise(scaled_gaps: Doubles) -> Doubles:
    """-log10 of Kolmogorov's survival function, which itself underflows for a common word."""
    squares = 2 * np.maximum(scaled_gaps, CERTAIN_BELOW) ** 2
    k = np.arange(1, SERIES_TERMS + 1)[:, None]
    series = ((-1.0) ** (k - 1) * np.exp(-np.minimum((k**2 - 1) * squares, 50))).sum(axis=0)
    return np.asarray(np.maximum(squares - np.log(2 * series), 0) / np.log(10))


def _sorted(ranks: Floats, rows: Ids) -> Floats:
    columns = np.ascontiguousarray(ranks[rows].T)
    columns.sort(axis=1)
    return columns
