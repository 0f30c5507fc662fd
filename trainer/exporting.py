"""A trained module as an ONNX file."""

import logging
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn


def export(
    part: nn.Module,
    example: tuple[Tensor, ...],
    file: Path,
    shapes: tuple[object, ...] | None = None,
) -> None:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # It lists what torchvision would add.
    with warnings.catch_warnings(action="ignore"):  # They are about torch's own code.
        program = torch.onnx.export(
            part.cpu().eval(), example, dynamic_shapes=shapes, verbose=False
        )
    assert program
    for node in program.model.graph:
        node.metadata_props.clear()  # Stack traces, with the paths of this computer.
    program.save(file, external_data=False)
