"""A snapshot's vectors at one byte a number, which are five times as quick to scan.

Its scores only choose candidates, and those are then scored on the true vectors.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from desktop_cir.arrays import Floats
from desktop_cir.encoders.device import CORES

CODES, STEPS = "sketch.i8", "sketch-steps.npy"
LARGEST = 127
BLOCK_ROWS = 8192


@dataclass(frozen=True)
class Sketch:
    codes: NDArray[np.int8]
    steps: Floats  # what one unit is worth, in each dimension

    @classmethod
    def load(cls, folder: Path) -> "Sketch":
        steps = np.load(folder / STEPS)
        codes = np.asarray(np.memmap(folder / CODES, np.int8, "r"))
        return cls(codes.reshape(-1, len(steps)), steps)

    def scores(self, queries: Floats) -> Floats:
        """A row for each query, in nearly the order of its true scores."""
        import numkong

        weights = queries * self.steps
        largest = np.abs(weights).max(axis=1, keepdims=True).clip(min=1e-30)
        rounded = np.rint(LARGEST * weights / largest).astype(np.int8)

        def score(codes: NDArray[np.int8]) -> Floats:
            return np.asarray(numkong.cdist(codes, rounded, metric="dot", out_dtype="float32")).T

        parts = np.array_split(self.codes, min(CORES, 1 + len(self.codes) // BLOCK_ROWS))
        return np.concatenate(list(_threads().map(score, parts)), axis=1)


def write_sketch(folder: Path, blocks: Callable[[], Iterable[Floats]]) -> None:
    """Each dimension's whole range is covered, so that a rare picture is not clipped."""
    ends = np.concatenate([(block.min(axis=0), block.max(axis=0)) for block in blocks()])
    low, high = ends.min(axis=0), ends.max(axis=0)
    middle, steps = (low + high) / 2, ((high - low) / (2 * LARGEST)).clip(min=1e-12)
    np.save(folder / STEPS, steps)
    with (folder / CODES).open("wb") as stream:
        for block in blocks():
            stream.write(np.rint((block - middle) / steps).astype(np.int8).data)


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(CORES, thread_name_prefix="scan")
