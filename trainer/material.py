"""The labels as tensors."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import batched, chain

import numpy as np
import torch
from torch import Tensor

from desktop_cir.arrays import Floats
from desktop_cir.indexing.flow import Meter
from desktop_cir.search.intent import intent_after
from desktop_cir.search.intent_query import IntentQuery
from desktop_cir.search.marks import Shown
from desktop_cir.search.phrasing import restate, signed_words
from desktop_cir.search.request import Source
from desktop_cir.search.trained import composer_inputs
from trainer.bench import Bench
from trainer.cases import Case, Search, pictures_in
from trainer.contest import Contest
from trainer.scorer import Inputs, Member
from trainer.searcher import exclusions

MOST_WORDS = 2000
TEXTS_AT_ONCE = 64
LEAST_USES = 2  # A word that was used once could only memorise its label.
# References are hidden this often, so that what is learned also serves a search by words alone.
HIDDEN_REFERENCES = 0.05
# If this share of the labels has a word of its own, they also speak for words that none has.
OPEN_FROM = 0.2
HALF_WAY = 2000  # labels


class Material:
    """Rows are the training cases, the held-out ones, and any further searches to be scored.

    Only what is used gets encoded.
    """

    def __init__(self, bench: Bench, further: Sequence[Search] = ()) -> None:
        self.bench, self.device, searcher = bench, bench.run.device.kind, bench.searcher
        self.cases = [*bench.training, *bench.held_out]
        self.searches = [*self.cases, *further]
        bench.run.resume_only_on((bench.training, bench.held_out, bench.sample))
        self.training = range(len(bench.training))
        self.held_out = range(len(bench.training), len(self.cases))
        intents = [intent_after(case.rounds, searcher.context.guess) for case in self.searches]
        self.restated = [*map(restate, intents)]
        said = [signed_words(intents[row]) for row in self.training]
        uses = Counter(word for words in said for word in words)
        self.words = [word for word, count in uses.most_common(MOST_WORDS) if count >= LEAST_USES]
        novel = sum(any(uses[word] == 1 for word in words) for words in said)
        self.openness = min(1, novel / (OPEN_FROM * len(self.training)))
        shown = pictures_in(bench.training)
        self.labelled = self.tensor([searcher.embedder.picture(e.source, e.crop) for e in shown])
        self.sample = self.tensor(searcher.context.sample)
        self.targets = searcher.vectors([case.target for case in bench.training])

    @cached_property
    def queries(self) -> list[IntentQuery]:
        return self.bench.searcher.queries(self.cases)

    @cached_property
    def said(self) -> Tensor:
        """Each row's sentence as a vector."""
        embedder = self.bench.searcher.embedder
        meter = Meter("Reading the labels", len(self.searches), self.bench.run.listener)
        for some in batched(self.restated, TEXTS_AT_ONCE):
            meter.advance(len(embedder.texts(some)))
            embedder.save()
        return self.tensor(embedder.texts(self.restated))

    @property
    def sentences(self) -> Tensor:
        return self.said[: len(self.training)]

    def share(self, shares: tuple[float, float]) -> float:
        """A weight that moves from the first to the second as labels are added."""
        maturity = len(self.training) / (len(self.training) + HALF_WAY)
        return shares[0] + maturity * (shares[1] - shares[0])

    def inputs(self, rows: Tensor | Sequence[int]) -> Inputs:
        return Inputs(*(each[torch.as_tensor(rows)] for each in self._inputs))

    def contest(
        self, rows: Sequence[int], size: int, offset: int = 0, *, with_references: bool = False
    ) -> Contest:
        cases = [self.cases[row] for row in rows]
        pictures = self._rivals(cases, size, offset, with_references)
        scores = self.bench.searcher.scores(cases, [self.queries[row] for row in rows], pictures)
        return self._contest(rows, pictures, scores)

    def contest_alone(self, rows: Sequence[int], size: int = 0, offset: int = 0) -> Contest:
        """For a method that gets no help: its untrained scores are zero."""
        cases = [self.cases[row] for row in rows]
        pictures = self._rivals(cases, size, offset, with_references=True)
        return self._contest(rows, pictures, exclusions(cases, pictures))

    def layout(
        self, rows: Sequence[int], pictures: Sequence[Source] = ()
    ) -> tuple[list[Shown], Tensor]:
        """These pictures and then the rows' other references, and each one's share in each row."""
        references = [self.searches[row].marks.exemplars for row in rows]
        needed = dict.fromkeys([*map(Shown, pictures), *chain.from_iterable(references)])
        column = {shown: at for at, shown in enumerate(needed)}
        shares = np.zeros((len(references), len(needed)), np.float32)
        for row, shown in zip(shares, references, strict=True):
            row[[column[each] for each in shown]] = 1 / max(1, len(shown))
        return list(needed), self.tensor(shares)

    @torch.no_grad()
    def helped(self, contest: Contest, members: Sequence[Member]) -> Contest:
        """With what has been learned so far, so that the recall shown is that of the whole."""
        inputs = self.inputs(contest.rows)
        learned = (share * scorer.scores(inputs, contest.vectors) for scorer, _, share in members)
        return contest._replace(untrained=sum(learned, contest.untrained))

    def tensor(self, values: object) -> Tensor:
        return torch.as_tensor(np.asarray(values), device=self.device)

    @cached_property
    def _inputs(self) -> Inputs:
        numbers = {word: number for number, word in enumerate(self.words)}
        embedder = self.bench.searcher.embedder
        rows = (composer_inputs(query.reading, embedder, numbers) for query in self.queries)
        return Inputs(*map(self.tensor, zip(*rows, strict=True)))

    def _rivals(
        self, cases: Sequence[Case], size: int, offset: int, with_references: bool
    ) -> list[Source]:
        shown = (each.source for each in pictures_in(cases) if with_references and not each.crop)
        return list(dict.fromkeys([*self.bench.pool(cases, size, offset), *shown]))

    def _contest(self, rows: Sequence[int], pictures: Sequence[Source], scores: Floats) -> Contest:
        column = {key: at for at, key in enumerate(pictures)}
        return Contest(
            self.tensor(rows),
            list(pictures),
            self.tensor(self.bench.searcher.vectors(pictures)),
            self.tensor(scores),
            self.tensor([column[self.cases[row].target] for row in rows]),
        )


def some_hidden(references: Tensor) -> Tensor:
    return references * (torch.rand(len(references), 1).to(references) >= HIDDEN_REFERENCES)


def with_some_references_hidden(inputs: Inputs) -> Inputs:
    return inputs._replace(reference=some_hidden(inputs.reference))
