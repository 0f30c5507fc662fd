"""Run a model's exported towers with ONNX Runtime.

Each input runs alone, and in bulk on one thread. That is faster than sharing threads within a
batch, and the int8 scales, which are found at run time, never depend on what else is encoded.
"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from desktop_cir.arrays import Floats, Ids, Pixels, unit
from desktop_cir.encoders.device import CORES
from desktop_cir.encoders.model import IMAGE_TOWER, TEXT_TOWER, Model
from desktop_cir.encoders.tokens import Tokenizer

onnxruntime.disable_telemetry_events()  # For Windows, where the environment switch does not apply.


def open_graph(file: Path, threads: int = 1) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(
        os.fspath(file), options, providers=["CPUExecutionProvider"]
    )


class Session:
    """A graph that is given the inputs of one picture, text or search at a time. Thread-safe."""

    def __init__(self, file: Path, threads: int = 1) -> None:
        self._session = open_graph(file, threads)
        self._names = [argument.name for argument in self._session.get_inputs()]

    def __call__(self, *inputs: NDArray[Any]) -> Floats:
        return unit(self.output(*inputs))

    def output(self, *inputs: NDArray[Any]) -> Floats:
        feed = {name: array[None] for name, array in zip(self._names, inputs, strict=True)}
        return np.asarray(self._session.run(None, feed)[0][0])


class CpuImageEncoder:
    batch_size = 8 * CORES

    def __init__(
        self, model: Model, threads_per_picture: int = 1, fast_tower: Path | None = None
    ) -> None:
        self._session = Session(fast_tower or model.folder / IMAGE_TOWER, threads_per_picture)
        self.is_hasty = bool(fast_tower)

    def __call__(self, pictures: Sequence[Pixels]) -> Floats:
        return np.stack(list(encoder_threads().map(self._session, pictures)))


class TextEncoder:
    def __init__(self, model: Model, threads_per_text: int = 1) -> None:
        tokenizer = encoder_threads().submit(Tokenizer, model.folder, model.tokens)
        self._session = Session(model.folder / TEXT_TOWER, threads_per_text)
        self._table = model.token_table()
        self._tokenize, self._dimensions = tokenizer.result(), model.dimensions

    def __call__(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text. A long text gets the mean of its pieces."""
        pieces = [
            [encoder_threads().submit(self._encode_row, row) for row in self._tokenize(text)]
            for text in texts
        ]
        return unit(np.stack([sum(piece.result() for piece in text) for text in pieces]))

    def around(self, frame: tuple[str, str], word: Floats) -> Floats:
        """The vector of a text that has this token embedding between its two parts."""
        rows, slots = self._tokenize.with_slot(*frame)
        embeddings = np.where(slots[..., None], word, self._table[rows])
        return unit(np.sum(list(map(self._encode_row, rows, embeddings)), axis=0))

    def _encode_row(self, ids: Ids, embeddings: Floats | None = None) -> Floats:
        tokens = self._table[ids] if embeddings is None else embeddings
        vector = self._session(ids, tokens.astype(np.float32))
        return np.pad(vector, (0, self._dimensions - len(vector)))  # for a companion


@cache
def encoder_threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(CORES, thread_name_prefix="encoder")
