"""A learned ranker: for each kind of search, a weight for each signal."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from desktop_cir.arrays import Floats
from desktop_cir.errors import CirError
from desktop_cir.library.versions import RANKER
from desktop_cir.search.signals.parts import KINDS
from desktop_cir.search.signals.pool import DEFAULT, OF_COLOURS, OF_TEXT, SIGNALS, Pool, Table
from desktop_cir.search.signals.shares import LEARNED

DEEPEST = 2000
HEAVIEST = 1e6


@dataclass(frozen=True)
class Ranker:
    depth: int
    weights: Mapping[str, Floats]  # Kinds that are missing keep the default ranking.

    def rescored(self, table: Table, pool: Pool) -> Floats:
        """The table's default scores, with those of the pool dealt out again in the learned order.

        So scores keep their scale, and pictures outside the pool keep their places.
        """
        default = table.signals[DEFAULT]
        learned = pool.features @ self.weights[table.kind]
        order = pool.places[np.lexsort((-default[pool.places], -learned))]
        while True:
            scores = default.copy()
            scores[order] = np.sort(default[order])[::-1]
            # Whatever was learned, a picture that goes against the user's "no" may only fall.
            if not (risen := (table.ruled_out & (scores > default))[order]).any():
                return scores
            order = order[~risen]

    def gains(self, table: Table, pool: Pool, scores: Floats) -> dict[str, Floats]:
        """What `rescored` added to each of the table, split among the signals that spoke for it."""
        weights = self.weights[table.kind]
        leads = np.zeros((len(scores), len(SIGNALS)), np.float32)
        usual = pool.features.sum(axis=0) / max(1, len(pool.places))
        leads[pool.places] = ((pool.features - usual) * weights).clip(0)
        leads[:, SIGNALS.index(DEFAULT)] = 0
        leads /= leads.sum(axis=1, keepdims=True) + 1e-12
        added = (scores - table.signals[DEFAULT]).clip(0)
        named = {
            name: added * leads[:, at]
            for at, name in enumerate(SIGNALS)
            if name in (*OF_TEXT, *OF_COLOURS) and weights[at] > 0
        }
        return {**named, LEARNED: added - sum(named.values())}

    def save(self, folder: Path) -> None:
        about = {"depth": str(self.depth), "signals": json.dumps(SIGNALS)}
        tensors = {kind: np.ascontiguousarray(w, np.float32) for kind, w in self.weights.items()}
        (folder / RANKER).write_bytes(save(tensors, about))


def load_ranker(folder: Path) -> Ranker | None:
    """None if the version in this folder has no ranker."""
    if not (folder / RANKER).exists():
        return None
    try:
        with safe_open(folder / RANKER, "numpy") as file:
            about, kinds = file.metadata() or {}, file.keys()
            stored = {kind: file.get_tensor(kind) for kind in kinds}
        return _checked(int(about["depth"]), json.loads(about["signals"]), stored)
    except (SafetensorError, OSError, KeyError, TypeError, ValueError, RecursionError):
        raise CirError(
            "The trained version's ranker is damaged or comes from a newer release. "
            "Train it again, or switch to another version (0 is the untrained one)."
        ) from None


def _checked(depth: int, names: list[str], stored: Mapping[str, Floats]) -> Ranker:
    # Weights go by name, so a ranker outlasts the adding of a signal.
    columns = [SIGNALS.index(name) for name in names]
    if not 1 <= depth <= DEEPEST or stored.keys() - set(KINDS):
        raise ValueError
    weights = {kind: np.zeros(len(SIGNALS), np.float32) for kind in stored}
    for kind, values in stored.items():
        if values.shape != (len(columns),) or not (np.abs(values) <= HEAVIEST).all():
            raise ValueError
        weights[kind][columns] = values
    return Ranker(depth, weights)
