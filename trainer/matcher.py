"""A composer that learns the whole task: it pictures the target, and scores by the cosine.

Its inputs are few directions with much noise added, which is what keeps it from memorising.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize

from trainer.dropout import Dropout
from trainer.material import Material
from trainer.projections import Projection, canonical, principal
from trainer.scorer import Inputs, Scorer

PICTURE_WIDTH, SENTENCE_WIDTH, WISHED_WIDTH, HIDDEN = 256, 256, 128, 512
NOISE, DROPOUT = 0.8, 0.3
FIRST_SHARPNESS, FIRST_KEPT = 14.0, 0.5
WORD_PACE, SHARPNESS_PACE = 3.0, 5.0


class Noise(nn.Module):
    def forward(self, vectors: Tensor) -> Tensor:
        return vectors + NOISE * torch.randn_like(vectors) if self.training else vectors


class Senses(NamedTuple):
    pictures: Projection
    sentences: Projection
    wished: Projection

    @classmethod
    def of(cls, material: Material) -> "Senses":
        reference, sentence, wished, *_ = (e.cpu() for e in material.inputs(material.training))
        targets = torch.from_numpy(material.targets)
        return cls(
            canonical([reference, sentence, wished], targets, PICTURE_WIDTH),
            principal(sentence, SENTENCE_WIDTH),
            principal(wished, WISHED_WIDTH),
        )


class Matcher(Scorer):
    def __init__(self, senses: Senses, words: int) -> None:
        pictures, sentences, wished = senses
        width = pictures.width
        super().__init__(len(pictures.mean), width + 1)
        self.pictures, self.sentences, self.wished = pictures, sentences, wished
        self.seeing = nn.Linear(width, HIDDEN)
        self.hearing = nn.Linear(sentences.width + wished.width, HIDDEN)
        self.words = nn.Embedding(max(1, words), HIDDEN)
        self.mixing = nn.Linear(3 * HIDDEN, HIDDEN)
        self.changing, self.adding = nn.Linear(HIDDEN, 2 * width), nn.Linear(HIDDEN, width)
        self.noticing, self.adapting = nn.Linear(width, HIDDEN), nn.Linear(HIDDEN, width + 1)
        for layer in (self.words, self.changing, self.adding, self.adapting):
            nn.init.zeros_(layer.weight)
        self.log_sharpness = nn.Parameter(torch.zeros(()))
        self.noise, self.dropout = Noise(), Dropout(DROPOUT)

    def forward(self, inputs: Inputs, projected: Tensor) -> tuple[Tensor, Tensor]:
        """Queries, and pictures that have been through `self.pictures`."""
        return self.query_and_taste(inputs)[1], self._adapted(projected)

    def query_and_taste(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        reference = self.noise(self.pictures(inputs.reference))
        texts = torch.cat([self.sentences(inputs.sentence), self.wished(inputs.wished)], dim=1)
        said = (self.dropout(inputs.signs)[:, None] @ self.words(inputs.words))[:, 0]
        seen, heard = self.seeing(reference), self.hearing(self.noise(texts)) + WORD_PACE * said
        both = self.dropout(torch.cat([gelu(seen), gelu(heard), seen * heard], dim=1))
        added, kept = self.changing(self.dropout(gelu(self.mixing(both)))).chunk(2, dim=1)
        pictured = FIRST_KEPT * (1 + kept) * reference + added + self.adding(heard)
        sharpness = FIRST_SHARPNESS * (SHARPNESS_PACE * self.log_sharpness).exp()
        taste = [sharpness * normalize(pictured.float()), torch.ones_like(pictured[:, :1])]
        return torch.zeros_like(inputs.reference), torch.cat(taste, dim=1)

    def traits(self, vectors: Tensor) -> Tensor:
        return self._adapted(self.pictures(vectors))

    def _adapted(self, projected: Tensor) -> Tensor:
        """A picture's direction, and last how readily it comes up for any search."""
        seen = self.noise(projected)
        change = self.adapting(self.dropout(gelu(self.noticing(seen)))).float()
        return torch.cat([normalize(seen + change[:, :-1]), change[:, -1:]], dim=1)
