"""The features that are tested: the whitened principal components of the pictures' vectors.

Each test sees one feature, so features that repeat each other would be counted again and again.
An encoder's coordinates do, and none of them means anything alone.
"""

from dataclasses import dataclass

import numpy as np

from desktop_cir.arrays import Floats

MOST = 384
PICTURES_FOR_EACH = 4  # With more components, all pictures would be equally far apart.
RIDGE = 0.1  # of the mean variance, so that the faintest components are not blown up
# Few pictures show only their strongest components truly, so the ridge grows by this many
# pictures' share of the whole variance.
DOUBT = 4


@dataclass(frozen=True)
class Components:
    mean: Floats
    axes: Floats  # a column for each

    @classmethod
    def of(cls, vectors: Floats) -> "Components":
        mean = vectors.mean(axis=0)
        centred = vectors - mean
        variances, axes = np.linalg.eigh(centred.T @ centred / len(vectors))
        kept = slice(-min(MOST, max(1, len(vectors) // PICTURES_FOR_EACH)), None)
        ridge = RIDGE * variances.mean() + DOUBT * variances.sum() / len(vectors)
        scales = np.sqrt(variances[kept].clip(0) + ridge + 1e-8)
        return cls(mean, np.asarray(axes[:, kept] / scales, np.float32))

    def __call__(self, vectors: Floats) -> Floats:
        return np.asarray((vectors - self.mean) @ self.axes)
