"""What likes and dislikes say: be like these, and share whatever they have in common."""

from collections.abc import Iterator

import numpy as np

from desktop_cir.arrays import Floats
from desktop_cir.search import weights
from desktop_cir.search.evidence import Evidence, Having, Resembling
from desktop_cir.search.intent import Intent
from desktop_cir.search.norms import Norms, Pictures, by_family

# One mark cannot show what it was given for, so each of its facets gets this much belief.
AGREEMENT_OF_ONE = 0.2


def evidence_from_marks(
    liked: Pictures, disliked: Pictures, intent: Intent, norms: Norms
) -> Iterator[Evidence]:
    for marked, weight in ((liked, weights.LIKED), (disliked, -weights.DISLIKED)):
        for vector in marked.vectors:
            yield Resembling(norms.without(vector, []), weight / len(marked.vectors))

    # Likes say more than dislikes, and words say more than either.
    is_about_likes = len(liked.vectors) > 0
    marked = liked if is_about_likes else disliked
    shared = weights.SHARED_BY_LIKES if is_about_likes else weights.SHARED_BY_DISLIKES
    for facet, weight in shared.items():
        is_settled = intent.wanted(facet) or intent.comparisons.get(facet) in ("any", "other")
        if is_settled or not len(marked.vectors):
            continue
        chances = marked.chances(facet)
        families = np.array([by_family(facet, row) for row in chances], np.float32)
        shares, belief = families.mean(axis=0), _agreement(chances, families)
        if not is_about_likes:
            yield Having(facet, 1 - shares, weight * belief, floor=0.1)
            continue
        if len(disliked.vectors):  # What the dislikes have too is not what was liked.
            belief *= 1 - float((disliked.chances(facet) @ shares).mean())
        for each in families:  # One for each like, so that a result must share with all of them.
            yield Having(facet, each, weight * belief / len(families), floor=0.01)


def _agreement(chances: Floats, families: Floats) -> float:
    """The mean cosine between two pictures' chances for each family."""
    if len(chances) == 1:
        return AGREEMENT_OF_ONE
    pairs = chances @ families.T
    pairs /= np.sqrt(np.outer(pairs.diagonal(), pairs.diagonal()))
    return float((pairs.sum() - pairs.trace()) / (len(pairs) * (len(pairs) - 1)))
