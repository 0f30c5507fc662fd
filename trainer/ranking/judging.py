"""Run held-out searches through the engine, and score what it lists."""

import math
from dataclasses import dataclass, replace
from statistics import fmean

from desktop_cir.library.content import PictureKey
from desktop_cir.library.store import Store
from desktop_cir.search import evaluation
from desktop_cir.search.engine import Engine
from desktop_cir.search.signals.ranker import Ranker
from desktop_cir.search.sources import key_of
from trainer.cases import Search
from trainer.ranking.searches import Judged
from trainer.ranks import RESULTS_SHOWN, example_rows
from trainer.report import Example

DEPTH = 200


@dataclass(frozen=True)
class Outcome:
    search: Judged
    listed: list[PictureKey]

    @classmethod
    def of(cls, engine: Engine, search: Judged, ranker: Ranker | None = None) -> "Outcome":
        reply = engine.search(replace(search.request, top=DEPTH), ranker=ranker)
        return cls(search, [result.picture.key for result in reply.results])

    def rank_of(self, key: PictureKey) -> int:
        return self.listed.index(key) + 1 if key in self.listed else DEPTH + 1

    def scores(self) -> evaluation.Scores:
        # Recall moves only when an answer crosses its cut, but its log rank sees every move.
        ranks = sorted(map(self.rank_of, self.search.relevant))[:DEPTH]
        merit = -fmean(math.log(rank / best) for best, rank in enumerate(ranks, 1))
        return {**evaluation.measure(self.listed, set(self.search.relevant)), "merit": merit}


def examples(store: Store, before: list[Outcome], after: list[Outcome]) -> tuple[Example, ...]:
    pairs = zip(before, after, strict=True)
    gains = [now.scores()["merit"] - was.scores()["merit"] for was, now in pairs]
    return tuple(_example(store, before[row], after[row]) for row in example_rows(gains))


def _example(store: Store, before: Outcome, after: Outcome) -> Example:
    search, asked = before.search, Search(before.search.request.rounds)
    references = asked.marks.references
    target = min(search.relevant, key=lambda key: before.rank_of(key) * after.rank_of(key))
    return Example(
        asked.text,
        key_of(store, references[0].source) if references else None,
        target,
        tuple(before.listed[:RESULTS_SHOWN]),
        tuple(after.listed[:RESULTS_SHOWN]),
        before.rank_of(target),
        after.rank_of(target),
    )
