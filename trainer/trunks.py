"""Run the frozen part of each tower once, and keep on disk what enters its branch."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from desktop_cir.encoders.branches import Branch
from desktop_cir.encoders.cpu import encoder_threads
from desktop_cir.encoders.model import IMAGE_TOWER, TEXT_TOWER
from desktop_cir.encoders.tokens import Tokenizer
from desktop_cir.encoders.towers import ImageTower
from desktop_cir.search.marks import Shown
from trainer.bench import Bench
from trainer.cutting import trunk_of
from trainer.features import Features, kept, pixels_of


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
    tokenize, table = Tokenizer(model.folder, model.tokens), model.token_table()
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
    frozen = len(body.encoder.layers) - len(branch.layers)
    session = trunk_of(bench.searcher.model.folder / name, frozen, bench.run.work / "trunk")

    def encode(*batch: NDArray[Any]) -> Tensor:
        tokens = np.stack([*encoder_threads().map(session.output, *batch)])
        return _condensed(branch, torch.from_numpy(tokens))

    return encode


def _condensed(branch: Branch, tokens: Tensor) -> Tensor:
    with torch.autocast(tokens.device.type, enabled=False):
        return branch.condensed(tokens.float())
