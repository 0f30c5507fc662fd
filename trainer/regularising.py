"""Multi-grained uncertainty regularisation (Chen et al., arXiv 2211.07394), for any method.

Feedback seldom singles out one picture. So early in a run the targets are blurred with noise,
and as it goes on the exact targets count for more.
"""

import math
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import normalize

from trainer.method import Run

# Of a coordinate of the paper's vectors, which have 512 and a length of 4.
PAPER_SPREAD = 4 / math.sqrt(512)

Matching = Callable[[Tensor], Tensor]  # from the pictures' vectors to the loss


def matched(run: Run, matching: Matching, pictures: Tensor, progress: float) -> Tensor:
    """The loss, with the run's regularisation. `progress` goes from 0 to 1."""
    if run.options.regularisation == "uncertainty":
        return with_uncertainty(matching, pictures.float(), progress)
    return matching(pictures)


def with_uncertainty(matching: Matching, pictures: Tensor, progress: float) -> Tensor:
    # The noise is not in proportion to a vector's size, so it is added at the paper's scale.
    scale = PAPER_SPREAD / pictures.detach().std().clamp(min=1e-6)
    blurred = jittered(scale * pictures)
    spread = blurred.std()
    # The authors' code leaves them 5.7 times as long. Those two temperatures wreck a short run.
    restored = normalize(blurred) * pictures.norm(dim=1, keepdim=True)
    coarse = (torch.exp(-spread) * matching(restored) + spread) / 2
    share = coarse_share(progress)
    return share * coarse + (1 - share) * matching(pictures)


def jittered(vectors: Tensor) -> Tensor:
    spread, mean = torch.std_mean(vectors, dim=1, keepdim=True)
    gain = 1 + spread * torch.randn_like(vectors)
    shift = mean + spread * torch.randn_like(vectors)
    return gain * (vectors - mean) / (spread + 1e-6) + shift


def coarse_share(progress: float) -> float:
    return math.exp(-progress)
