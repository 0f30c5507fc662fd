"""Pic2Word's network, and the frozen text tower through which it learns."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from desktop_cir.encoders.model import Model
from desktop_cir.encoders.tokens import Tokenizer
from desktop_cir.encoders.towers import TextTower
from trainer.network import WHITENING, Standardising

HIDDEN, DROPOUT = 512, 0.1
FRAME, PLAIN_WORD = ("a photo of", ""), "this"


class Mapper(nn.Module):
    """From a picture's vector to a token embedding. It starts as one word for every picture."""

    def __init__(self, pictures: Tensor, first_word: Tensor) -> None:
        super().__init__()
        last = nn.Linear(HIDDEN, len(first_word))
        nn.init.zeros_(last.weight)
        last.bias.data.copy_(first_word)
        self.layers = nn.Sequential(
            Standardising(pictures, WHITENING),
            *(nn.Linear(pictures.shape[1], HIDDEN), nn.Dropout(DROPOUT), nn.ReLU()),
            *(nn.Linear(HIDDEN, HIDDEN), nn.Dropout(DROPOUT), nn.ReLU()),
            last,
        )

    def forward(self, pictures: Tensor) -> Tensor:
        return torch.as_tensor(self.layers(normalize(pictures)))


class Prompt(nn.Module):
    """The vector of "a photo of *", for each embedding that is put in the star's place."""

    ids: Tensor
    slots: Tensor

    def __init__(self, network: Any, model: Model) -> None:
        super().__init__()
        self.tower, self.scale = TextTower(network), network.logit_scale.exp().item()
        self._tokenize = Tokenizer(model.folder, model.tokens)
        ids, slots = self._tokenize.with_slot(*FRAME)
        self.register_buffer("ids", torch.from_numpy(ids))
        self.register_buffer("slots", torch.from_numpy(slots)[..., None])

    def plain_word(self) -> Tensor:
        """The embedding of a real word that says nothing."""
        ids = torch.from_numpy(self._tokenize(f"{FRAME[0]} {PLAIN_WORD}")).to(self.ids)
        return self.embedded(ids[self.slots[..., 0]])[0]

    def embedded(self, ids: Tensor) -> Tensor:
        return torch.as_tensor(self.tower.body.embeddings.token_embedding(ids))

    def forward(self, words: Tensor) -> Tensor:
        embeddings = torch.where(self.slots, words[:, None].float(), self.embedded(self.ids))
        return normalize(self.tower(self.ids.expand(len(words), -1), embeddings).float())


def both_ways(scores: Tensor) -> Tensor:
    """Prompts x pictures. The first pictures are the prompts' own, and any others are rivals."""
    own = torch.arange(len(scores), device=scores.device)
    return (cross_entropy(scores, own) + cross_entropy(scores[:, : len(own)].T, own)) / 2
