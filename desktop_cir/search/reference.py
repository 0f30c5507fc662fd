"""What the reference shows, how much of that is still wanted, and the evidence that follows."""

from collections.abc import Iterator

import numpy as np

from desktop_cir.arrays import Floats, unit
from desktop_cir.search import weights
from desktop_cir.search.evidence import Finding, Having, Resembling, avoiding
from desktop_cir.search.intent import COMPARISON_CHIPS, Intent
from desktop_cir.search.norms import Norms, Pictures, by_family, covered_by
from desktop_cir.search.reply import Chip
from desktop_cir.search.vocabulary import COLOUR, DETAIL, EXCLUSIVE, STYLE, SUBJECT, Term, facets

# How sure a reading must be to show as a chip and to enter the description.
SURE_ENOUGH = {SUBJECT: 0.3, COLOUR: 0.5, STYLE: 0.8}
# A term with this share of its family's chance is named instead of the family.
STANDS_OUT = 0.7
# An unwanted value that the reference has with this chance is no longer kept from it.
CONTRADICTED = 0.3
ORDINARY_STYLES = ("photo", "3d render")  # Product shots are read as either.


class Reference:
    """The reference and any further examples, taken together."""

    def __init__(self, pictures: Pictures, intent: Intent, norms: Norms) -> None:
        self.pictures, self._intent, self._norms = pictures, intent, norms
        self._closeness = weights.CLOSENESS_RANGE ** (2 * intent.marks.closeness - 1)
        self._changed = [facet for facet in EXCLUSIVE if not self._keeps(facet)]

    def kept(self, facet: str) -> Term | None:
        """What the reference clearly has of a facet, if that is still wanted."""
        chances = self._chances(facet)
        families = by_family(facet, chances)
        if facet in self._changed or families.max() < SURE_ENOUGH.get(facet, np.inf):
            return None
        best = np.argmax(chances * (families == families.max()))
        stands_out = chances[best] > STANDS_OUT * families.max()
        return facets()[facet].terms[best if stands_out else families.argmax()]

    def findings(self, earlier: Pictures) -> Iterator[Finding]:
        departure, weight = self._departure(self.pictures), self._likeness_weight()
        is_reshaped = any(wish.facet == DETAIL for wish in self._intent.wishes)
        kinship = weights.KINSHIP_WITH_NEW_DETAILS if is_reshaped else weights.KINSHIP
        yield Finding(Resembling(departure, weight, kinship))
        if len(earlier.vectors):
            # The reference before this one still counts, as far as the two are of one kind.
            yield Finding(Resembling(self._departure(earlier), weight * self._share_of(earlier)))
        for facet in EXCLUSIVE:
            yield from self._compared(facet)
            yield from self._kept_unasked(facet)

    def _departure(self, pictures: Pictures) -> Floats:
        """Where the pictures lie, leaving out the looks that the feedback changes."""
        changed = [facet for facet in self._changed if facet != SUBJECT]
        return unit(np.sum([self._norms.without(each, changed) for each in pictures.vectors], 0))

    def _share_of(self, earlier: Pictures) -> float:
        resemblance = float(earlier.resemblance(self._departure(self.pictures))[0])
        same_subject = float(earlier.chances(SUBJECT)[0] @ self._shares(SUBJECT))
        return min(1, max(2 * resemblance, 5 * same_subject, 0))

    def _likeness_weight(self) -> float:
        weight = weights.LIKENESS * self._closeness
        asked = [term for wish in self._intent.wanted(SUBJECT) for term in wish.terms]
        is_akin = self._chances(SUBJECT) @ covered_by(asked, SUBJECT, relatives=1) >= 0.5
        if SUBJECT in self._changed and not is_akin:
            weight *= weights.LIKENESS_SHARE_FOR_NEW_SUBJECT
        elif STYLE in self._changed:
            weight *= weights.LIKENESS_SHARE_FOR_NEW_STYLE
        return float(weight)

    def _compared(self, facet: str) -> Iterator[Finding]:
        if (kind := self._intent.comparisons.get(facet, "")) in COMPARISON_CHIPS:
            shares = self._shares(facet)
            same = Having(facet, shares, weights.KEPT_ON_REQUEST, floor=0.01)
            evidence = same if kind == "same" else avoiding(facet, shares / shares.max())
            yield Finding(evidence, Chip(COMPARISON_CHIPS[kind].format(facet), "wanted"))

    def _kept_unasked(self, facet: str) -> Iterator[Finding]:
        weight = (weights.KEPT_ACROSS_STYLES if STYLE in self._changed else weights.KEPT).get(facet)
        if not weight or facet in self._changed:
            return
        seen = self.kept(facet)
        weight *= 1 if facet == SUBJECT else self._closeness**2  # Exploring keeps the subject.
        if facet != STYLE or (seen and seen.family not in ORDINARY_STYLES):
            evidence = Having(facet, self._shares(facet), weight, floor=0.01)
            yield Finding(evidence, Chip(seen.name, "seen") if seen else None)

    def _keeps(self, facet: str) -> bool:
        return self._intent.comparisons.get(facet, "same") == "same" and not any(
            wish.wanted or self._chances(facet) @ covered_by(wish.terms, facet) > CONTRADICTED
            for wish in self._intent.wishes
            if wish.facet == facet
        )

    def _shares(self, facet: str) -> Floats:
        return by_family(facet, self._chances(facet))

    def _chances(self, facet: str) -> Floats:
        return np.asarray(self.pictures.chances(facet).mean(axis=0))
