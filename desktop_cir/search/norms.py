"""What is usual in a library, so that unlike signals can be put on one scale and added."""

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

import numpy as np

from desktop_cir.arrays import Floats, Ids, unit
from desktop_cir.search.concepts import Concepts
from desktop_cir.search.vocabulary import COLOUR, Term, facets

# CLIP and SigLIP are both trained with cosines scaled by about a hundred.
TEMPERATURE = 0.01
# Some words lie near every picture. This share of a word's mean over the library is taken off;
# all of it would also take away that a shoe shop's pictures really are of shoes.
BIAS_REMOVED = {COLOUR: 0.6}
USUAL_BIAS_REMOVED = 0.4
# A small library says little of what is usual, so it is mixed with this many imagined pictures.
IMAGINED_PICTURES = 10
DIRECTIONS_PER_FACET = 8


class Norms:
    def __init__(self, sample: Floats, concepts: Concepts) -> None:
        self.concepts = concepts
        self._trust = len(sample) / (len(sample) + IMAGINED_PICTURES)
        self._true_mean = sample.sum(axis=0) / max(1, len(sample))
        self._centred = sample - self._true_mean
        self._few = sample[:: 1 + len(sample) // 512]
        self._explained: dict[tuple[str, ...], tuple[Floats, Floats]] = {}
        self._classifiers: dict[str, tuple[Floats, Floats]] = {}
        self.mean: Floats = self._true_mean * (len(sample) / (len(sample) + 1))

    @cached_property
    def usual(self) -> "Pictures":
        """A few from across the library."""
        return Pictures(self._few, self)

    def standardised(self, direction: Floats) -> Floats:
        """The direction, scaled so that the library has a spread of one along it."""
        seen = np.square(self._centred @ direction).sum() / max(1, len(self._centred))
        imagined = direction @ direction / (2 * len(direction))
        variance = self._trust * seen + (1 - self._trust) * imagined
        return np.asarray(direction / np.sqrt(variance + 1e-12), np.float32)

    def chances(self, facet: str, vectors: Floats) -> Floats:
        """For each picture, the probability of each of the facet's terms."""
        if facet not in self._classifiers:
            removed = BIAS_REMOVED.get(facet, USUAL_BIAS_REMOVED) * self._trust
            prototypes = self.concepts.prototypes[facet] / TEMPERATURE
            self._classifiers[facet] = prototypes, removed * (prototypes @ self.mean)
        prototypes, bias = self._classifiers[facet]
        logits = vectors @ prototypes.T
        logits -= bias
        logits -= logits.max(axis=-1, keepdims=True)
        weights = np.exp(logits, out=logits)
        weights /= weights.sum(axis=-1, keepdims=True)
        return np.asarray(weights, np.float32)

    def direction_of(self, facet: str, shares: Floats) -> Floats:
        """Which way the pictures lie that have the terms with a large share."""
        prototypes = self.concepts.prototypes[facet]
        usual = self.usual.chances(facet).sum(axis=0) / max(1, len(self._few))
        inside = shares * (usual + 1 / len(shares))
        outside = (1 - shares) * (usual + 1e-6)
        return self.standardised(
            (inside / (inside.sum() + 1e-12) - outside / (outside.sum() + 1e-12)) @ prototypes
        )

    def without(self, vector: Floats, changed: Iterable[str]) -> Floats:
        """A picture's departure from the mean, less what the changed facets explain of it."""
        departure = vector - self.mean
        if not (changed := tuple(changed)):
            return unit(departure)
        if changed not in self._explained:
            self._explained[changed] = self._effects(changed)
        basis, effects = self._explained[changed]
        return unit(departure - (basis @ departure) @ effects)

    def _effects(self, changed: tuple[str, ...]) -> tuple[Floats, Floats]:
        """Words point only roughly along what they describe, so the library shows the rest."""
        basis = np.concatenate([self._basis(facet) for facet in changed])
        scores = self._centred @ basis.T
        ridge = IMAGINED_PICTURES / (2 * len(self.mean))
        effects = np.linalg.solve(
            scores.T @ scores + ridge * np.eye(len(basis)), scores.T @ self._centred + ridge * basis
        )
        return basis, np.asarray(effects, np.float32)

    def _basis(self, facet: str) -> Floats:
        prototypes = self.concepts.prototypes[facet]
        spread = prototypes - prototypes.mean(axis=0)
        _, axes = np.linalg.eigh(spread @ spread.T)
        return unit(axes[:, -DIRECTIONS_PER_FACET:].T @ spread)


class Pictures:
    """Vectors that are being scored, with what several signals would each compute of them."""

    def __init__(self, vectors: Floats, norms: Norms) -> None:
        self.vectors, self._norms = vectors, norms
        self._chances: dict[str, Floats] = {}

    def chances(self, facet: str) -> Floats:
        if facet not in self._chances:
            self._chances[facet] = self._norms.chances(facet, self.vectors)
        return self._chances[facet]

    def along(self, direction: Floats) -> Floats:
        """How far each picture lies from the library's mean in a direction."""
        return np.asarray(self.vectors @ direction - self._norms.mean @ direction)

    def resemblance(self, departure: Floats) -> Floats:
        """The cosine with another picture, both seen from the library's mean."""
        return np.asarray(self.along(departure) / self._distances)

    @cached_property
    def _distances(self) -> Floats:
        mean = self._norms.mean
        return np.asarray(np.sqrt(np.maximum(1 - 2 * (self.vectors @ mean) + mean @ mean, 1e-4)))


def covered_by(terms: Iterable[Term], facet: str, *, relatives: float = 0.0) -> Floats:
    """A share for each of the facet's terms: one if it is meant, `relatives` if it is akin."""
    return _covered_by(tuple(terms), facet, relatives).copy()


@lru_cache(maxsize=1024)
def _covered_by(terms: tuple[Term, ...], facet: str, relatives: float) -> Floats:
    return np.array(
        [
            1 if any(term.covers(each) for term in terms)
            else relatives * any(term.family == each.family for term in terms)
            for each in facets()[facet].terms
        ],
        np.float32,
    )  # fmt: skip


def by_family(facet: str, chances: Floats) -> Floats:
    """Each term's chance, replaced by that of its whole family."""
    families = _family_numbers(facet)
    return np.bincount(families, chances)[families].astype(np.float32)


@cache
def _family_numbers(facet: str) -> Ids:
    families = [term.family for term in facets()[facet].terms]
    return np.array([families.index(family) for family in families], np.int64)
