"""Time `index` on a GPU beside the usual recipe: a DataLoader with 16 workers, at float16.

    python benchmarks/gpu_indexing.py MODEL FOLDER...

Both are timed as whole processes. The baseline only writes the vectors to a file: it makes no
hashes, thumbnails or graph.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WORKERS, BATCH = 16, 64


def baseline(model, folder, out):
    import torch
    import transformers
    from PIL import Image

    processor = transformers.AutoImageProcessor.from_pretrained(model)
    network = transformers.AutoModel.from_pretrained(model, dtype=torch.float16).cuda()

    def pixels(files):
        images = [Image.open(file).convert("RGB") for file in files]
        return processor(images, return_tensors="pt").pixel_values.half()

    files = sorted(Path(folder).rglob("*.jpg"))
    loader = torch.utils.data.DataLoader(
        files,
        BATCH,
        num_workers=WORKERS,
        collate_fn=pixels,
        pin_memory=True,
        multiprocessing_context="fork",
    )
    with torch.inference_mode():
        vectors = [
            network.get_image_features(batch.cuda(non_blocking=True)).pooler_output
            for batch in loader
        ]
    torch.save(torch.cat(vectors).cpu(), out)


def timed(*arguments):
    started = time.perf_counter()
    output = subprocess.check_output([sys.executable, *arguments], stderr=subprocess.DEVNULL)
    return output, time.perf_counter() - started


def main(model, folders):
    from desktop_cir.encoders import store
    from desktop_cir.search.concepts import prepare_concepts

    prepare_concepts(store.install(model))
    for folder in folders:
        with tempfile.TemporaryDirectory() as scratch:
            options = ("--model", model, "--library", scratch, "--json")
            reply, ours = timed("-m", "desktop_cir", "index", folder, *options)
            _, theirs = timed(__file__, "--baseline", model, folder, Path(scratch, "vectors.pt"))
        count = json.loads(reply)["encoded"]
        print(
            f"{folder}: {count:,} pictures, {count / ours:,.0f} a second ({ours:.1f} s); baseline "
            f"{count / theirs:,.0f} ({theirs:.1f} s); {theirs / ours:.2f} times as fast",
            flush=True,
        )


if __name__ == "__main__":
    if sys.argv[1] == "--baseline":
        baseline(*sys.argv[2:])
    else:
        main(sys.argv[1], sys.argv[2:])
