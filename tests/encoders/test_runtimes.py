import numpy as np
import pytest
import torch
import transformers

from desktop_cir import CirError, sample
from desktop_cir.arrays import unit
from desktop_cir.encoders import calibration, checkpoints, device, export, store
from desktop_cir.encoders.cpu import CpuImageEncoder, TextEncoder
from desktop_cir.encoders.gpu import GpuImageEncoder
from desktop_cir.encoders.model import Model
from desktop_cir.encoders.runtimes import image_encoder
from desktop_cir.encoders.smoothing import refine_first_layer, smooth
from desktop_cir.encoders.tokens import Tokenizer
from desktop_cir.encoders.towers import ImageTower, load_checkpoint
from desktop_cir.progress import ignore

TEXTS = ["A red boot", "two people, one dog & a kite"]


@pytest.fixture(params=["tiny_model", "other_tiny_model", "real_model"])
def model(request):
    found = request.getfixturevalue(request.param)
    return found if isinstance(found, Model) else store.install(str(found))


@pytest.fixture
def tiny(tiny_model):
    return store.install(str(tiny_model))


@pytest.fixture(scope="module")
def pictures():
    return [
        sample.draw(product, 320).crop((0, 20, 320, 300)) for product in sample.products()[::90]
    ]


def cosines(found, expected):
    return (found * unit(np.asarray(expected))).sum(axis=1)


def test_the_cpu_runtime_agrees_with_transformers(model, pictures):
    folder = checkpoints.obtain(model.source, ignore).folder
    network, processor = load_checkpoint(folder)
    tokens = transformers.AutoTokenizer.from_pretrained(folder)(
        [text.lower() for text in TEXTS], padding="max_length", max_length=64, return_tensors="pt"
    )
    images = network.get_image_features(**processor(pictures, return_tensors="pt")).pooler_output
    texts = network.get_text_features(input_ids=tokens.input_ids).pooler_output

    found = CpuImageEncoder(model)([model.preprocessing(picture) for picture in pictures])
    assert cosines(found, images).mean() > 0.985
    assert cosines(TextEncoder(model)(TEXTS), texts).mean() > 0.985


def test_smoothing_does_not_change_what_a_tower_computes(tiny_model):
    tower = ImageTower(*load_checkpoint(tiny_model))
    pixels = torch.tensor(np.asarray(calibration.picture(3).resize((32, 32))))[None]
    before = tower(pixels)
    smooth(tower.body.encoder.layers, lambda: tower(255 - pixels))
    refine_first_layer(tower.body.encoder.layers)
    assert torch.allclose(tower(pixels), before, atol=1e-4)


def test_int8_that_disagrees_with_the_original_is_not_trusted(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "TRUSTED_COSINE", 0.999999)
    export.export(checkpoints.obtain(str(tiny_model), ignore), "any", tmp_path, ignore)
    assert Model.load(tmp_path).image_precision == "float32"


def test_a_long_text_is_split_and_not_cut(tiny):
    rows = Tokenizer(tiny.folder, tiny.tokens)("x" * 150)
    assert rows.shape == (3, 64)
    assert np.isin(rows, [tiny.tokens.padding, *tiny.tokens.suffix], invert=True).sum() == 150


@pytest.mark.parametrize(("fit", "expected_batches"), [(99, [6]), (2, [1] * 6), (0, [])])
def test_a_gpu_short_of_memory_takes_smaller_batches_and_then_the_cpu(tiny, fit, expected_batches):
    # Half precision runs on a CPU as well.
    encoder, batches = GpuImageEncoder(tiny, store.checkpoint_of(tiny, ignore), "cpu"), []

    def allocate(_, inputs):
        if len(inputs[0]) > fit:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        batches.append(len(inputs[0]))

    encoder._tower.register_forward_pre_hook(allocate)
    pixels = [tiny.preprocessing(calibration.picture(seed)) for seed in range(6)]
    assert cosines(encoder(pixels), CpuImageEncoder(tiny)(pixels)).mean() > 0.985
    assert batches == expected_batches


@pytest.mark.skipif(bool(device.choose_device().why_no_gpu), reason="needs a GPU")
def test_the_gpu_agrees_with_the_cpu(tiny, pictures):
    pixels = [tiny.preprocessing(picture) for picture in pictures]
    on_gpu = image_encoder(tiny, device.choose_device())(pixels)
    assert cosines(on_gpu, CpuImageEncoder(tiny)(pixels)).min() > 0.985


@pytest.mark.parametrize(("is_built", "cure"), [(False, "without CUDA"), (True, "driver")])
def test_an_unused_gpu_is_explained(monkeypatch, is_built, cure):
    monkeypatch.setattr(device.sys, "platform", "linux")
    monkeypatch.setattr(device.shutil, "which", lambda _: "nvidia-smi")
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: is_built)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    choose = device.choose_device.__wrapped__
    assert choose().kind == "cpu"
    assert cure in choose().why_no_gpu
    with pytest.raises(CirError, match=cure):
        choose("cuda")
