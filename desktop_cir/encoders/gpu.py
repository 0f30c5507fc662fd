"""Run a model's image tower with torch at half precision."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import torch

from desktop_cir.arrays import Floats, Pixels, unit
from desktop_cir.encoders import checkpoints
from desktop_cir.encoders.branches import load_branches
from desktop_cir.encoders.cpu import CpuImageEncoder
from desktop_cir.encoders.model import Model
from desktop_cir.encoders.towers import ImageTower, load_checkpoint
from desktop_cir.errors import CirError
from desktop_cir.progress import Listener, ignore


class GpuImageEncoder:
    """When the GPU runs out of memory it tries smaller batches, and in the end the CPU."""

    batch_size = 128

    def __init__(self, model: Model, device: str, listener: Listener = ignore) -> None:
        self._model, self._device = model, device
        checkpoint = replace(checkpoints.obtain(model.source, listener), extension=model.extension)
        if checkpoint.fingerprint() != model.fingerprint:
            raise CirError(
                f"The model at {model.source} has changed since this library was indexed. "
                "Put it back, choose it as the model again, or use the CPU."
            )
        network, processor = load_checkpoint(checkpoint.folder)
        branch, _ = load_branches(network, checkpoint.branches)
        self._tower = ImageTower(network, processor, branch).half()
        self._one_at_a_time = threading.Lock()
        self.pictures_that_fit = self.batch_size

    def __call__(self, pictures: Sequence[Pixels]) -> Floats:
        with self._one_at_a_time:  # Two batches would need twice the memory.
            return self._encode(pictures)

    def _encode(self, pictures: Sequence[Pixels]) -> Floats:
        while size := self.pictures_that_fit:
            try:
                starts = range(0, len(pictures), size)
                vectors = np.concatenate([self._run(pictures[i : i + size]) for i in starts])
            except RuntimeError as error:
                # CUDA has a class for this, but MPS and CUDA's own start-up only have the words.
                if "out of memory" not in str(error):
                    raise
                self.pictures_that_fit = min(size, len(pictures)) // 2
                continue
            # Half precision overflows in some checkpoints, and a NaN would poison every search.
            return unit(vectors) if np.isfinite(vectors).all() else self._cpu(pictures)
        return self._cpu(pictures)

    @torch.inference_mode()
    def _run(self, pictures: Sequence[Pixels]) -> Floats:
        pixels = torch.from_numpy(np.stack(pictures)).to(self._device)
        return np.asarray(self._tower.to(self._device)(pixels).float().cpu().numpy())

    @cached_property
    def _cpu(self) -> CpuImageEncoder:
        return CpuImageEncoder(self._model)
