"""Depth-k pooling: the best k of each of several rankers, with their similarities normalised."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from desktop_cir.arrays import Floats, Ids, Mask
from desktop_cir.search.signals import text
from desktop_cir.search.signals.parts import PARTS

DEFAULT, MENTIONS = "default", "mentions"
OF_TEXT = (*text.MODELS, "unwanted words", "words of examples")
OF_COLOURS = ("hsv", "hsv of all examples", "hsv of dislikes", "hsv of best")
OF_VECTORS = ("nearest example", "nearest dislike", "near best")
SIGNALS = (DEFAULT, *PARTS, MENTIONS, *OF_TEXT, *OF_COLOURS, *OF_VECTORS)

# The paper pools by text, and leaves open what visual rankers would add.
TEXT_RANKERS = tuple(text.MODELS)
VISUAL_RANKERS = (DEFAULT, "description", "nearest example", "hsv")
RANKERS = (*TEXT_RANKERS, *VISUAL_RANKERS)


@dataclass(frozen=True)
class Pool:
    places: Ids  # in the table
    features: Floats  # a column for each of SIGNALS, from 0 to 1 within the pool


@dataclass(frozen=True)
class Table:
    """One search's candidates, and the similarities that apply to that search."""

    kind: str
    rows: Ids
    picture_ids: Ids
    signals: Mapping[str, Floats]
    ruled_out: Mask  # They seem to show something unwanted.

    def pool(self, depth: int, rankers: Iterable[str] = RANKERS) -> Pool:
        chosen = np.zeros(len(self.rows), bool)
        for name in self.signals.keys() & set(rankers):
            scores = self.signals[name]
            chosen[matching(scores, depth) if name in TEXT_RANKERS else best(scores, depth)] = True
        places = np.flatnonzero(chosen)
        features = np.zeros((len(places), len(SIGNALS)), np.float32)
        for name, scores in self.signals.items():
            features[:, SIGNALS.index(name)] = normalised(scores[places])
        return Pool(places, features)


def best(scores: Floats, count: int) -> Ids:
    """The places of the highest scores, in no order."""
    if len(scores) <= count:
        return np.arange(len(scores))
    return np.argpartition(-scores, count)[:count]


def matching(scores: Floats, count: int) -> Ids:
    """The same for a text ranker, which retrieves nothing that lacks all of the words."""
    found = np.flatnonzero(scores > 0)
    return found[best(scores[found], count)]


def normalised(scores: Floats) -> Floats:
    if not len(scores):
        return scores
    above = scores - scores.min()
    return np.asarray(above / max(float(above.max()), 1e-6), np.float32)
