"""Compare a library's stored vectors with those of transformers' own float32 pipeline.

python benchmarks/agreement.py LIBRARY...
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

from desktop_cir.arrays import unit
from desktop_cir.encoders import checkpoints
from desktop_cir.encoders.towers import load_checkpoint
from desktop_cir.library.store import Store
from desktop_cir.progress import ignore

PICTURES = 100

for folder in sys.argv[1:]:
    store = Store(Path(folder))
    space = store.spaces.serving()
    network, processor = load_checkpoint(checkpoints.obtain(space.source, ignore).folder)
    cosines = []
    chosen = np.random.default_rng(0).permutation(store.pictures.matching())[:PICTURES]
    for picture in store.pictures.get(chosen):
        inputs = processor(Image.open(picture.path).convert("RGB"), return_tensors="pt")
        original = unit(network.get_image_features(**inputs).pooler_output[0].numpy())
        cosines.append(original @ store.spaces.vector(space, picture.id))
    print(f"{Path(folder).name}: mean cosine {np.mean(cosines):.4f}, least {min(cosines):.4f}")
