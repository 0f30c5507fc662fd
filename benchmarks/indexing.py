"""Time the `index` command beside the same model in float32 ONNX Runtime.

    python benchmarks/indexing.py FOLDER

The command is timed as a whole process, with decoding, thumbnails and the graph. The baseline
does less: only the model's runs are timed, in the faster of two ways to use the cores, before the
command and again after it.
"""

import json
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from desktop_cir.encoders import checkpoints, store
from desktop_cir.encoders.cpu import Session
from desktop_cir.encoders.device import CORES
from desktop_cir.encoders.towers import ImageTower, load_checkpoint
from desktop_cir.progress import ignore
from desktop_cir.search.concepts import prepare_concepts

BASELINE_PICTURES = 64


def export_float32(model, example, file):
    tower = ImageTower(*load_checkpoint(checkpoints.obtain(model.source, ignore).folder)).eval()
    torch.onnx.export(tower, (torch.tensor(example)[None],), file, opset_version=23, verbose=False)


def baseline_rate(file, pictures):
    rates = []
    for lanes, threads in ((CORES, 1), (1, CORES)):
        session = Session(file, threads)
        session(pictures[0])
        started = time.perf_counter()
        with ThreadPoolExecutor(lanes) as pool:
            list(pool.map(session, pictures))
        rates.append(len(pictures) / (time.perf_counter() - started))
    return max(rates)


def command_rate(folder, library):
    command = [sys.executable, "-m", "desktop_cir", "index", folder, "--library", library]
    started = time.perf_counter()
    reply = subprocess.check_output(
        [*command, "--device", "cpu", "--json"], stderr=subprocess.DEVNULL
    )
    return json.loads(reply)["encoded"] / (time.perf_counter() - started)


def main(folder):
    model = store.install()
    prepare_concepts(model)
    files = sorted(folder.rglob("*.jpg"))[:BASELINE_PICTURES]
    pictures = [np.array(model.preprocessing(Image.open(file).convert("RGB"))) for file in files]
    with tempfile.TemporaryDirectory() as scratch:
        float32 = Path(scratch) / "float32.onnx"
        export_float32(model, pictures[0], float32)
        before = baseline_rate(float32, pictures)
        ours = command_rate(folder, Path(scratch) / "library")
        after = baseline_rate(float32, pictures)
    print(f"float32 model alone: {before:.1f} and {after:.1f} pictures a second")
    print(f"desktop-cir index ({model.image_precision}): {ours:.1f} pictures a second")
    print(f"{ours / max(before, after):.2f} times the faster baseline, on {CORES} threads")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
