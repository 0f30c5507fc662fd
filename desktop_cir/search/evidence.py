"""The kinds of signal whose sum is a picture's score."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from desktop_cir.arrays import Floats
from desktop_cir.search import weights
from desktop_cir.search.norms import Norms, Pictures
from desktop_cir.search.reply import Chip

# Past this resemblance two pictures tend to show the same thing, which earns a growing bonus.
KINSHIP_FROM = 0.4
KINSHIP_PULL = 1.5  # the slope of the score, bonus included, among the best pictures


class Evidence(Protocol):
    def score(self, pictures: Pictures) -> Floats: ...

    def met(self, pictures: Pictures) -> Floats:
        """From 0 to 1, for showing beside a chip."""

    def pull(self, norms: Norms) -> Floats:
        """The direction that comes nearest to this score, for finding candidates."""


class Finding(NamedTuple):
    evidence: Evidence
    chip: Chip | None = None


@dataclass(frozen=True)
class Leaning:
    """The further along a standardised direction, the better."""

    direction: Floats
    weight: float
    # Pictures short of `threshold` lose more, so that a likeness cannot outvote the wish.
    threshold: float = 0.0
    insistence: float = 0.0

    def score(self, pictures: Pictures) -> Floats:
        along = pictures.along(self.direction)
        shortfall = np.logaddexp(0, 3 * (self.threshold - along)) / 3
        return np.asarray(self.weight * along - self.insistence * shortfall)

    def met(self, pictures: Pictures) -> Floats:
        return np.asarray((1 + np.tanh(pictures.along(self.direction) - self.threshold)) / 2)

    def pull(self, norms: Norms) -> Floats:
        return np.asarray(self.direction * (self.weight + self.insistence / 2))


@dataclass(frozen=True)
class Having:
    """The log-probability of having a facet's wanted values.

    It stops rising once a picture surely has them. So all wishes must hold together, and among
    the pictures that meet them, likeness to the reference decides.
    """

    facet: str
    shares: Floats  # for each of the facet's terms, how well it will do
    weight: float
    floor: float = 0.003  # The encoder is sometimes sure and wrong.

    def score(self, pictures: Pictures) -> Floats:
        chance = pictures.chances(self.facet) @ self.shares
        return np.asarray(self.weight * np.log(chance + self.floor))

    def met(self, pictures: Pictures) -> Floats:
        """The best term for against the best term against. Their sums would favour the many."""
        chances, shares = pictures.chances(self.facet), self.shares / (self.shares.max() + 1e-9)
        best, rival = (chances * shares).max(axis=1), (chances * (1 - shares)).max(axis=1)
        return np.asarray(best / (best + rival))

    def pull(self, norms: Norms) -> Floats:
        return np.asarray(norms.direction_of(self.facet, self.shares) * self.weight)


def avoiding(facet: str, shares: Floats) -> Having:
    return Having(facet, 1 - shares, weights.UNWANTED, floor=0.02)


@dataclass(frozen=True)
class Resembling:
    departure: Floats  # a picture, as `Norms.without` gives it
    weight: float
    kinship_bonus: float = weights.KINSHIP

    def score(self, pictures: Pictures) -> Floats:
        resemblance = pictures.resemblance(self.departure)
        kinship = np.maximum(resemblance - KINSHIP_FROM, 0)
        return np.asarray(self.weight * (resemblance + self.kinship_bonus * kinship**2))

    def met(self, pictures: Pictures) -> Floats:
        return np.clip(pictures.resemblance(self.departure), 0, 1)

    def pull(self, norms: Norms) -> Floats:
        distance = np.sqrt(max(1 - float(norms.mean @ norms.mean), 1e-4))
        return np.asarray(self.departure * (KINSHIP_PULL * self.weight / distance), np.float32)
