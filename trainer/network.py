"""The composer and its gallery adapter. Their last layers start at zero, as does their score."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

HIDDEN, MIXED = 512, 1024
INPUT_DROPOUT, DROPOUT = 0.2, 0.4
WHITENING, WHITENING_FLOOR = 0.25, 0.1
# Adam moves every number at one rate, so these set how fast each kind of part learns.
WORD_PACE, SCALAR_PACE, QUERY_PACE = 3.0, 10.0, 0.02
FIRST_TRUST = 0.6


class Standardising(nn.Module):
    """Centres vectors, evens out their directions somewhat, and gives them unit spread."""

    mean: Tensor
    matrix: Tensor

    def __init__(self, vectors: Tensor, whitening: float) -> None:
        super().__init__()
        centred = vectors - vectors.mean(dim=0)
        spreads, axes = torch.linalg.eigh(centred.T @ centred)
        relative = spreads.clamp(min=0) / spreads.mean().clamp(min=1e-12)
        matrix = axes * (relative + WHITENING_FLOOR) ** -whitening @ axes.T
        self.register_buffer("mean", vectors.mean(dim=0))
        self.register_buffer("matrix", matrix / (centred @ matrix).std().clamp(min=1e-3))

    def forward(self, vectors: Tensor) -> Tensor:
        """A vector of zeros stands for nothing, and stays so."""
        return (vectors - self.mean) @ self.matrix * vectors.abs().sum(dim=1, keepdim=True).sign()


class Composer(nn.Module):
    """A picture's score is `trust() * untrained score + forward(...) @ adapt(picture)`."""

    usual_view: Tensor  # the mean of `adapt` over the labelled pictures

    def __init__(self, pictures: Tensor, sentences: Tensor, wished_width: int, words: int) -> None:
        super().__init__()
        width = pictures.shape[1]
        self.pictures = Standardising(pictures, WHITENING)
        self.sentences = Standardising(sentences, 0)
        self.seeing = nn.Linear(width, HIDDEN)
        self.hearing = nn.Linear(width + wished_width, HIDDEN)
        # Each word has a meaning in context and a look of its own, which no encoder need know.
        self.words = _zeroed(nn.Embedding(max(1, words), HIDDEN + width))
        self.mixing = nn.Linear(3 * HIDDEN, MIXED)
        self.changing = _zeroed(nn.Linear(MIXED, 2 * width, bias=False))
        self.adapting = nn.Sequential(
            nn.Linear(width, HIDDEN),
            nn.GELU(),
            nn.Dropout(DROPOUT),
            _zeroed(nn.Linear(HIDDEN, width)),
        )
        self.scalars = nn.Parameter(torch.zeros(3))
        self.noise, self.dropout = nn.Dropout(INPUT_DROPOUT), nn.Dropout(DROPOUT)
        self.register_buffer("usual_view", torch.zeros(width))

    def forward(
        self, reference: Tensor, sentence: Tensor, wished: Tensor, words: Tensor, signs: Tensor
    ) -> Tensor:
        reference = self.noise(self.pictures(reference))
        sentence = self.noise(self.sentences(sentence))
        wished = self.noise(wished * math.sqrt(wished.shape[1]))
        said = WORD_PACE * (self.words(words) * self.noise(signs)[..., None]).sum(dim=1)
        seen = self.seeing(reference)
        heard = self.hearing(torch.cat([sentence, wished], dim=1)) + said[:, :HIDDEN]
        both = self.dropout(torch.cat([gelu(seen), gelu(heard), seen * heard], dim=1))
        added, kept = self.changing(self.dropout(gelu(self.mixing(both)))).chunk(2, dim=1)
        likeness, literalness, _ = SCALAR_PACE * self.scalars
        query = added + (kept + likeness) * reference + literalness * sentence + said[:, HIDDEN:]
        return torch.as_tensor(QUERY_PACE * query)

    def adapt(self, vectors: Tensor) -> Tensor:
        standard = self.pictures(vectors)
        return torch.as_tensor(standard + self.adapting(standard))

    def trust(self) -> Tensor:
        return FIRST_TRUST * (SCALAR_PACE * self.scalars[2]).exp()

    def parameter_groups(self, rate: float, decay: float) -> list[dict[str, Any]]:
        matrices = [each for each in self.parameters() if each.ndim > 1]
        rest = [each for each in self.parameters() if each.ndim <= 1]
        return [
            {"params": matrices, "lr": rate, "weight_decay": decay},
            {"params": rest, "lr": rate, "weight_decay": 0.0},
        ]

    @torch.no_grad()
    def settle(self, labelled: Tensor) -> None:
        """After training. With the usual view taken off, being familiar is no merit in itself."""
        self.usual_view.copy_(self.eval().adapt(labelled).mean(dim=0))


def _zeroed(layer: nn.Module) -> nn.Module:
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer
