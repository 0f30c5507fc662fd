"""What likes and dislikes say: be like these, and share whatever they have in common."""

from collections.abc import Iterator

import numpy as np

from desktop_cir.arrays import Floats
from desktop_cir.search import weights
from desktop_cir.search.evidence import Evidence, Having, Resembling
from desktop_cir.search.norms import Norms, Pictures, by_family
from desktop_cir.search.vocabulary import SUBJECT

# One like cannot show what it was liked for, so each of its facets gets this much belief.
AGREEMENT_OF_ONE = 0.3


def evidence_from_marks(
    liked: Pictures, disliked: Pictures, open_facets: list[str], norms: Norms
) -> Iterator[Evidence]:
    """`open_facets` are those that no words have settled."""
    for marked, weight in ((liked, weights.LIKED), (disliked, -weights.DISLIKED)):
        for vector in marked.vectors:
            yield Resembling(norms.without(vector, []), weight / len(marked.vectors))
    for facet in open_facets:
        good, bad = _families(liked, facet), _families(disliked, facet)
        if len(good):
            shares = good.mean(axis=0)
            # What the dislikes have too is not what the likes were liked for.
            telling = 1 - float((disliked.chances(facet) @ shares).mean()) if len(bad) else 1
            belief = _agreement(liked.chances(facet), good) * telling
            yield Having(facet, shares, weights.SHARED_BY_LIKES * belief, floor=0.01)
        elif len(bad) and facet != SUBJECT:
            belief = _agreement(disliked.chances(facet), bad)
            yield Having(facet, 1 - bad.mean(axis=0), weights.SHARED_BY_DISLIKES * belief, 0.1)


def _families(pictures: Pictures, facet: str) -> Floats:
    return np.array([by_family(facet, row) for row in pictures.chances(facet)], np.float32)


def _agreement(chances: Floats, families: Floats) -> float:
    """The chance that two of the pictures have values of one family."""
    if len(chances) == 1:
        return AGREEMENT_OF_ONE
    pairs = chances @ families.T
    return float((pairs.sum() - pairs.trace()) / (len(pairs) * (len(pairs) - 1)))
