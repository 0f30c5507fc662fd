"""The neural composer and its gallery adapter. Their score starts at zero."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from trainer.dropout import Dropout
from trainer.scorer import FIRST_TRUST, Inputs, Scorer, is_given, principal_axes

HIDDEN, MIXED, TRAITS = 512, 1024, 256
INPUT_DROPOUT, DROPOUT = 0.35, 0.4
WHITENING, WHITENING_FLOOR = 0.2, 0.1
# Adam moves every number at one rate, so these set how fast each kind of part learns.
WORD_PACE, SCALAR_PACE, QUERY_PACE = 3.0, 10.0, 0.02


class Standardising(nn.Module):
    """Centres vectors, evens out their directions somewhat, and gives them unit spread."""

    mean: Tensor
    matrix: Tensor  # symmetric

    def __init__(self, vectors: Tensor, whitening: float) -> None:
        super().__init__()
        spreads, axes = principal_axes(vectors)
        matrix = axes * (spreads + WHITENING_FLOOR) ** -whitening @ axes.T
        self.register_buffer("mean", vectors.mean(dim=0))
        spread = ((vectors - self.mean) @ matrix).std().clamp(min=1e-3)
        self.register_buffer("matrix", matrix / spread)

    def forward(self, vectors: Tensor) -> Tensor:
        return (vectors - self.mean) @ self.matrix * is_given(vectors)


class Network(Scorer):
    """Quick trains one on what the untrained ranker misses, and Deep one on the whole task."""

    def __init__(self, pictures: Tensor, sentences: Tensor, words: int, wished_width: int) -> None:
        width = pictures.shape[1]
        super().__init__(width, TRAITS)
        self.pictures = Standardising(pictures, WHITENING)
        self.sentences = Standardising(sentences, 0)
        self.seeing = nn.Linear(width, HIDDEN)
        self.hearing = nn.Linear(width + wished_width, HIDDEN)
        self.words = nn.Embedding(max(1, words), HIDDEN)  # No encoder need know them.
        self.mixing = nn.Linear(3 * HIDDEN, MIXED)
        self.changing = nn.Linear(MIXED, 2 * width, bias=False)
        self.noticing = nn.Linear(width, TRAITS)
        self.adapting = nn.Linear(TRAITS, width, bias=False)
        for layer in (self.words, self.changing, self.adapting):
            nn.init.zeros_(layer.weight)
        self.scalars = nn.Parameter(torch.zeros(3))
        self.noise, self.dropout = Dropout(INPUT_DROPOUT), Dropout(DROPOUT)

    def forward(self, inputs: Inputs, standard: Tensor) -> tuple[Tensor, Tensor]:
        """Queries, and pictures that have been through `self.pictures`, as they are trained.

        `scores` ranks alike, with less work.
        """
        traits = self.dropout(gelu(self.noticing(self.noise(standard))))
        return self._composed(inputs), standard + self.adapting(traits)

    def query_and_taste(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        composed = self._composed(inputs)
        return composed @ self.pictures.matrix, composed @ self.adapting.weight

    def traits(self, vectors: Tensor) -> Tensor:
        both = self.pictures.matrix @ self.noticing.weight.T  # ONNX Runtime folds this on loading.
        return gelu((vectors - self.pictures.mean) @ both + self.noticing.bias)

    def trust(self) -> Tensor:
        return FIRST_TRUST * (SCALAR_PACE * self.scalars[2]).exp()

    def _composed(self, inputs: Inputs) -> Tensor:
        reference = self.noise(self.pictures(inputs.reference))
        sentence = self.noise(self.sentences(inputs.sentence))
        wished = self.noise(inputs.wished * math.sqrt(inputs.wished.shape[1]))
        said = (self.words(inputs.words) * self.noise(inputs.signs)[..., None]).sum(dim=1)
        seen = self.seeing(reference)
        heard = self.hearing(torch.cat([sentence, wished], dim=1)) + WORD_PACE * said
        both = self.dropout(torch.cat([gelu(seen), gelu(heard), seen * heard], dim=1))
        added, kept = self.changing(self.dropout(gelu(self.mixing(both)))).chunk(2, dim=1)
        likeness, literalness, _ = SCALAR_PACE * self.scalars
        query = added + (kept + likeness) * reference + literalness * sentence
        return torch.as_tensor(QUERY_PACE * query)
