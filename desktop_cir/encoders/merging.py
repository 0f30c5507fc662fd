"""Average the most alike patches partway through a SigLIP image tower.

This is one step of token merging (Bolya et al., ICLR 2023). By that depth much of a backdrop is
the same token many times over, so the later layers get a seventh less work for almost no change.
"""

from typing import Any

import torch
from torch import Tensor

DEPTH = 5 / 12
MERGED_SHARE = 0.15


def merge_tokens(body: Any) -> list[torch.utils.hooks.RemovableHandle]:
    """Install the step, and return what removes it. CLIP's class token must not move, so none."""
    if not hasattr(body, "head"):
        return []
    layers = body.encoder.layers
    layer = layers[round(DEPTH * len(layers))]

    def merge(_: object, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
        return merged(inputs[0], round(MERGED_SHARE * inputs[0].shape[1])), *inputs[1:]

    return [layer.register_forward_pre_hook(merge)]


def merged(tokens: Tensor, count: int) -> Tensor:
    """Of every second token, the `count` that are most like one of the others join it."""
    leaving, staying = tokens[:, ::2], tokens[:, 1::2]
    unit = torch.nn.functional.normalize(tokens, dim=-1)
    likeness, partner = (unit[:, ::2] @ unit[:, 1::2].mT).max(dim=2)
    order = likeness.argsort(descending=True)
    leaving = leaving.gather(1, order[..., None].expand_as(leaving))
    places = torch.arange(staying.shape[1], device=tokens.device)[:, None]
    joins = (places == partner.gather(1, order[:, :count])[:, None]).to(tokens.dtype)
    joined = (staying + joins @ leaving[:, :count]) / (1 + joins.sum(dim=2, keepdim=True))
    return torch.cat([leaving[:, count:], joined], dim=1)
