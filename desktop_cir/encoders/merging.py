"""Average the most alike patches of a SigLIP image tower (token merging: Bolya et al., ICLR 2023).

Much of a backdrop is the same token many times over, so later layers can do with fewer.
"""

from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.utils.hooks import RemovableHandle

DEPTH = 5 / 12
MERGED_SHARE = 0.15
MERGED_SHARE_WHEN_FAST = 2 / 3


def can_merge(body: Any) -> bool:
    """CLIP's class token must not move."""
    return hasattr(body, "head")


def merge_once(body: Any) -> list[RemovableHandle]:
    """Install one step that changes almost nothing, and return what removes it."""
    if not can_merge(body):
        return []
    layers = body.encoder.layers
    layer = layers[round(DEPTH * len(layers))]

    def merge(_: object, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
        return merged(inputs[0], round(MERGED_SHARE * inputs[0].shape[1])), *inputs[1:]

    return [layer.register_forward_pre_hook(merge)]


def merge_in_every_layer(body: Any) -> None:
    """The paper's recipe: pair by attention's keys, and attend to a token by what it stands for."""
    layers, patches = body.encoder.layers, body.embeddings.num_patches
    count = round(MERGED_SHARE_WHEN_FAST * patches / len(layers))
    sizes = torch.empty(0)

    def forward(layer: Any, tokens: Tensor, *_: object, **__: object) -> Any:
        nonlocal sizes
        attention, length = layer.self_attn, tokens.shape[1]
        bias = None
        if layer is layers[0]:
            sizes = torch.ones_like(tokens[..., :1])
        else:
            bias = sizes.log().mT[:, None].expand(-1, -1, length, -1)
        keys: list[Tensor] = []
        with attention.k_proj.register_forward_hook(lambda *passed: keys.append(passed[-1])):
            tokens = tokens + attention(layer.layer_norm1(tokens), bias)[0]
        looks = torch.unflatten(keys[0], 2, (attention.num_heads, -1)).mean(dim=2)
        tokens, sizes = _merged(tokens, sizes, looks, min(count, length // 2))
        return tokens + layer.mlp(layer.layer_norm2(tokens))

    def pool_by_size(_: object, inputs: Any, options: dict[str, Any]) -> Any:
        return inputs, {**options, "key_padding_mask": sizes[..., 0].log()}

    for layer in layers:
        layer.forward = partial(forward, layer)
    body.head.attention.register_forward_pre_hook(pool_by_size, with_kwargs=True)


def merged(tokens: Tensor, count: int) -> Tensor:
    return _merged(tokens, torch.ones_like(tokens[..., :1]), tokens, count)[0]


def _merged(tokens: Tensor, sizes: Tensor, looks: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Of every second token, the `count` that look most like one of the others join it."""
    unit = torch.nn.functional.normalize(looks, dim=-1)
    likeness, partner = (unit[:, ::2] @ unit[:, 1::2].mT).max(dim=2)
    order = likeness.argsort(descending=True)
    places = torch.arange(tokens.shape[1] // 2, device=tokens.device)[:, None]
    joins = (places == partner.gather(1, order[:, :count])[:, None]).to(tokens.dtype)
    # Whole rows by number, which ONNX Runtime copies far faster than it gathers single values.
    first_rows = tokens.shape[1] * torch.arange(len(tokens), device=tokens.device)[:, None]
    leaving, kept = (first_rows + 2 * order).tensor_split([count], dim=1)
    staying = first_rows + 2 * places.T + 1
    tokens, sizes = tokens.flatten(0, 1), sizes.flatten(0, 1)
    joins = joins * sizes[leaving].mT
    grown = sizes[staying] + joins.sum(dim=2, keepdim=True)
    joined = sizes[staying] / grown * tokens[staying] + joins / grown @ tokens[leaving]
    return torch.cat([tokens[kept], joined], dim=1), torch.cat([sizes[kept], grown], dim=1)
