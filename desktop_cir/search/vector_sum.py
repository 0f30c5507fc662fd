"""The baseline that other tools use: add all pictures and texts, and subtract the dislikes."""

from dataclasses import dataclass, field

import numpy as np

from desktop_cir.arrays import Floats, unit
from desktop_cir.search.facts import Fact
from desktop_cir.search.marks import marks_after
from desktop_cir.search.query import Context
from desktop_cir.search.reply import Chip
from desktop_cir.search.request import Round


@dataclass(frozen=True)
class SumQuery:
    probes: Floats
    chips: tuple[Chip, ...] = ()
    facts: tuple[Fact, ...] = ()
    phrases: dict[str, float] = field(default_factory=dict)

    def scores(self, vectors: Floats) -> Floats:
        return np.asarray(vectors @ self.probes[0])

    def meets(self, vectors: Floats) -> Floats:
        return np.empty((len(vectors), 0), np.float32)

    def is_weak(self, best: Floats) -> bool:
        return False


def compose_sum(rounds: tuple[Round, ...], context: Context) -> SumQuery:
    marks, embedder = marks_after(rounds), context.embedder
    total = embedder.texts([step.text for step in rounds if step.text.strip()]).sum(axis=0)
    for shown in (*marks.replaced, *marks.references):
        total += embedder.picture(shown.source, shown.crop)
    total += sum(map(embedder.picture, marks.liked)) - sum(map(embedder.picture, marks.disliked))
    return SumQuery(unit(total)[None])
