"""A trained image encoder of another family, which runs beside the model's own.

As with branches, its vector follows the original one at a small scale, and only the trained
composer looks at it. A text has zeros there.
"""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from desktop_cir import sealed
from desktop_cir.arrays import Floats, Pixels, unit
from desktop_cir.encoders.cpu import Session, encoder_threads, open_graph
from desktop_cir.encoders.model import COMPANION, EXTENSION_SCALE, Model
from desktop_cir.encoders.runtimes import ImageEncoder


class Accompanied:
    """The companion runs on the CPU, wherever the model does."""

    def __init__(self, encoder: ImageEncoder, companion: Path) -> None:
        self._encoder, self._session = encoder, Session(companion)
        self.batch_size, self.is_hasty = encoder.batch_size, encoder.is_hasty

    def __call__(self, pictures: Sequence[Pixels]) -> Floats:
        added = encoder_threads().map(self._session, pictures)
        return unit(np.c_[self._encoder(pictures), EXTENSION_SCALE * np.stack(list(added))])


def assemble(original: Model, companion: Path, fingerprint: str, folder: Path) -> None:
    for file in original.folder.iterdir():
        if file.is_file() and file.name != sealed.SEAL:
            shutil.copyfile(file, folder / file.name)
    shutil.copyfile(companion, folder / COMPANION)
    width = open_graph(companion).get_outputs()[0].shape[-1]
    replace(original, fingerprint=fingerprint, dimensions=original.dimensions + width).save(folder)
