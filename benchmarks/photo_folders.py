"""Make large folders of distinct pictures from a few real ones.

    python benchmarks/photo_folders.py SOURCE OUT products|camera COUNT

A product photo is a source picture, cropped and tinted at random. A camera's is a mosaic of them
with sensor noise, 4000 x 3000 and about 3 MB; making one is slow, so there are 64, each repeated
under other comments, which gives every file its own hash and the same work to decode.
"""

import io
import random
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

MOSAICS, TILES = 64, (5, 3)
CAMERA = (4000, 3000)
PER_FOLDER = 500


def path_of(out, number):
    path = out / f"{number // PER_FOLDER:03}" / f"{number:07}.jpg"
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def write_product(sources, out, count, number):
    chance, image = random.Random(number), Image.open(sources[number % len(sources)]).convert("RGB")
    left, top, right, bottom = (chance.randrange(side // 12) for side in image.size * 2)
    image = image.transform(
        image.size, Image.Transform.EXTENT, (left, top, image.width - right, image.height - bottom)
    )
    gains = [chance.uniform(0.8, 1.05) for _ in "rgb"]
    tinted = image.point([min(255, int(gain * level)) for gain in gains for level in range(256)])
    tinted.save(path_of(out, number), quality=85)


def write_mosaic(sources, out, count, number):
    chance, mosaic = random.Random(number), Image.new("RGB", CAMERA)
    width, height = (side // tiles for side, tiles in zip(CAMERA, TILES, strict=True))
    for column, row in np.ndindex(TILES):
        tile = Image.open(chance.choice(sources)).resize((width, height))
        mosaic.paste(tile, (column * width, row * height))
    noise = np.random.default_rng(number).integers(-9, 10, (*CAMERA[::-1], 1), np.int16)
    stream = io.BytesIO()
    Image.fromarray((mosaic + noise).clip(0, 255).astype(np.uint8)).save(stream, "JPEG", quality=88)
    start, rest = stream.getvalue()[:2], stream.getvalue()[2:]
    for copy in range(number, count, MOSAICS):
        path_of(out, copy).write_bytes(start + b"\xff\xfe\x00\x09" + b"%07d" % copy + rest)


if __name__ == "__main__":
    source, out, kind, count = *map(Path, sys.argv[1:3]), sys.argv[3], int(sys.argv[4])
    write, calls = {"products": (write_product, count), "camera": (write_mosaic, MOSAICS)}[kind]
    work = partial(write, sorted(source.glob("*.jpg")), out, count)
    with ProcessPoolExecutor() as pool:
        list(pool.map(work, range(min(calls, count)), chunksize=1 + calls // 128))
