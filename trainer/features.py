"""What frozen encoders make of the labels: computed once, and kept on disk."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from desktop_cir.indexing.flow import Meter
from desktop_cir.search.marks import Shown
from trainer.bench import Bench
from trainer.method import Run
from trainer.precision import mixed_precision

Features = NDArray[np.float16]  # a row for each item

BATCH_ON_CPU, BATCH_ON_GPU = 16, 128
BATCHES_PER_RECEIPT = 8


def pixels_of(bench: Bench, pictures: Sequence[Shown]) -> Tensor:
    pixels = [bench.searcher.embedder.pixels(each.source, each.crop) for each in pictures]
    return torch.from_numpy(np.stack(pixels)).to(bench.run.device.kind)


def kept[T](
    run: Run, file: Path, label: str, items: Sequence[T], encode: Callable[[Sequence[T]], Tensor]
) -> Features:
    """A stopped run goes on from the count in the receipt."""
    file.parent.mkdir(parents=True, exist_ok=True)
    receipt = file.with_suffix(".count")
    done = int(receipt.read_text() or 0) if receipt.exists() else 0
    size = BATCH_ON_CPU if run.device.kind == "cpu" else BATCH_ON_GPU
    meter = Meter(label, len(items) - done, run.listener)
    with file.open("r+b" if done else "wb") as stream, torch.no_grad(), mixed_precision(run.device):
        for batch, start in enumerate(range(done, len(items), size), 1):
            rows = encode(items[start : start + size]).half().contiguous().cpu().numpy()
            if start == 0:
                header = np.lib.format.header_data_from_array_1_0(rows)
                np.lib.format.write_array_header_1_0(
                    stream, {**header, "shape": (len(items), *rows.shape[1:])}
                )
            elif start == done:
                stream.seek(0)
                np.lib.format.read_magic(stream)
                np.lib.format.read_array_header_1_0(stream)
                stream.seek(done * rows[0].nbytes, 1)
            stream.write(rows.data)
            if batch % BATCHES_PER_RECEIPT == 0 or start + size >= len(items):
                stream.flush()
                receipt.write_text(str(start + len(rows)))
            meter.advance(len(rows))
    return np.load(file, mmap_mode="r")  # type: ignore[no-any-return]
