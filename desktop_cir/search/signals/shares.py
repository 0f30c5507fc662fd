"""Why a result matched: each signal's share of its lead over the library's usual picture."""

from collections.abc import Mapping

import numpy as np

from desktop_cir.arrays import Floats
from desktop_cir.search.norms import Norms, Pictures
from desktop_cir.search.reply import Share
from desktop_cir.search.signals.parts import (
    COMPOSER,
    KEYWORDS,
    OF_MARKS,
    OF_REFERENCE,
    OF_WORDS,
    Parts,
)
from desktop_cir.search.signals.pool import MENTIONS, OF_COLOURS, OF_TEXT

LEARNED = "learned"  # what a ranker adds through signals that have no plain name of their own
NAMES = {
    **dict.fromkeys(OF_REFERENCE, "Looks like the reference"),
    **dict.fromkeys(OF_WORDS, "Fits the words"),
    **dict.fromkeys(OF_MARKS, "Follows your marks"),
    **dict.fromkeys((MENTIONS, *OF_TEXT), "Text match"),
    KEYWORDS: "Looks like the text matches",
    **dict.fromkeys(OF_COLOURS, "Similar colours"),
    **dict.fromkeys((COMPOSER, LEARNED), "Learned"),
}
SMALLEST = 0.01


def shares_of(
    parts: Parts, vectors: Floats, norms: Norms, bonuses: Mapping[str, Floats]
) -> list[tuple[Share, ...]]:
    """For each picture, largest first. Whatever counts against a picture has no share."""
    if not len(vectors):
        return []
    pictures = Pictures(vectors, norms)
    ordinary = {name: scores.mean() for name, scores in parts.scores(norms.usual).items()}
    leads = {name: scores - ordinary[name] for name, scores in parts.scores(pictures).items()}
    totals: dict[str, Floats] = {}
    for signal, lead in (*leads.items(), *bonuses.items()):
        totals[NAMES[signal]] = totals.get(NAMES[signal], 0) + lead
    table = np.array(list(totals.values())).T.clip(0)
    table[table < SMALLEST * table.sum(axis=1, keepdims=True)] = 0
    table /= table.sum(axis=1, keepdims=True) + 1e-12
    return [
        tuple(Share(name, share) for share, name in sorted(pairs, reverse=True) if share)
        for pairs in (zip(row, totals, strict=True) for row in table.tolist())
    ]
