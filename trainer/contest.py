"""The loss that every composer minimises."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from desktop_cir.search.request import Source

EXPECTING = 0.5  # Untrained scores times this give the chances of what that ranker expects.


class Contest(NamedTuple):
    """Some cases, and the pictures among which each has to find its target."""

    rows: Tensor
    pictures: list[Source]
    vectors: Tensor
    untrained: Tensor  # scores, cases x pictures
    answers: Tensor

    def loss(
        self, trust: Tensor | float, learned: Tensor, some: Tensor | slice = slice(None)
    ) -> Tensor:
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
