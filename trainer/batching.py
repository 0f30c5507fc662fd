"""Batches in which each label's rivals are the other labels' pictures."""

from collections.abc import Iterator

import numpy as np

from desktop_cir.arrays import Floats, Ids

LOOKALIKES = 16


class Batches:
    """Each is made of small bunches of similar pictures. With few rivals, they must be hard."""

    def __init__(self, vectors: Floats, size: int, seed: int) -> None:
        self._vectors, self._seed = vectors, seed
        self.per_epoch = max(1, len(vectors) // size)
        self._epochs: dict[int, list[Ids]] = {}

    def __getitem__(self, step: int) -> list[int]:
        epoch, at = divmod(step, self.per_epoch)
        if epoch not in self._epochs:
            random = np.random.default_rng([self._seed, epoch])
            bunches = list(self._bunches(np.arange(len(self._vectors)), random))
            rows = np.concatenate([bunches[at] for at in random.permutation(len(bunches))])
            self._epochs = {epoch: np.array_split(rows, self.per_epoch)}
        return list(self._epochs[epoch][at].tolist())

    def _bunches(self, rows: Ids, random: np.random.Generator) -> Iterator[Ids]:
        if len(rows) <= LOOKALIKES:
            yield rows
            return
        one, other = self._vectors[random.choice(rows, 2, replace=False)]
        for half in np.array_split(rows[np.argsort(self._vectors[rows] @ (one - other))], 2):
            yield from self._bunches(half, random)
