"""Fixed linear maps that bring vectors down to the directions that matter, at unit spread."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from trainer.scorer import is_given, principal_axes

FEATURE_RIDGE, TARGET_RIDGE = 8.0, 5.0
CORRELATION_POWER = 1.5
WHITENING, WHITENING_FLOOR = 0.1, 0.1


class Projection(nn.Module):
    mean: Tensor
    matrix: Tensor

    def __init__(self, vectors: Tensor, matrix: Tensor) -> None:
        super().__init__()
        self.width = matrix.shape[1]
        self.register_buffer("mean", vectors.mean(dim=0))
        self.register_buffer("matrix", matrix.contiguous().clone())
        self.matrix /= self(vectors).std().clamp(min=1e-6)

    def forward(self, vectors: Tensor) -> Tensor:
        return normalize(vectors - self.mean) @ self.matrix * is_given(vectors)


def principal(vectors: Tensor, width: int) -> Projection:
    spreads, axes = principal_axes(vectors)
    return Projection(vectors, (axes * (spreads + WHITENING_FLOOR) ** -WHITENING)[:, -width:])


def canonical(clues: Sequence[Tensor], targets: Tensor, width: int) -> Projection:
    """The directions of a target that its search's clues can predict, each weighted by how well.

    This is canonical correlation analysis. Lighting and camera angle make up much of a vector and
    are nothing that feedback asks for, so they drop out.
    """
    searches = torch.cat([normalize(each - each.mean(dim=0)) for each in clues], dim=1)
    searches, centred = searches - searches.mean(dim=0), normalize(targets - targets.mean(dim=0))
    of_searches, of_targets = _root(searches, FEATURE_RIDGE), _root(centred, TARGET_RIDGE)
    cross = torch.linalg.solve_triangular(of_searches, searches.T @ centred, upper=False)
    cross = torch.linalg.solve_triangular(of_targets, cross.T, upper=False)
    squares, axes = torch.linalg.eigh(cross @ cross.T)
    axes = torch.linalg.solve_triangular(of_targets.T, axes, upper=True)
    weights = squares.clamp(min=0) ** (CORRELATION_POWER / 2)
    return Projection(targets, (axes * weights)[:, -width:])


def _root(vectors: Tensor, ridge: float) -> Tensor:
    gram = vectors.T @ vectors + ridge * torch.eye(vectors.shape[1])
    return torch.as_tensor(torch.linalg.cholesky(gram))
