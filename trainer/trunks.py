"""Run the frozen part of each tower once, and keep on disk what enters its branch."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
import onnx_ir
import torch
from numpy.typing import NDArray
from onnx_ir.passes.common import RemoveUnusedNodesPass
from torch import Tensor

from desktop_cir.encoders.branches import Branch
from desktop_cir.encoders.cpu import encoder_threads, open_graph
from desktop_cir.encoders.model import IMAGE_TOWER, TEXT_TOWER, TOKEN_TABLE
from desktop_cir.encoders.tokens import Tokenizer
from desktop_cir.encoders.towers import ImageTower
from desktop_cir.search.marks import Shown
from trainer.bench import Bench
from trainer.features import Features, kept, pixels_of

NORMS_PER_LAYER = 2


class _ForkReachedError(Exception):
    def __init__(self, tokens: Tensor) -> None:
        self.tokens = tokens


def picture_tokens(
    bench: Bench, tower: ImageTower, branch: Branch, pictures: Sequence[Shown]
) -> Features:
    exported = cache(lambda: _exported_trunk(bench, IMAGE_TOWER, tower.body, branch))

    def encode(some: Sequence[Shown]) -> Tensor:
        pixels = pixels_of(bench, some)
        if bench.run.device.kind != "cpu":
            return _up_to_fork(tower.body, branch, lambda: tower(pixels))
        return exported()(pixels.numpy())

    return kept(bench.run, bench.run.work / "pictures.npy", "Preparing pictures", pictures, encode)


def text_tokens(bench: Bench, body: Any, branch: Branch, texts: Sequence[str]) -> Features:
    run, model = bench.run, bench.searcher.model
    tokenize = Tokenizer(model.folder, model.tokens)
    table = np.load(model.folder / TOKEN_TABLE, mmap_mode="r")
    exported = cache(lambda: _exported_trunk(bench, TEXT_TOWER, body, branch))

    def encode(some: Sequence[str]) -> Tensor:
        # Of a text too long for one row, the branch is tuned on the last, which is the newest.
        ids = np.stack([tokenize(text)[-1] for text in some])
        if run.device.kind != "cpu":
            on_device = torch.from_numpy(ids).to(run.device.kind)
            return _up_to_fork(body, branch, lambda: body(input_ids=on_device))
        return exported()(ids, table[ids].astype(np.float32))

    return kept(run, run.work / "texts.npy", "Preparing texts", texts, encode)


def _up_to_fork(body: Any, branch: Branch, encode: Callable[[], object]) -> Tensor:
    def stop(_: object, inputs: tuple[Tensor, ...]) -> None:
        raise _ForkReachedError(inputs[0])

    with body.encoder.layers[-len(branch.layers)].register_forward_pre_hook(stop):
        try:
            encode()
        except _ForkReachedError as reached:
            return _condensed(branch, reached.tokens)
    raise AssertionError("The tower never ran its last blocks.")


def _exported_trunk(bench: Bench, name: str, body: Any, branch: Branch) -> Callable[..., Tensor]:
    """A graph that search runs, cut at the fork. It beats torch, and errs as search will."""
    model, file = onnx_ir.load(bench.searcher.model.folder / name), bench.run.work / "trunk"
    norms = [node for node in model.graph if node.op_type == "LayerNormalization"]
    fork = norms[NORMS_PER_LAYER * (len(body.encoder.layers) - len(branch.layers))].inputs[0]
    assert fork
    fork.dtype = onnx_ir.DataType.FLOAT
    model.graph.outputs[:] = [fork]
    onnx_ir.save(RemoveUnusedNodesPass()(model).model, file, format="protobuf")
    session = open_graph(file)
    names = [argument.name for argument in session.get_inputs()]

    def encode(*inputs: NDArray[Any]) -> Tensor:
        feed = {name: array[None] for name, array in zip(names, inputs, strict=True)}
        return torch.from_numpy(session.run(None, feed)[0])

    return lambda *batch: _condensed(branch, torch.cat([*encoder_threads().map(encode, *batch)]))


def _condensed(branch: Branch, tokens: Tensor) -> Tensor:
    with torch.autocast(tokens.device.type, enabled=False):
        return branch.condensed(tokens.float())
