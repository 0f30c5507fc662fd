"""What the composers have in common: a form of score that is cheap for each picture."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

FIRST_TRUST = 0.6  # Untrained scores times this are about their log-probabilities.


class Inputs(NamedTuple):
    reference: Tensor
    sentence: Tensor
    wished: Tensor
    words: Tensor
    signs: Tensor


class Scorer(nn.Module):
    """A search becomes a query, which meets a picture's vector, and a taste for its traits."""

    usual: Tensor  # the mean view of the labelled pictures

    def __init__(self, width: int, traits: int) -> None:
        super().__init__()
        self.register_buffer("usual", torch.zeros(width + traits))

    def query_and_taste(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        raise NotImplementedError

    def traits(self, vectors: Tensor) -> Tensor:
        raise NotImplementedError

    def scores(self, inputs: Inputs, vectors: Tensor) -> Tensor:
        return torch.cat(self.query_and_taste(inputs), dim=1) @ self._view(vectors).T

    @torch.no_grad()
    def settle(self, labelled: Tensor) -> None:
        """After training. With the usual score taken off, being familiar is no merit in itself."""
        self.usual.copy_(self.eval()._view(labelled).mean(dim=0))

    def _view(self, vectors: Tensor) -> Tensor:
        return torch.cat([vectors, self.traits(vectors)], dim=1)


class Member(NamedTuple):
    scorer: Scorer
    columns: slice  # the part of a vector that it reads
    share: float  # The untrained score has 1.


def principal_axes(vectors: Tensor) -> tuple[Tensor, Tensor]:
    """The spread along each axis as a multiple of the mean, smallest first, and the axes."""
    centred = vectors - vectors.mean(dim=0)
    spreads, axes = torch.linalg.eigh(centred.T @ centred)
    return spreads.clamp(min=0) / spreads.mean().clamp(min=1e-12), axes


def is_given(vectors: Tensor) -> Tensor:
    """A vector of zeros stands for nothing."""
    return vectors.abs().sum(dim=1, keepdim=True).sign()
