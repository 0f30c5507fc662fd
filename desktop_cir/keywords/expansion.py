"""From the pictures that have a keyword to one weighted visual query for it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from desktop_cir.arrays import Floats, Ids, Mask, unit
from desktop_cir.keywords.corpus import LARGEST_SHARE, Corpus, Keyword
from desktop_cir.keywords.statistics import Ranks

BETA = 0.6  # The share of the weights that comes from a picture's other words.
# Of -log10 p. A query already leans towards the features that differ, so strong weights would
# count them twice. Any power keeps the weights' proportions however many pictures there are.
POWER = 0.25
MOST_EXPANDED = 1000
LEAST_VARIANCE = 0.2  # that is left within the two sides, of the whole
LEAST_SPREAD = 1e-4  # Less is rounding, among pictures that are all alike.


@dataclass(frozen=True)
class Look:
    """`slope * features @ query + bias` is the log-odds that a picture has the keyword."""

    query: Floats
    slope: float
    bias: float
    # How far pictures with it lie from those without, in standard deviations, when they are held
    # out. Nought for a word that cannot be seen.
    clarity: float


class Background:
    """The pictures among which a keyword stands out, or does not."""

    def __init__(self, features: Floats, members: Mask) -> None:
        self._members, self._features = members, features[members]
        self._places = np.cumsum(members) - 1
        self.count = len(self._features)

    @cached_property
    def mean(self) -> Floats:
        return np.asarray(self._features.mean(axis=0))

    @cached_property
    def variances(self) -> Floats:
        return np.asarray(self._features.var(axis=0))

    def share(self, rows: Ids) -> float:
        return float(self._members[rows].sum() / max(1, self.count))

    def weights(self, rows: Ids) -> Floats:
        """With a mean of one."""
        weights = self._ranks.surprises(self._places[rows[self._members[rows]]]) ** POWER + 1e-6
        return np.asarray(weights / weights.mean(), np.float32)

    @cached_property
    def _ranks(self) -> Ranks:
        return Ranks(self._features)


class Expansion:
    def __init__(self, corpus: Corpus, features: Floats) -> None:
        self._corpus, self._features = corpus, features
        self._products = Background(features, corpus.of_products)
        self._all = Background(features, np.ones(len(features), bool))

    def weights(self, keyword: Keyword) -> Floats:
        return self._background(keyword).weights(keyword.rows)

    def looks(self, weights: Floats, pause: Callable[[], None] = lambda: None) -> Iterator[Look]:
        """For each of the corpus's keywords, given a row of weights for each.

        The paper makes a query q * (alpha w_Q + beta w_E) of each picture that has the keyword.
        Their mean finds more than the nearest of them does, and costs a search one dot product.
        """
        totals, counts = np.zeros_like(self._features), np.zeros(len(self._features), np.float32)
        for keyword, own in zip(self._corpus.keywords, weights, strict=True):
            totals[keyword.rows] += own
            counts[keyword.rows] += 1
            pause()
        for keyword, own in zip(self._corpus.keywords, weights, strict=True):
            background = self._background(keyword)
            rows = keyword.rows[:: 1 + len(keyword.rows) // MOST_EXPANDED]
            pictures = self._features[rows] - background.mean
            others = (totals[rows] - own) / np.maximum(counts[rows, None] - 1, 1)
            query = (unit(pictures) * ((1 - BETA) * own + BETA * others)).mean(axis=0)
            lead = _held_out_lead(pictures, self._corpus.sources[rows], background.variances)
            yield _calibrated(query, lead, background.share(keyword.rows), background)

    def _background(self, keyword: Keyword) -> Background:
        # Against other pictures, all of a catalogue's words would look like its studio.
        is_among_products = 0 < self._products.share(keyword.rows) <= LARGEST_SHARE
        return self._products if keyword.of_products and is_among_products else self._all


def _held_out_lead(pictures: Floats, sources: Ids, variances: Floats) -> float:
    """How many standard deviations a picture lies along the mean of those from other sources.

    The views of one product resemble each other whatever its text says, so they prove nothing.
    Nor are weights used, because they were fitted to these very pictures.
    """
    order = np.argsort(sources, kind="stable")
    _, starts, sizes = np.unique(sources[order], return_index=True, return_counts=True)
    total = pictures.sum(axis=0)
    within = np.square(np.add.reduceat(pictures[order], starts)).sum()
    pairs = len(pictures) ** 2 - np.square(sizes).sum()
    spread = np.sqrt(np.square(total / len(pictures)) @ variances)
    if not pairs or spread < LEAST_SPREAD:
        return 0.0
    return max(0.0, float((total @ total - within) / (pairs * spread)))


def _calibrated(query: Floats, lead: float, share: float, background: Background) -> Look:
    """Take both sides to be normal along the query, with one variance."""
    standard = query / np.sqrt(np.square(query) @ background.variances + 1e-12)
    gap = lead / (1 - share)
    variance = max(1 - share * (1 - share) * gap**2, LEAST_VARIANCE)
    slope, midpoint = gap / variance, float(background.mean @ standard) + lead - gap / 2
    bias = float(np.log(share / (1 - share))) - slope * midpoint
    return Look(np.asarray(standard, np.float32), slope, bias, gap / variance**0.5)
