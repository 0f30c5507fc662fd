"""The image encoder for a device."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import Literal, Protocol

from desktop_cir.arrays import Floats, Pixels
from desktop_cir.encoders import store
from desktop_cir.encoders.device import Device
from desktop_cir.encoders.model import COMPANION, Model
from desktop_cir.progress import Listener, ignore

Speed = Literal["normal", "fast"]


class ImageEncoder(Protocol):
    batch_size: int
    is_hasty: bool  # It gives up some quality for speed.

    def __call__(self, pictures: Sequence[Pixels]) -> Floats:
        """A unit vector for each preprocessed picture, in order. Any thread may call."""


def image_encoder(
    model: Model, device: Device, listener: Listener = ignore, speed: Speed = "normal"
) -> ImageEncoder:
    """A GPU has only one speed, since it waits for the decoders anyway."""
    # Imported late: a rescan needs neither runtime, and a CPU never needs torch.
    if device.kind == "cpu":
        from desktop_cir.encoders.cpu import CpuImageEncoder

        fast_tower = store.fast_tower(model, listener) if speed == "fast" else None
        return with_companion(CpuImageEncoder(model, fast_tower=fast_tower), model)
    with ThreadPoolExecutor(1) as meanwhile:  # Both take seconds.
        meanwhile.submit(import_module, "desktop_cir.encoders.gpu")
        checkpoint = store.checkpoint_of(model, listener)
    from desktop_cir.encoders.gpu import GpuImageEncoder

    return with_companion(GpuImageEncoder(model, checkpoint, device.kind), model)


def with_companion(encoder: ImageEncoder, model: Model) -> ImageEncoder:
    from desktop_cir.encoders.companion import Accompanied

    file = model.folder / COMPANION
    return Accompanied(encoder, file) if file.exists() else encoder
