"""Turn a checkpoint into the files that run without torch, and check them on this CPU."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
import transformers
from onnxruntime.quantization import QuantType, quantize_dynamic

from desktop_cir.arrays import unit
from desktop_cir.encoders import calibration
from desktop_cir.encoders.branches import load_branches
from desktop_cir.encoders.checkpoints import Checkpoint
from desktop_cir.encoders.cpu import Session
from desktop_cir.encoders.merging import can_merge, merge_in_every_layer, merge_once
from desktop_cir.encoders.model import (
    BRANCHES,
    IMAGE_TOWER,
    TEXT_TOWER,
    TOKEN_TABLE,
    Model,
    Preprocessing,
    TokenLayout,
)
from desktop_cir.encoders.smoothing import refine_first_layer, smooth
from desktop_cir.encoders.tokens import SENTENCEPIECE_FILE, TOKENIZERS_FILE, Tokenizer
from desktop_cir.encoders.towers import ImageTower, TextTower, load_checkpoint, preprocessing_of
from desktop_cir.errors import CirError
from desktop_cir.progress import Listener, Progress

TRUSTED_COSINE = 0.985

Inputs = tuple[torch.Tensor, ...]


def export(
    checkpoint: Checkpoint,
    fingerprint: str,
    folder: Path,
    listener: Listener,
) -> None:
    def step(done: int) -> None:
        listener(Progress("prepare", "Preparing the model for this computer", done, 4))

    step(0)
    network, processor = load_checkpoint(checkpoint.folder)
    image_branch, text_branch = load_branches(network, checkpoint.branches)
    if checkpoint.branches:
        shutil.copyfile(checkpoint.branches, folder / BRANCHES)  # for the GPU
    preprocessing = preprocessing_of(network, processor)
    layout = _save_tokenizer(checkpoint, network, folder)
    tokenize = Tokenizer(folder, layout)
    table = network.text_model.embeddings.token_embedding.weight.half()
    np.save(folder / TOKEN_TABLE, table.numpy())

    def text(words: str) -> Inputs:
        ids = torch.from_numpy(tokenize(words)[:1])
        return ids, table[ids].float()

    step(1)
    image_precision = _export_tower(
        ImageTower(network, processor, image_branch),
        _pictures(preprocessing, calibration.CALIBRATION_SEEDS),
        _pictures(preprocessing, calibration.CHECK_SEEDS),
        folder / IMAGE_TOWER,
    )
    step(3)
    text_tower = TextTower(network, text_branch)
    text_checks = [text(words) for words in calibration.CHECK_TEXTS]
    text_precision = _export_tower(
        text_tower,
        [text(words) for words in calibration.CALIBRATION_TEXTS],
        text_checks,
        folder / TEXT_TOWER,
    )
    Model(
        folder=folder,
        source=checkpoint.source,
        fingerprint=fingerprint,
        dimensions=text_tower(*text_checks[0]).shape[-1],
        preprocessing=preprocessing,
        tokens=layout,
        image_precision=image_precision,
        text_precision=text_precision,
    ).save(folder)


def export_fast(checkpoint: Checkpoint, model: Model, folder: Path) -> None:
    """The image tower for `--speed fast`, at the precision that this CPU has proved to manage."""
    network, processor = load_checkpoint(checkpoint.folder)
    tower = ImageTower(network, processor, load_branches(network, checkpoint.branches)[0])
    if not can_merge(tower.body):
        raise CirError("Only SigLIP models have a fast speed. Index at the normal one.")
    pictures = _pictures(model.preprocessing, calibration.CALIBRATION_SEEDS)
    if is_quantised := model.image_precision != "float32":
        _smooth(tower, pictures)
        _tune_for_int8(tower)
    merge_in_every_layer(tower.body)
    graph = _graph_of(tower, pictures[0])
    if is_quantised:
        _save_quantised(graph, folder / IMAGE_TOWER, seven_bits=model.image_precision == "int7")
    else:
        onnx.save(graph, folder / IMAGE_TOWER)


def _pictures(preprocessing: Preprocessing, seeds: range) -> list[Inputs]:
    return [(torch.tensor(preprocessing(calibration.picture(seed)))[None],) for seed in seeds]


def _smooth(tower: ImageTower | TextTower, examples: list[Inputs]) -> None:
    layers = [*tower.body.encoder.layers, *(tower.branch.layers if tower.branch else ())]
    smooth(torch.nn.ModuleList(layers), lambda: [tower(*inputs) for inputs in examples])


def _save_tokenizer(checkpoint: Checkpoint, network: Any, folder: Path) -> TokenLayout:
    original: Any = transformers.AutoTokenizer.from_pretrained(
        checkpoint.folder, local_files_only=True
    )
    if sentencepiece_file := next(checkpoint.folder.glob("*.model"), None):
        shutil.copyfile(sentencepiece_file, folder / SENTENCEPIECE_FILE)
    else:
        original.backend_tokenizer.save(str(folder / TOKENIZERS_FILE))
    bare, framed = original.encode("a", add_special_tokens=False), original.encode("a")
    start = framed.index(bare[0])
    layout = TokenLayout(
        length=network.config.text_config.max_position_embeddings,
        prefix=framed[:start],
        suffix=framed[start + len(bare) :],
        padding=original.pad_token_id,
        drops_punctuation=original.encode("a,") == framed,
    )
    tokenize = Tokenizer(folder, layout)
    for text in calibration.CHECK_TEXTS:
        expected = original.encode(text.lower(), padding="max_length", max_length=layout.length)
        if tokenize(text)[0].tolist() != expected:
            raise CirError(f"{checkpoint.source} has an unusual tokenizer. Choose another model.")
    return layout


def _export_tower(
    tower: ImageTower | TextTower,
    calibration_inputs: list[Inputs],
    checks: list[Inputs],
    target: Path,
) -> str:
    """Write the tower at the first precision that agrees with the original, and name it."""
    expected = unit(np.concatenate([tower(*inputs).numpy() for inputs in checks]))
    _smooth(tower, calibration_inputs)
    shortcuts = []
    if isinstance(tower, ImageTower):
        _tune_for_int8(tower)
        shortcuts = merge_once(tower.body)

    def agrees() -> bool:
        session = Session(target)
        found = np.stack([session(*(tensor[0].numpy() for tensor in inputs)) for inputs in checks])
        return bool((found * expected).sum(axis=1).mean() >= TRUSTED_COSINE)

    graph = _graph_of(tower, checks[0])
    # Without VNNI, sums of 8-bit products can saturate; with 7-bit weights they cannot.
    for precision in ("int8", "int7"):
        _save_quantised(graph, target, seven_bits=precision == "int7")
        if agrees():
            return precision
    for shortcut in shortcuts:
        shortcut.remove()
    onnx.save(_graph_of(tower, checks[0]) if shortcuts else graph, target)
    if not agrees():
        raise CirError("The exported model disagrees with the original. Choose another model.")
    return "float32"


def _tune_for_int8(tower: ImageTower) -> None:
    """None of this changes what the tower computes."""
    refine_first_layer(tower.body.encoder.layers)
    transformers.AttentionInterface.register("flat_heads", _attend_with_flat_heads)
    tower.body.config._attn_implementation = "flat_heads"
    for module in tower.modules():
        if isinstance(module, torch.nn.MultiheadAttention):
            _separate_projections(module)


def _graph_of(tower: ImageTower | TextTower, example: Inputs) -> onnx.ModelProto:
    program = torch.onnx.export(tower.eval(), example, opset_version=23, verbose=False)
    assert program
    graph: onnx.ModelProto = program.model_proto
    del graph.graph.value_info[:]  # The quantiser transposes weights and trips over stale shapes.
    return graph


def _attend_with_flat_heads(
    _: object,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    bias: torch.Tensor | None,
    **__: Any,
) -> tuple[torch.Tensor, None]:
    """ONNX's Attention splits heads itself, which saves four copies of the tokens in each layer."""
    heads = query.shape[1]
    query, key, value = (part.transpose(1, 2).flatten(2) for part in (query, key, value))
    attended = torch.onnx.ops.attention(
        query, key, value, bias, q_num_heads=heads, kv_num_heads=heads
    )
    return attended[0], None


def _separate_projections(attention: torch.nn.MultiheadAttention) -> None:
    """SigLIP's pooling head slices three weights out of one, and slices do not get quantised."""
    for name, weight in zip("qkv", attention.in_proj_weight.chunk(3), strict=True):
        setattr(attention, f"{name}_proj_weight", torch.nn.Parameter(weight.clone(), False))
    attention._qkv_same_embed_dim = False


def _save_quantised(graph: onnx.ModelProto, target: Path, *, seven_bits: bool) -> None:
    copy = onnx.ModelProto()
    copy.CopyFrom(graph)  # The quantiser empties the model that it is given.
    quantize_dynamic(
        copy,
        target,
        op_types_to_quantize=["MatMul"],
        weight_type=QuantType.QInt8,
        per_channel=True,
        reduce_range=seven_bits,
    )
