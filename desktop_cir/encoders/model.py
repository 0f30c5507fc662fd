"""An installed model: its files, and the input rules that travel with its weights."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from desktop_cir.arrays import Pixels

MANIFEST = "model.json"
IMAGE_TOWER = "image.onnx"
TEXT_TOWER = "text.onnx"
TOKEN_TABLE = "token-embeddings.npy"
# A trained model has one of these extensions, whose numbers follow the original ones in a vector.
BRANCHES, COMPANION = "branches.safetensors", "companion.onnx"
# Stored versions depend on it. It moves a cosine by less than 0.002, and float16 still holds it.
EXTENSION_SCALE = 0.03


@dataclass(frozen=True)
class Preprocessing:
    """How a picture is brought to the model's square. The towers scale the values themselves."""

    side: int
    shortest_edge: int | None  # CLIP scales to this and crops the centre; SigLIP squashes.
    resample: int

    @property
    def decode_side(self) -> int:
        """The least that a reader should deliver, so that thumbnails are sharp as well."""
        return max(self.side, 288)

    def __call__(self, image: Image.Image) -> Pixels:
        box = (0.0, 0.0, float(image.width), float(image.height))
        if self.shortest_edge:
            kept = min(image.size) * min(1, self.side / self.shortest_edge)
            left, top = (image.width - kept) / 2, (image.height - kept) / 2
            box = (left, top, left + kept, top + kept)
        return np.asarray(image.resize((self.side, self.side), self.resample, box))


@dataclass(frozen=True)
class TokenLayout:
    """What surrounds a text's own tokens in the text tower's fixed-length input."""

    length: int
    prefix: list[int]
    suffix: list[int]
    padding: int
    drops_punctuation: bool


@dataclass(frozen=True)
class Model:
    folder: Path
    source: str  # What installs this model again: "hub/name@commit", or a folder.
    fingerprint: str  # Of checkpoint and preprocessing, so it names a vector space.
    dimensions: int
    preprocessing: Preprocessing
    tokens: TokenLayout
    image_precision: str
    text_precision: str

    @property
    def extension(self) -> Path | None:
        return extension_in(self.folder)

    def token_table(self) -> NDArray[np.float16]:
        """Mapped, since a text reads a few rows of hundreds of thousands."""
        return np.asarray(np.load(self.folder / TOKEN_TABLE, mmap_mode="r"))

    def save(self, folder: Path) -> None:
        fields = {name: value for name, value in asdict(self).items() if name != "folder"}
        (folder / MANIFEST).write_text(json.dumps(fields, indent=2))

    @classmethod
    def load(cls, folder: Path) -> Self:
        fields = json.loads((folder / MANIFEST).read_text())
        fields["preprocessing"] = Preprocessing(**fields["preprocessing"])
        fields["tokens"] = TokenLayout(**fields["tokens"])
        return cls(folder=folder, **fields)


def extension_in(folder: Path) -> Path | None:
    return next(filter(Path.exists, (folder / BRANCHES, folder / COMPANION)), None)
