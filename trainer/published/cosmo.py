"""CoSMo (Lee, Kim and Han, CVPR 2021): change a feature map's content, then its style."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from trainer.published.compositor import WIDTH, Compositor

BLOCKS, HEADS = 2, 8


class Cosmo(Compositor):
    def __init__(self) -> None:
        super().__init__(learns_length=False)
        self.content = nn.ModuleList(ContentBlock() for _ in range(BLOCKS))
        self.style = Style()

    def forward(self, reference: Tensor, text: Tensor) -> Tensor:
        mean = reference.mean(dim=1, keepdim=True)
        spread = ((reference - mean).square().mean(dim=1, keepdim=True) + 1e-5).sqrt()
        content = (reference - mean) / spread
        for block in self.content:
            content = block(content, text)
        # The style is the same everywhere, so it can follow the pooling.
        styled = self.style(content.mean(dim=1), mean[:, 0].detach(), spread[:, 0].detach(), text)
        return torch.as_tensor(styled)


class ContentBlock(nn.Module):
    """Each position attends to the others, and to those that the text speaks of."""

    def __init__(self) -> None:
        super().__init__()
        self.from_map = nn.Linear(WIDTH, 3 * WIDTH)
        self.from_text = nn.Linear(WIDTH, 2 * WIDTH, bias=False)
        self.value, self.result = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.weight = nn.Parameter(torch.ones(()))
        nn.init.zeros_(self.result.weight)

    def forward(self, content: Tensor, text: Tensor) -> Tensor:
        query, key, seen = self.from_map(content).chunk(3, dim=2)
        topic, heard = self.from_text(text[:, None]).chunk(2, dim=2)
        weights = _attention(query, key) + _attention(topic, content)
        attended = (weights @ _heads(self.value(seen + heard))).transpose(1, 2).flatten(2)
        return torch.as_tensor(content + self.weight * self.result(attended))


class Style(nn.Module):
    """The text keeps some of the reference's statistics, and adds its own.

    The original starts at random, and has sixty epochs to unlearn that. This starts at no change.
    """

    def __init__(self) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(4 * WIDTH, WIDTH))
        self.bias = nn.Parameter(torch.tensor([0.0, 1.0, 0.0, 0.0]).repeat_interleave(WIDTH))

    def forward(self, content: Tensor, mean: Tensor, spread: Tensor, text: Tensor) -> Tensor:
        said = linear(text, self.weight, self.bias)
        spread_kept, scale, mean_kept, shift = said.chunk(4, dim=1)
        scale, shift = spread_kept.sigmoid() * spread + scale, mean_kept.sigmoid() * mean + shift
        return scale * content + shift


def _heads(tokens: Tensor) -> Tensor:
    return tokens.reshape(*tokens.shape[:2], HEADS, -1).transpose(1, 2)


def _attention(queries: Tensor, keys: Tensor) -> Tensor:
    return (_heads(queries) @ _heads(keys).mT / math.sqrt(WIDTH / HEADS)).softmax(dim=3)
