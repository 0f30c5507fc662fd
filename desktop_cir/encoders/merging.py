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
    return [layer.register_forward_pre_hook(lambda _, inputs: (_merged(inputs[0]), *inputs[1:]))]


def _merged(batch: Tensor) -> Tensor:
    """Of every second token, those most like one of the others join it."""
    (tokens,) = batch
    leaving, staying = tokens[::2], tokens[1::2]
    unit = torch.nn.functional.normalize(tokens, dim=-1)
    likeness, partner = (unit[::2] @ unit[1::2].T).max(dim=1)
    order, count = likeness.argsort(descending=True), round(MERGED_SHARE * len(tokens))
    joining, alone = order[:count], order[count:]
    joins = (torch.arange(len(staying))[:, None] == partner[joining]).to(tokens.dtype)
    joined = (staying + joins @ leaving[joining]) / (1 + joins.sum(dim=1, keepdim=True))
    return torch.cat([leaving[alone], joined])[None]
