"""Where and how precisely torch works."""

import time
from contextlib import AbstractContextManager
from functools import cache

import torch

from desktop_cir.encoders.device import Device

# That training reaches of a bare matrix product's speed. In bfloat16, the other work weighs more.
SHARE_OF_PEAK, SHARE_OF_PEAK_IN_BFLOAT16 = 0.9, 0.5


def mixed_precision(device: Device) -> AbstractContextManager[object]:
    """bfloat16 where the hardware has it. It has float32's range, so losses need no scaling."""
    return torch.autocast(device.kind.partition(":")[0], torch.bfloat16, _has_bfloat16(device))


def round_weights(frozen: torch.nn.Module, device: Device) -> None:
    """Do once what mixed precision would do to frozen weights in every batch."""
    for module in frozen.modules():
        if isinstance(module, torch.nn.Linear) and _has_bfloat16(device):
            module.bfloat16()


def seconds_for(operations: float, device: Device) -> float:
    share = SHARE_OF_PEAK_IN_BFLOAT16 if _has_bfloat16(device) else SHARE_OF_PEAK
    return operations / (share * flops(device))


@cache
def flops(device: Device) -> float:
    """How many operations of a large matrix product this device does in a second."""
    size = 1024 if device.kind == "cpu" else 4096
    matrix, best = torch.randn(size, size, device=device.kind), float("inf")
    with mixed_precision(device):
        for _ in range(8):
            start = time.perf_counter()
            (matrix @ matrix)[0, 0].item()
            best = min(best, time.perf_counter() - start)
    return float(2 * size**3 / best)


def _has_bfloat16(device: Device) -> bool:
    if device.kind == "cpu":  # Elsewhere torch emulates it, more slowly than float32.
        return bool(torch.cpu._is_avx512_bf16_supported())
    return device.kind != "mps" and torch.cuda.is_bf16_supported(including_emulation=False)
