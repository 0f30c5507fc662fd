"""Fill a library without files: real vectors from other libraries, then mixtures of them.

    python benchmarks/large_library.py OUT SIZE LIBRARY...

A mixture is two near neighbours of a real vector plus noise, which keeps the clusters that make
HNSW hard for text. SIZE 0 takes the real vectors alone. Every picture gets a catalogue row.
"""

import io
import sys
from pathlib import Path

import numpy as np
from catalog_import import fill, write_table
from PIL import Image

from desktop_cir.arrays import unit
from desktop_cir.catalogues import Catalog
from desktop_cir.encoders import store as models
from desktop_cir.library import snapshots
from desktop_cir.library.store import Store
from desktop_cir.progress import ignore

NEIGHBOURS = 50
NOISE = 0.2  # its length, beside a vector's one


def real_vectors(libraries):
    stores = [Store(Path(folder)) for folder in libraries]
    blocks = (
        block for each in stores for block in each.spaces.newer_than(each.spaces.serving(), 0)
    )
    return np.concatenate([block.vectors for block in blocks])


def mixtures(real, count, random):
    near = np.concatenate(
        [
            np.argpartition(-block @ real.T, NEIGHBOURS)[:, :NEIGHBOURS].copy()
            for block in np.array_split(real, 1 + len(real) // 1000)
        ]
    )
    for _ in range(count):
        one, other = real[random.choice(near[random.integers(len(real))], 2, replace=False)]
        share, noise = random.uniform(0.3, 0.7), unit(random.normal(size=real.shape[1]))
        yield unit(share * one + (1 - share) * other + NOISE * noise)


def thumbnail(random):
    jpeg = io.BytesIO()
    Image.fromarray(random.integers(0, 256, (4, 4, 3), np.uint8)).resize((96, 96)).save(
        jpeg, "JPEG"
    )
    return jpeg.getvalue()


def main(out, size, libraries):
    random, real = np.random.default_rng(0), real_vectors(libraries)
    vectors = [*real, *mixtures(real, max(0, size - len(real)), random)]
    store = Store(out)
    fill(store, out, len(vectors))
    space = store.spaces.aim_at(models.install())
    with store.writing():
        for picture_id, row in enumerate(random.permutation(len(vectors)), 1):
            store.spaces.add(space, picture_id, vectors[row])
            store.db.execute(
                "REPLACE INTO thumbnails VALUES (?, ?)", [picture_id, thumbnail(random)]
            )
    write_table(out / "products.csv", "table", len(vectors))
    Catalog(store).import_file(out / "products.csv")
    snapshots.update(store, space, ignore)
    store.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]), sys.argv[3:])
