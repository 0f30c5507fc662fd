"""Cut an exported tower where its branch forks. The parts beat torch, and err as search will."""

from pathlib import Path

import onnx_ir
from onnx_ir.passes.common import RemoveUnusedNodesPass

from desktop_cir.encoders.cpu import Session

NORMS_PER_BLOCK = 2
FIRST_OF_BRANCH = "branch.layers.0.layer_norm1.weight"


def trunk_of(tower: Path, blocks: int, scratch: Path) -> Session:
    """From an original tower's inputs to the tokens that leave its first `blocks`."""
    model = onnx_ir.load(tower)
    norms = [node for node in model.graph if node.op_type == "LayerNormalization"]
    return _ending_at(norms[NORMS_PER_BLOCK * blocks].inputs[0], model, scratch)


def branch_of(tower: Path, scratch: Path) -> Session:
    """From the condensed tokens to the numbers that a tuned tower adds to the original vector."""
    model = onnx_ir.load(tower)
    (norm,) = model.graph.initializers[FIRST_OF_BRANCH].consumers()
    condensed, joining = norm.inputs[0], model.graph.outputs[0].producer()
    assert condensed
    assert joining
    tokens = onnx_ir.Value(name="tokens", type=onnx_ir.TensorType(onnx_ir.DataType.FLOAT))
    onnx_ir.convenience.replace_all_uses_with(condensed, tokens)
    model.graph.inputs[:] = [tokens]
    return _ending_at(joining.inputs[1], model, scratch)


def _ending_at(value: onnx_ir.Value | None, model: onnx_ir.Model, scratch: Path) -> Session:
    assert value
    value.dtype = onnx_ir.DataType.FLOAT
    model.graph.outputs[:] = [value]
    onnx_ir.save(RemoveUnusedNodesPass()(model).model, scratch, format="protobuf")
    return Session(scratch)
