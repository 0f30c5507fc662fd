"""Tuned copies of a SigLIP tower's last blocks, which run beside the originals.

A tuned model's vector is the original one, followed by the branch's at a small scale. So whatever
reads vectors works as it did, on any subject, and only the trained composer looks at the rest.
"""

from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import normalize

from desktop_cir.encoders.merging import merged
from desktop_cir.encoders.model import EXTENSION_SCALE
from desktop_cir.errors import CirError

# Stored versions depend on these.
SHARE_OF_BLOCKS = 1 / 4
WIDTH = 256
# This deep, most tokens repeat others. Merging them makes tuning three times as fast.
PATCHES_KEPT, WORDS_KEPT = 64, 24


class Branch(nn.Module):
    def __init__(self, body: Any) -> None:
        super().__init__()
        self.is_for_pictures = hasattr(body, "post_layernorm")
        blocks = max(1, round(SHARE_OF_BLOCKS * len(body.encoder.layers)))
        self.layers = deepcopy(body.encoder.layers[-blocks:])
        self.norm = deepcopy(body.post_layernorm if self.is_for_pictures else body.final_layer_norm)
        self.head = deepcopy(body.head)
        width = body.config.hidden_size if self.is_for_pictures else body.head.out_features
        self.projection = nn.Linear(width, min(WIDTH, width))

    def condensed(self, tokens: Tensor) -> Tensor:
        """The branch's input, from the tokens where it leaves the tower."""
        if self.is_for_pictures:
            return _at_most(tokens, PATCHES_KEPT)
        # A text is read out at its last position.
        return torch.cat([_at_most(tokens[:, :-1], WORDS_KEPT - 1), tokens[:, -1:]], dim=1)

    def pooled(self, tokens: Tensor) -> Tensor:
        for layer in self.layers:
            tokens = layer(tokens, None)
        tokens = self.norm(tokens)
        return normalize(self.head(tokens if self.is_for_pictures else tokens[:, -1]), dim=-1)

    def forward(self, tokens: Tensor) -> Tensor:
        return normalize(self.projection(self.pooled(tokens)), dim=-1)


def with_branch(branch: Branch | None, body: Any, encode: Callable[[], Tensor]) -> Tensor:
    if not branch:
        return encode()
    seen: list[Tensor] = []
    fork = body.encoder.layers[-len(branch.layers)]
    with fork.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0])):
        original = normalize(encode(), dim=-1)
    return torch.cat([original, EXTENSION_SCALE * branch(branch.condensed(seen[0]))], dim=-1)


def new_branches(network: Any) -> nn.ModuleList:
    """For pictures and for texts."""
    if network.config.model_type != "siglip":
        raise CirError("Deep training needs a SigLIP model. Train Quick, or change the model.")
    return nn.ModuleList([Branch(network.vision_model), Branch(network.text_model)])


def save_branches(branches: nn.ModuleList, file: Path) -> None:
    save_file({name: value.half().cpu() for name, value in branches.state_dict().items()}, file)


def load_branches(network: Any, file: Path | None) -> tuple[Any, Any]:
    if not file:
        return None, None
    branches = new_branches(network)
    try:
        branches.load_state_dict(load_file(file))
    except (SafetensorError, RuntimeError):
        raise CirError("The tuned encoders do not fit their model. Train them again.") from None
    for_pictures, for_texts = branches.eval().requires_grad_(False)
    return for_pictures, for_texts


def _at_most(tokens: Tensor, count: int) -> Tensor:
    while (length := tokens.shape[1]) > count:
        tokens = merged(tokens, min(length - count, max(1, length // 4)))
    return tokens
