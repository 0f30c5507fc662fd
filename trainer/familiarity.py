"""How far a picture is of a kind that the labels showed. What was learned counts only that far."""

import torch
from torch import Tensor, nn

LANDMARKS = 256
# Cosines to the nearest landmark: all but this share of the labelled pictures count in full,
UNUSUAL_SHARE = 0.005
FADE = 0.03  # and a picture that lies this much further off does not count at all.


class Familiarity(nn.Module):
    landmarks: Tensor

    def __init__(self, labelled: Tensor) -> None:
        super().__init__()
        chosen = torch.linspace(0, len(labelled) - 1, min(LANDMARKS, len(labelled))).long()
        self.register_buffer("landmarks", labelled[chosen])
        nearness = labelled @ self.landmarks.T
        nearness[chosen, torch.arange(len(chosen))] = -1
        self.full_from = float(nearness.amax(dim=1).quantile(UNUSUAL_SHARE))

    def forward(self, vectors: Tensor) -> Tensor:
        nearest = (vectors @ self.landmarks.T).amax(dim=1, keepdim=True)
        return (1 + (nearest - self.full_from) / FADE).clamp(0, 1)
