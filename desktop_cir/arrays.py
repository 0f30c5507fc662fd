"""The array types that the layers pass to each other."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ids = NDArray[np.int64]
Mask = NDArray[np.bool_]
Pixels = NDArray[np.uint8]  # height x width x RGB


def unit(vectors: Floats) -> Floats:
    """Scale a vector, or each row of a matrix, to length one. Zero stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)
