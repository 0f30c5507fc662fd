"""Run a model's image tower with torch at half precision."""

import threading
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch

from desktop_cir.arrays import Floats, Pixels, unit
from desktop_cir.encoders.branches import load_branches
from desktop_cir.encoders.checkpoints import Checkpoint
from desktop_cir.encoders.cpu import CpuImageEncoder
from desktop_cir.encoders.model import Model
from desktop_cir.encoders.towers import ImageTower, load_checkpoint


class GpuImageEncoder:
    """When the GPU runs out of memory it tries smaller batches, and in the end the CPU."""

    batch_size, is_hasty = 256, False

    def __init__(self, model: Model, checkpoint: Checkpoint, device: str) -> None:
        self._model, self._device = model, device
        network, processor = load_checkpoint(checkpoint.folder)
        branch, _ = load_branches(network, checkpoint.branches)
        self._tower = ImageTower(network, processor, branch).half()
        self._one_at_a_time = threading.Lock()
        self.pictures_that_fit = self.batch_size

    def __call__(self, pictures: Sequence[Pixels]) -> Floats:
        stacked = np.stack(pictures)  # while the GPU works on another caller's batch
        with self._one_at_a_time:  # Two batches would need twice the memory.
            vectors = self._encode(stacked)
        # Half precision overflows in some checkpoints, and a NaN would poison every search.
        if vectors is None or not np.isfinite(vectors).all():
            return self._cpu(pictures)
        return unit(vectors)

    def _encode(self, pictures: Pixels) -> Floats | None:
        while size := self.pictures_that_fit:
            try:
                starts = range(0, len(pictures), size)
                return np.concatenate([self._run(pictures[i : i + size]) for i in starts])
            except RuntimeError as error:
                # CUDA has a class for this, but MPS and CUDA's own start-up only have the words.
                if "out of memory" not in str(error):
                    raise
                self.pictures_that_fit = min(size, len(pictures)) // 2
        return None

    @torch.inference_mode()
    def _run(self, pictures: Pixels) -> Floats:
        pixels = torch.from_numpy(pictures).to(self._device)
        return np.asarray(self._tower.to(self._device)(pixels).float().cpu().numpy())

    @cached_property
    def _cpu(self) -> CpuImageEncoder:
        return CpuImageEncoder(self._model)
