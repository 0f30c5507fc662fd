"""The image encoder for a device."""

from collections.abc import Sequence
from typing import Protocol

from desktop_cir.arrays import Floats, Pixels
from desktop_cir.encoders.device import Device
from desktop_cir.encoders.model import COMPANION, Model
from desktop_cir.progress import Listener, ignore


class ImageEncoder(Protocol):
    batch_size: int

    def __call__(self, pictures: Sequence[Pixels]) -> Floats:
        """A unit vector for each preprocessed picture, in order. Any thread may call."""


def image_encoder(model: Model, device: Device, listener: Listener = ignore) -> ImageEncoder:
    # Imported late: a rescan needs neither runtime, and a CPU never needs torch.
    if device.kind == "cpu":
        from desktop_cir.encoders.cpu import CpuImageEncoder

        return with_companion(CpuImageEncoder(model), model)
    from desktop_cir.encoders.gpu import GpuImageEncoder

    return with_companion(GpuImageEncoder(model, device.kind, listener), model)


def with_companion(encoder: ImageEncoder, model: Model) -> ImageEncoder:
    from desktop_cir.encoders.companion import Accompanied

    file = model.folder / COMPANION
    return Accompanied(encoder, file) if file.exists() else encoder
