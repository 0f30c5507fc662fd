"""Rescale a transformer so that it survives int8, without changing what it computes.

A few channels carry values a hundred times the rest, and one int8 scale for the whole activation
rounds the others away. SmoothQuant (Xiao et al., ICML 2023) divides each channel by a factor and
multiplies the next layer's weights by it. Here each channel is also centred where that is free.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

Ranges = dict[nn.Module, tuple[Tensor, Tensor]]


class Scale(nn.Module):
    factors: Tensor

    def __init__(self, factors: Tensor) -> None:
        super().__init__()
        self.register_buffer("factors", factors)

    def forward(self, values: Tensor) -> Tensor:
        return values * self.factors


class TwoPass(nn.Module):
    """A linear layer that takes what int8 holds of its input, and then what was rounded away."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight = nn.Parameter(linear.weight.T.contiguous(), requires_grad=False)
        self.bias = linear.bias

    def forward(self, values: Tensor) -> Tensor:
        # The step of ONNX's DynamicQuantizeLinear, so that the first pass loses nothing more.
        step = (values.max().clamp(min=1e-6) - values.min().clamp(max=0)) / 255
        coarse = (values / step).round() * step
        return coarse @ self.weight + (values - coarse) @ self.weight + self.bias


def refine_first_layer(layers: Any) -> None:
    """Double the precision of a smoothed image tower's first MLP.

    On a plain backdrop most patches are alike, and what little tells them apart there decides the
    vector. Rounding it costs more than rounding all the other layers together.
    """
    mlp = layers[0].mlp
    mlp.fc1, mlp.fc2[-1] = TwoPass(mlp.fc1), TwoPass(mlp.fc2[-1])


def smooth(layers: Any, calibrate: Callable[[], object]) -> None:
    """Rescale encoder layers in place, for the activations that `calibrate` sends through them."""
    ranges = _input_ranges(layers, calibrate)
    for layer in layers:
        attention, mlp = layer.self_attn, layer.mlp
        _fold(layer.layer_norm1, [attention.q_proj, attention.k_proj, attention.v_proj], ranges)
        _fold(attention.v_proj, [attention.out_proj], ranges)  # Attention only averages values.
        _fold(layer.layer_norm2, [mlp.fc1], ranges)

        # Nothing folds through GELU, so this scaling costs a multiplication. Quiet channels are
        # not amplified: their negative lobe would take up the range that was won.
        low, high = ranges[mlp.fc2]
        factors = _factors(torch.maximum(high, -low), [mlp.fc2], strength=0.6)
        factors = (factors / factors.median()).clamp(min=1)
        mlp.fc2.weight.mul_(factors)
        mlp.fc2 = nn.Sequential(Scale(1 / factors), mlp.fc2)


def _input_ranges(layers: nn.Module, calibrate: Callable[[], object]) -> Ranges:
    ranges: Ranges = {}

    def record(module: nn.Module, inputs: tuple[Tensor]) -> None:
        low, high = inputs[0].flatten(0, 1).aminmax(dim=0)
        known_low, known_high = ranges.get(module, (low, high))
        ranges[module] = (torch.minimum(low, known_low), torch.maximum(high, known_high))

    linears = [module for module in layers.modules() if isinstance(module, nn.Linear)]
    hooks = [linear.register_forward_pre_hook(record) for linear in linears]
    calibrate()
    for hook in hooks:
        hook.remove()
    return ranges


def _fold(producer: nn.LayerNorm | nn.Linear, consumers: list[nn.Linear], ranges: Ranges) -> None:
    low, high = ranges[consumers[0]]
    centre = (low + high) / 2
    factors = _factors(high - centre, consumers, strength=0.5)
    for consumer in consumers:
        consumer.bias.add_(consumer.weight @ centre)
        consumer.weight.mul_(factors)
    producer.bias.sub_(centre).div_(factors)
    producer.weight.div_(factors[:, None] if isinstance(producer, nn.Linear) else factors)


def _factors(amplitude: Tensor, consumers: list[nn.Linear], strength: float) -> Tensor:
    weight = torch.cat([consumer.weight for consumer in consumers]).norm(dim=0)
    factors: Tensor = (amplitude.clamp(min=1e-3) / weight.clamp(min=1e-5)) ** strength
    return factors
