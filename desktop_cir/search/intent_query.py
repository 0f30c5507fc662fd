"""A query that is a sum of evidence."""

from dataclasses import dataclass

import numpy as np

from desktop_cir.arrays import Floats, unit
from desktop_cir.search.evidence import Evidence, Having, Resembling
from desktop_cir.search.norms import Norms, Pictures
from desktop_cir.search.reply import Chip
from desktop_cir.search.vocabulary import SUBJECT

# A match is weak when some word of the vocabulary fits it better than the search by this cosine,
WEAK_TEXT_MARGIN = 0.02
# when it has less than this chance of a wanted value,
WEAK_CHANCE = 0.05
# or, with only a picture to go by, when it resembles that less than this.
WEAK_RESEMBLANCE = 0.3


@dataclass(frozen=True)
class IntentQuery:
    norms: Norms
    evidence: list[Evidence]
    shown: list[tuple[Chip, Evidence]]
    description: Floats | None

    @property
    def chips(self) -> tuple[Chip, ...]:
        return tuple(chip for chip, _ in self.shown)

    @property
    def probes(self) -> Floats:
        """A wish for a value either binds hard or, once met, not at all. Look both ways."""
        zero = np.zeros_like(self.norms.mean)
        values = sum((e.pull(self.norms) for e in self.evidence if isinstance(e, Having)), zero)
        rest = sum((e.pull(self.norms) for e in self.evidence if not isinstance(e, Having)), zero)
        return unit(np.array([rest + 0.3 * values, rest + 2 * values] if values.any() else [rest]))

    def scores(self, vectors: Floats) -> Floats:
        pictures = Pictures(vectors, self.norms)
        zero = np.zeros(len(vectors), np.float32)
        return sum((evidence.score(pictures) for evidence in self.evidence), zero)

    def meets(self, vectors: Floats) -> Floats:
        pictures = Pictures(vectors, self.norms)
        shares = np.array([evidence.met(pictures) for _, evidence in self.shown], np.float32)
        return shares.reshape(len(self.shown), len(vectors)).T.clip(0, 1)

    def is_weak(self, best: Floats) -> bool:
        pictures = Pictures(best, self.norms)
        if self.description is None:
            likeness = [
                e.met(pictures) for e in self.evidence if isinstance(e, Resembling) and e.weight > 0
            ]
            return bool(likeness) and bool(np.max(likeness) < WEAK_RESEMBLANCE)
        best_word = (best @ self.norms.concepts.prototypes[SUBJECT].T).max(axis=1)
        fits = best @ self.description >= best_word - WEAK_TEXT_MARGIN
        for chip, evidence in self.shown:
            if chip.role == "wanted" and isinstance(evidence, Having):
                fits &= evidence.met(pictures) >= WEAK_CHANCE
        return not fits.any()
