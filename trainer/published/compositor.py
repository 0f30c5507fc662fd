"""What the published compositors have in common, and two baselines."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

WIDTH = 512
LENGTH = 4.0  # of queries and pictures alike, so that a score is 16 times a cosine


class Compositor(nn.Module):
    """Pictures come as maps, batch x positions x width. A stored vector has one position."""

    def __init__(self, *, learns_length: bool = True) -> None:
        super().__init__()
        self.length = nn.Parameter(torch.tensor(LENGTH), requires_grad=learns_length)

    def forward(self, reference: Tensor, text: Tensor) -> Tensor:
        """The query, at any length."""
        raise NotImplementedError

    def scaled(self, vectors: Tensor) -> Tensor:
        return self.length * normalize(vectors.float())

    def view(self, pictures: Tensor) -> Tensor:
        return self.scaled(pictures.mean(dim=1))

    def side_loss(self, reference: Tensor, text: Tensor, target: Tensor, query: Tensor) -> Tensor:
        """What is minimised besides the matching of queries and targets."""
        return query.new_zeros(())


class Tirg(Compositor):
    """A gated reference plus a residual (Vo et al., CVPR 2019)."""

    def __init__(self) -> None:
        super().__init__()
        self.gate = nn.Sequential(nn.BatchNorm1d(2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH))
        self.residual = two_layers(2 * WIDTH, 2 * WIDTH, WIDTH)
        self.shares = nn.Parameter(torch.tensor([1.0, 10.0]))

    def forward(self, reference: Tensor, text: Tensor) -> Tensor:
        picture = reference.mean(dim=1)
        both = torch.cat([picture, text], dim=1)
        kept = self.gate(both).sigmoid() * picture
        return torch.as_tensor(self.shares[0] * kept + self.shares[1] * self.residual(both))


class Film(Compositor):
    """The text scales and shifts each feature (Perez et al., AAAI 2018)."""

    def __init__(self) -> None:
        super().__init__()
        self.modulation = nn.Linear(WIDTH, 2 * WIDTH)

    def forward(self, reference: Tensor, text: Tensor) -> Tensor:
        scale, shift = self.modulation(text).chunk(2, dim=1)
        return torch.as_tensor((1 + scale) * reference.mean(dim=1) + shift)


def two_layers(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.BatchNorm1d(inputs),
        nn.ReLU(),
        nn.Linear(inputs, hidden),
        nn.ReLU(),
        nn.Linear(hidden, outputs),
    )
