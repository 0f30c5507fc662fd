"""The checkpoints from which a stopped run resumes."""

import json
from dataclasses import astuple
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from trainer.report import Point


def save_checkpoint(
    file: Path, module: nn.Module, optimiser: torch.optim.Optimizer, curve: list[Point]
) -> None:
    tensors = {f"module/{name}": value for name, value in module.state_dict().items()}
    for number, state in optimiser.state_dict()["state"].items():
        tensors |= {f"{number}/{name}": value for name, value in state.items()}
    draft = file.with_suffix(".draft")
    contiguous = {name: value.contiguous() for name, value in tensors.items()}
    save_file(contiguous, draft, {"curve": json.dumps([astuple(point) for point in curve])})
    draft.replace(file)


def resume(file: Path, module: nn.Module, optimiser: torch.optim.Optimizer) -> list[Point]:
    """Restore both, and return the curve so far. Without a whole checkpoint that is empty."""
    parts: dict[str, dict[str, Tensor]] = {}
    try:
        with safe_open(file, "pt") as stored:
            curve = [Point(*point) for point in json.loads(stored.metadata()["curve"])]
            for key in stored.keys():  # noqa: SIM118 (it is no mapping)
                owner, _, name = key.partition("/")
                parts.setdefault(owner, {})[name] = stored.get_tensor(key).clone()
    except (FileNotFoundError, SafetensorError):
        return []
    module.load_state_dict(parts.pop("module"))
    states = {int(number): state for number, state in parts.items()}
    optimiser.load_state_dict({**optimiser.state_dict(), "state": states})
    # Fused optimisers pair values by their place in memory, and a ResNet's lie channels last.
    for parameter, state in optimiser.state.items():
        for name, value in state.items():
            if value.ndim:
                state[name] = torch.empty_like(parameter).copy_(value)
    return curve
