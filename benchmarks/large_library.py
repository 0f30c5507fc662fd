"""Fill a library without pictures: real vectors from other libraries, then mixtures of them.

    python benchmarks/large_library.py OUT SIZE LIBRARY... [--no-catalogue]

A mixture is two near neighbours of a real vector plus noise, which keeps the clusters that make
HNSW hard for text. SIZE 0 takes the real vectors alone. Every picture gets a catalogue row, and
its file, under OUT-files, is empty but has the recorded size and date.
"""

import argparse
import io
import os
from itertools import chain, islice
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
BLOCK = 1000
THUMBNAILS = 5000


def real_vectors(libraries):
    stores = [Store(Path(folder)) for folder in libraries]
    blocks = (
        block for each in stores for block in each.spaces.newer_than(each.spaces.serving(), 0)
    )
    return np.concatenate([block.vectors for block in blocks])


def mixtures(real, random):
    near = np.concatenate(
        [
            np.argpartition(-block @ real.T, NEIGHBOURS)[:, :NEIGHBOURS].copy()
            for block in np.array_split(real, 1 + len(real) // BLOCK)
        ]
    )
    while True:
        rows, first = random.integers(len(real), size=BLOCK), random.integers(0, NEIGHBOURS, BLOCK)
        second = (first + random.integers(1, NEIGHBOURS, BLOCK)) % NEIGHBOURS
        share = random.uniform(0.3, 0.7, (BLOCK, 1)).astype(np.float32)
        noise = unit(random.standard_normal((BLOCK, real.shape[1]), np.float32))
        one, other = real[near[rows, first]], real[near[rows, second]]
        yield from unit(share * one + (1 - share) * other + NOISE * noise)


def thumbnail(random):
    jpeg = io.BytesIO()
    Image.fromarray(random.integers(0, 256, (4, 4, 3), np.uint8)).resize((96, 96)).save(
        jpeg, "JPEG"
    )
    return jpeg.getvalue()


def write_files(store):
    (root,) = store.files.roots()
    for relative, size, modified in store.db.execute("SELECT path, size, modified_ns FROM files"):
        path = root / relative
        path.parent.mkdir(exist_ok=True)
        with path.open("wb") as stream:
            stream.truncate(size)
        os.utime(path, ns=(modified, modified))


def main(out, size, libraries, no_catalogue):
    random, real = np.random.default_rng(0), real_vectors(libraries)
    size, out = max(size, len(real)), out.resolve()
    store, files = Store(out), out.with_name(f"{out.name}-files")
    store.db.execute("PRAGMA cache_size = -2000000")
    files.mkdir()
    fill(store, files, size)
    write_files(store)
    space, thumbnails = (
        store.spaces.aim_at(models.install()),
        [thumbnail(random) for _ in range(THUMBNAILS)],
    )
    with store.writing():
        vectors = islice(chain(random.permutation(real), mixtures(real, random)), size)
        for picture_id, vector in enumerate(vectors, 1):
            store.spaces.add(space, picture_id, vector)
            jpeg = thumbnails[picture_id % THUMBNAILS]
            store.db.execute("REPLACE INTO thumbnails VALUES (?, ?)", [picture_id, jpeg])
    if not no_catalogue:
        write_table(out / "products.csv", "table", size)
        Catalog(store).import_file(out / "products.csv")
    snapshots.update(store, space, ignore)
    store.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("size", type=int)
    parser.add_argument("libraries", nargs="+")
    parser.add_argument("--no-catalogue", action="store_true")
    main(**vars(parser.parse_args()))
