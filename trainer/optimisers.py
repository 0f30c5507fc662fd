"""The optimisers that Nguyen (2024) compares, and AdamW."""

from typing import Any

import torch

# Methods state their rates for Adam. The paper gives SGD a hundred times as much.
SGD_PACE = 100
MOMENTUM, BETAS = 0.9, (0.9, 0.98)
LONGEST_GRADIENT = 1.0


def make_optimiser(name: str, groups: list[dict[str, Any]]) -> torch.optim.Optimizer:
    if name == "adamw":
        return torch.optim.AdamW(groups, betas=BETAS, fused=True)
    if name == "radam":
        return torch.optim.RAdam(groups, betas=BETAS, decoupled_weight_decay=True, foreach=True)
    # Momentum adds a step up 1 / (1 - MOMENTUM) times, its decay included.
    decay = (1 - MOMENTUM) / SGD_PACE
    paced = [
        {**group, "lr": SGD_PACE * group["lr"], "weight_decay": decay * group["weight_decay"]}
        for group in groups
    ]
    optimiser = torch.optim.SGD(paced, momentum=MOMENTUM, nesterov=name == "nesterov", fused=True)
    optimiser.register_step_pre_hook(clip)  # Its steps have no bound of their own.
    return optimiser


def parameter_groups(module: torch.nn.Module, rate: float, decay: float) -> list[dict[str, Any]]:
    """Only matrices decay."""
    matrices = [each for each in module.parameters() if each.ndim > 1]
    rest = [each for each in module.parameters() if each.ndim <= 1]
    return [
        {"params": matrices, "lr": rate, "weight_decay": decay},
        {"params": rest, "lr": rate, "weight_decay": 0.0},
    ]


def clip(optimiser: torch.optim.Optimizer, *_: object) -> None:
    parameters = (each for group in optimiser.param_groups for each in group["params"])
    torch.nn.utils.clip_grad_norm_(parameters, LONGEST_GRADIENT)
