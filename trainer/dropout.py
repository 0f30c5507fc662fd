"""Dropout that does not take a third of a training step."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """On a CPU, torch draws a whole number for each element. A byte is four times as quick."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self._share, self._least = share, round(256 * share)

    def forward(self, values: Tensor) -> Tensor:
        if not (self.training and values.is_cpu):
            return nn.functional.dropout(values, self._share, self.training)
        words = torch.empty(values.numel() // 8 + 1, dtype=torch.int64)
        lots = words.random_(-(2**63), None).view(torch.uint8)[: values.numel()].view(values.shape)
        return values * (lots >= self._least).to(values.dtype).mul_(256 / (256 - self._least))
