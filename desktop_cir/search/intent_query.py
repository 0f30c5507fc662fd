"""A query that is a sum of evidence."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from desktop_cir.arrays import Floats, unit
from desktop_cir.search.evidence import Evidence, Finding, Having, Leaning, Resembling
from desktop_cir.search.facts import Fact
from desktop_cir.search.marks import Shown
from desktop_cir.search.norms import Norms, Pictures
from desktop_cir.search.reply import Chip
from desktop_cir.search.vocabulary import SUBJECT

# A wish for a value binds hard where it is not met and not at all where it is, so candidates are
# sought with the values' pull turned down and turned up.
VALUE_PULLS = (0.3, 2.0)
# In standard deviations. Most pictures lack any given detail, so the usual one avoids it.
AVOIDED_FROM = -0.5

# A match is weak when some word of the vocabulary fits it better than the search by this cosine,
WEAK_TEXT_MARGIN = 0.02
# when it meets a wanted value less than this,
WEAK_VALUE = 0.1
# or, with only pictures to go by, when it resembles them less than this.
WEAK_RESEMBLANCE = 0.33


@dataclass(frozen=True)
class Reading:
    """The intent, as trained parts take it in. Chip edits and replaced wishes are applied."""

    pictures: Floats  # the references, then the likes
    shown: tuple[Shown, ...]  # the references, or else the likes
    reference: Floats  # their mean, or zeros
    sentence: str
    frame: tuple[str, str]  # the wanted picture in words, before and after the reference's name
    has_detail: bool  # a wish that the vocabulary has no term for
    words: dict[str, float]
    wished: Floats  # the direction of all the evidence that comes from words


@dataclass(frozen=True)
class IntentQuery:
    norms: Norms
    findings: list[Finding]
    description: Floats | None  # if the words say what the picture is of
    facts: list[Fact]
    phrases: dict[str, float]
    read: Callable[[], Reading]  # Only trained parts need it.

    @cached_property
    def reading(self) -> Reading:
        return self.read()

    @property
    def chips(self) -> tuple[Chip, ...]:
        return tuple(chip for chip, _ in self._shown)

    @property
    def probes(self) -> Floats:
        values, rest = np.zeros((2, len(self.norms.mean)), np.float32)
        for evidence, _ in self.findings:
            total = values if isinstance(evidence, Having) else rest
            total += evidence.pull(self.norms)
        pulls = VALUE_PULLS if values.any() else (0.0,)
        return unit(np.array([rest + pull * values for pull in pulls]))

    def scores(self, vectors: Floats) -> Floats:
        return self.scores_of(Pictures(vectors, self.norms))

    def scores_of(self, pictures: Pictures) -> Floats:
        zero = np.zeros(len(pictures.vectors), np.float32)
        return sum((evidence.score(pictures) for evidence, _ in self.findings), zero)

    def meets(self, vectors: Floats) -> Floats:
        pictures = Pictures(vectors, self.norms)

        def least_met(chip: Chip) -> Floats:
            own = (_as_shown(chip, each) for each, its in self.findings if its == chip)
            return np.asarray(np.min([each.met(pictures) for each in own], axis=0))

        shares = np.array(list(map(least_met, self.chips)), np.float32)
        return shares.reshape(len(self._shown), len(vectors)).T.clip(0, 1)

    def is_weak(self, best: Floats) -> bool:
        pictures = Pictures(best, self.norms)
        fits = np.ones(len(best), bool)
        likenesses = [
            evidence.met(pictures)
            for evidence, _ in self.findings
            if isinstance(evidence, Resembling) and evidence.weight > 0
        ]
        if self.description is not None:
            best_word = (best @ self.norms.concepts.prototypes[SUBJECT].T).max(axis=1)
            fits &= best @ self.description >= best_word - WEAK_TEXT_MARGIN
        elif likenesses and all(chip.role == "seen" for chip in self.chips):
            fits &= np.max(likenesses, axis=0) >= WEAK_RESEMBLANCE
        for chip, evidence in self._shown:
            if chip.role == "wanted" and isinstance(evidence, Having):
                fits &= evidence.met(pictures) >= WEAK_VALUE
        return not fits.any()

    @cached_property
    def _shown(self) -> list[tuple[Chip, Evidence]]:
        return list({chip.text: (chip, each) for each, chip in self.findings if chip}.values())


def _as_shown(chip: Chip, evidence: Evidence) -> Evidence:
    """Ranking wants even less of a thing than the reference has, which may have none."""
    if chip.role == "unwanted" and isinstance(evidence, Leaning):
        return replace(evidence, threshold=min(evidence.threshold, AVOIDED_FROM))
    return evidence
