"""The text as a rotation of the picture in complex space.

The design is Jaiswal, Liu and Frommholz's. They give no widths or weights, so those are ComposeAE's
(Anwaar et al., WACV 2021). The skip connections are ours: without them, a few thousand labels are
spent on learning to pass the picture through. A complex tensor is a pair, as ONNX has no such type.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import conv1d, cross_entropy, mse_loss

from trainer.dropout import Dropout
from trainer.published.compositor import WIDTH, Compositor, two_layers
from trainer.scorer import is_given

REBUILDING, SYMMETRY = 0.1, 0.01
SYMMETRY_ROWS = 32  # of a batch. It weighs too little to double the work for.
CHANNELS, POOLED_LENGTH = 32, 16  # of the complex convolution


class Complex(NamedTuple):
    real: Tensor
    imaginary: Tensor


def rotated(numbers: Complex, angles: Tensor) -> Complex:
    (real, imaginary), cosine, sine = numbers, angles.cos(), angles.sin()
    return Complex(real * cosine - imaginary * sine, real * sine + imaginary * cosine)


class ComplexConvolution(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(2, outputs, inputs, 3) / (6 * inputs) ** 0.5)

    def forward(self, numbers: Complex) -> Tensor:
        """The real channels, and then the imaginary ones."""
        real, imaginary = self.weight
        both = torch.cat([torch.cat([real, -imaginary], 1), torch.cat([imaginary, real], 1)])
        return conv1d(torch.cat(list(numbers), dim=1), both, padding=1)


class Rotation(nn.Module):
    def __init__(self, is_complex: bool) -> None:
        super().__init__()
        self._is_complex = is_complex
        self.angles, self.amplitudes = _mapping(dropout=0), _mapping(dropout=0.5)

    def forward(self, picture: Tensor, text: Tensor, sign: int) -> tuple[Complex, Tensor, Tensor]:
        """The need, its amplitudes and its angles. A sign of -1 gives the conjugate rotation."""
        amplitudes, angles = picture + self.amplitudes(picture), sign * self.angles(text)
        if not self._is_complex:  # The ablation only sets the two side by side.
            return Complex(amplitudes, angles), amplitudes, angles
        return rotated(Complex(amplitudes, 0 * amplitudes), angles), amplitudes, angles


class Mapping(nn.Module):
    """The paper's f."""

    def __init__(self, is_complex: bool) -> None:
        super().__init__()
        self.rotation, self.back = Rotation(is_complex), two_layers(2 * WIDTH, WIDTH, WIDTH)
        self.straight = nn.Linear(2 * WIDTH, WIDTH)
        self.straight.weight.data.copy_(torch.eye(WIDTH).repeat(1, 2))
        self.share = nn.Parameter(torch.tensor(1.0))

    def forward(self, picture: Tensor, text: Tensor, sign: int) -> Tensor:
        need = torch.cat(self.rotation(picture, text, sign)[0], dim=1)
        return torch.as_tensor(self.share * (self.straight(need) + self.back(need)))


class Guidance(nn.Module):
    """The paper's f_l, which also sees the picture itself."""

    def __init__(self, is_complex: bool) -> None:
        super().__init__()
        self.rotation, self.convolution = Rotation(is_complex), ComplexConvolution(4, CHANNELS)
        self.back = two_layers(2 * CHANNELS * POOLED_LENGTH, WIDTH, WIDTH)
        self.share = nn.Parameter(torch.tensor(1.0))

    def forward(self, picture: Tensor, text: Tensor, sign: int) -> Tensor:
        need, amplitudes, angles = self.rotation(picture, text, sign)
        real = torch.stack([need.real, amplitudes, angles, picture], dim=1)
        imaginary = torch.cat([need.imaginary[:, None], torch.zeros_like(real[:, 1:])], dim=1)
        local = self.convolution(Complex(real, imaginary))
        pooled = nn.functional.max_pool1d(local, WIDTH // POOLED_LENGTH)
        return torch.as_tensor(self.share * self.back(pooled.flatten(1)))


class Hilbert(Compositor):
    def __init__(self, variant: str = "full") -> None:
        super().__init__()
        kinds = [Mapping] * (variant != "no-mapping") + [Guidance] * (variant != "no-guidance")
        self.branches = nn.ModuleList(kind(variant != "real") for kind in kinds)
        self.decoders = nn.ModuleList(two_layers(WIDTH, WIDTH, WIDTH) for _ in range(2))
        self._is_symmetric = variant != "no-symmetry"

    def forward(self, reference: Tensor, text: Tensor, sign: int = 1) -> Tensor:
        picture = reference.mean(dim=1)
        return torch.stack([branch(picture, text, sign) for branch in self.branches]).sum(dim=0)

    def side_loss(self, reference: Tensor, text: Tensor, target: Tensor, query: Tensor) -> Tensor:
        loss = REBUILDING * self.rebuilding_loss(reference, text, query)
        if self._is_symmetric:
            some = (each[:SYMMETRY_ROWS] for each in (reference, text, target))
            loss = loss + SYMMETRY * self.symmetry_loss(*some)
        return loss

    def rebuilding_loss(self, reference: Tensor, text: Tensor, query: Tensor) -> Tensor:
        pairs = zip(self.decoders, (reference.mean(dim=1), text), strict=True)
        errors = [mse_loss(decode(query).float(), was.detach().float()) for decode, was in pairs]
        return errors[0] + errors[1]

    def symmetry_loss(self, reference: Tensor, text: Tensor, target: Tensor) -> Tensor:
        """The conjugate rotation must lead from each target back to its reference."""
        scores = self.scaled(self(target, text, -1)) @ self.view(reference).T
        rows = torch.arange(len(scores), device=scores.device)
        losses = cross_entropy(scores.float(), rows, reduction="none")
        return (losses * is_given(reference.flatten(1))[:, 0]).mean()


def _mapping(dropout: float) -> nn.Sequential:
    return nn.Sequential(
        nn.BatchNorm1d(WIDTH),
        nn.Linear(WIDTH, WIDTH),
        Dropout(dropout),
        nn.ReLU(),
        nn.Linear(WIDTH, WIDTH),
    )
