"""The labels as tensors, and the loss that both depths of training minimise."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from desktop_cir.search.request import Source
from desktop_cir.search.trained import composer_inputs
from trainer.bench import Bench
from trainer.cases import pictures_in
from trainer.scorer import Inputs, Member

MOST_WORDS = 2000
LEAST_USES = 2  # A word that was used once could only memorise its label.
# References are hidden this often, so that what is learned also serves a search by words alone.
HIDDEN_REFERENCES = 0.05
# If this share of the labels has a word of its own, they also speak for words that none has.
OPEN_FROM = 0.2
EXPECTING = 0.5  # Untrained scores times this give the chances of what that ranker expects.


class Contest(NamedTuple):
    """Some cases, and the pictures among which each has to find its target."""

    rows: Tensor
    pictures: list[Source]
    vectors: Tensor
    untrained: Tensor  # scores, cases x pictures
    answers: Tensor

    def loss(self, trust: Tensor, learned: Tensor, some: Tensor | slice = slice(None)) -> Tensor:
        is_named = self.untrained[some].isinf()
        scores = trust * self.untrained[some].masked_fill(is_named, 0) + learned.float()
        return cross_entropy(scores.masked_fill(is_named, -torch.inf), self.answers[some])

    def surprises(self) -> Tensor:
        """How each target differs from the picture that the untrained ranker expects."""
        expected = (EXPECTING * self.untrained).softmax(dim=1) @ self.vectors
        return self.vectors[self.answers] - expected

    def recall(self, learned: Tensor) -> float:
        scores = self.untrained + learned.float()
        better = (scores > scores.gather(1, self.answers[:, None])).sum(dim=1)
        return 100 * float((better < 10).float().mean())


class Material:
    """Rows are the training cases and then the held-out ones."""

    def __init__(self, bench: Bench) -> None:
        self.bench, self.device = bench, bench.run.device.kind
        self.cases = [*bench.training, *bench.held_out]
        bench.run.resume_only_on((bench.training, bench.held_out, bench.sample))
        self.training = range(len(bench.training))
        self.held_out = range(len(bench.training), len(self.cases))
        self.queries = bench.searcher.queries(self.cases)
        uses = Counter(word for row in self.training for word in self.queries[row].reading.words)
        self.words = [word for word, count in uses.most_common(MOST_WORDS) if count >= LEAST_USES]
        said = (self.queries[row].reading.words for row in self.training)
        novel = sum(any(uses[word] == 1 for word in words) for words in said)
        self.openness = min(1, novel / (OPEN_FROM * len(self.training)))
        numbers = {word: number for number, word in enumerate(self.words)}
        rows = (composer_inputs(q.reading, bench.searcher.embedder, numbers) for q in self.queries)
        self._inputs = Inputs(*(self._tensor(np.stack(each)) for each in zip(*rows, strict=True)))
        shown = pictures_in(bench.training)
        vectors = [bench.searcher.embedder.picture(each.source, each.crop) for each in shown]
        self.labelled = self._tensor(np.stack(vectors))
        self.sample = self._tensor(bench.searcher.context.sample)
        self.sentences = self._inputs.sentence[: len(self.training)]

    def inputs(self, rows: Tensor | Sequence[int]) -> Inputs:
        return Inputs(*(each[torch.as_tensor(rows)] for each in self._inputs))

    def contest(
        self, rows: Sequence[int], size: int, offset: int = 0, *, with_references: bool = False
    ) -> Contest:
        cases, searcher = [self.cases[row] for row in rows], self.bench.searcher
        pictures: list[Source] = [*self.bench.pool(cases, size, offset)]
        if with_references:  # as rivals for the other cases
            shown = (each.source for each in pictures_in(cases) if not each.crop)
            pictures = list(dict.fromkeys([*pictures, *shown]))
        column = {key: at for at, key in enumerate(pictures)}
        return Contest(
            self._tensor(rows),
            pictures,
            self._tensor(searcher.vectors(pictures)),
            self._tensor(searcher.scores(cases, [self.queries[row] for row in rows], pictures)),
            self._tensor([column[case.target] for case in cases]),
        )

    @torch.no_grad()
    def helped(self, contest: Contest, members: Sequence[Member]) -> Contest:
        """With what has been learned so far, so that the recall shown is that of the whole."""
        inputs = self.inputs(contest.rows)
        learned = (share * scorer.scores(inputs, contest.vectors) for scorer, _, share in members)
        return contest._replace(untrained=sum(learned, contest.untrained))

    def _tensor(self, values: object) -> Tensor:
        return torch.as_tensor(np.asarray(values), device=self.device)


def with_some_references_hidden(inputs: Inputs) -> Inputs:
    shown = torch.rand(len(inputs.reference), 1).to(inputs.reference) >= HIDDEN_REFERENCES
    return inputs._replace(reference=inputs.reference * shown)
