"""A checkpoint's two towers as torch modules. The network itself is transformers' definition."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers.models.auto.image_processing_auto import AutoImageProcessor

from desktop_cir.encoders.branches import Branch, with_branch
from desktop_cir.encoders.model import Preprocessing
from desktop_cir.errors import CirError


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Around transformers' loaders: keep them quiet, and name the folder if they fail."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        yield
    except Exception as error:  # Each file format has errors of its own.
        cause = str(error).strip().partition("\n")[0]
        raise CirError(f"The model in {folder} does not load ({cause}). Copy it again.") from None


def load_checkpoint(folder: Path) -> tuple[Any, Any]:
    """The float32 network and its image processor."""
    with loading(folder):
        network = transformers.AutoModel.from_pretrained(
            folder, local_files_only=True, dtype=torch.float32
        )
        processor = AutoImageProcessor.from_pretrained(folder, local_files_only=True, backend="pil")
    return network.eval().requires_grad_(False), processor


def preprocessing_of(network: Any, processor: Any) -> Preprocessing:
    return Preprocessing(
        side=network.config.vision_config.image_size,
        shortest_edge=processor.size.get("shortest_edge"),
        resample=int(processor.resample),
    )


class ImageTower(torch.nn.Module):
    """Batches of RGB bytes to vectors. Bytes are a quarter as much to send to a GPU as floats."""

    mean: torch.Tensor
    deviation: torch.Tensor

    def __init__(self, network: Any, processor: Any, branch: Branch | None = None) -> None:
        super().__init__()
        self.body, self.branch = network.vision_model, branch
        self.projection = getattr(network, "visual_projection", torch.nn.Identity())
        self.register_buffer("mean", torch.tensor(processor.image_mean).view(3, 1, 1) * 255)
        self.register_buffer("deviation", torch.tensor(processor.image_std).view(3, 1, 1) * 255)

    def forward(self, pixels: torch.Tensor) -> Any:
        scaled = (pixels.permute(0, 3, 1, 2).to(self.mean.dtype) - self.mean) / self.deviation
        return with_branch(
            self.branch,
            self.body,
            lambda: self.projection(self.body(pixel_values=scaled).pooler_output),
        )


class TextTower(torch.nn.Module):
    """Token embeddings to vectors, so that the large token table can stay on disk.

    The ids come too, because CLIP pools at its end token.
    """

    def __init__(self, network: Any, branch: Branch | None = None) -> None:
        super().__init__()
        self.body, self.branch = network.text_model, branch
        self.projection = getattr(network, "text_projection", torch.nn.Identity())

    def forward(self, ids: torch.Tensor, embeddings: torch.Tensor) -> Any:
        with self.body.embeddings.token_embedding.register_forward_hook(lambda *_: embeddings):
            return with_branch(
                self.branch,
                self.body,
                lambda: self.projection(self.body(input_ids=ids).pooler_output),
            )
