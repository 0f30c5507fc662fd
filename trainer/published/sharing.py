"""How much a published method's score should count beside the untrained one.

That differs widely with the method and the labels, so some of those are set aside to choose by.
"""

from collections.abc import Callable, Sequence

import numpy as np
from torch import Tensor

from desktop_cir.search.request import Source
from trainer.cases import pictures_in
from trainer.material import Material
from trainer.ranks import best_first, ranks_in

SHARES = (0.5, 1, 2, 4, 8, 16)
ASIDE_SHARE, MOST_ASIDE, RIVALS = 0.15, 250, 1000


def set_aside(material: Material) -> tuple[list[int], list[int]]:
    """The rows to train on and the rows to choose by, which have no target in common."""
    groups = [material.bench.groups[case.target] for case in material.bench.training]
    distinct = np.random.default_rng(0).permutation(np.unique(groups))
    count = len(distinct) * min(ASIDE_SHARE, MOST_ASIDE / len(groups))
    is_aside = np.isin(groups, distinct[: max(1, round(count))])
    return np.flatnonzero(~is_aside).tolist(), np.flatnonzero(is_aside).tolist()


def best_share(
    material: Material,
    rows: Sequence[int],
    scores: Callable[[Sequence[int], Sequence[Source]], Tensor],
) -> float:
    cases, searcher = [material.cases[row] for row in rows], material.bench.searcher
    rivals = [each.source for each in pictures_in(material.bench.training) if not each.crop]
    among = list(dict.fromkeys([*(case.target for case in cases), *rivals[:RIVALS]]))
    untrained = searcher.scores(cases, searcher.queries(cases), among)
    learned = scores(rows, among).cpu().numpy()
    targets = [among.index(case.target) for case in cases]

    def badness(share: float) -> float:
        return float(np.log(ranks_in(best_first(untrained + share * learned), targets)).mean())

    return min(SHARES, key=badness)
