"""Time training on as many labels as Shoes has, without its data or the real weights.

    python benchmarks/gpu_training.py MODEL FOLDER METHOD...

FOLDER holds 10,000 pictures or more. The labels pair them at random, so only the times count.
"""

import random
import sys
import tempfile
import time
from pathlib import Path

import trainer
from desktop_cir import Library

LABELS, PICTURES = 8990, 10_000
CHANGES = ("is", "has", "has no", "is more", "is less", "has a larger", "has a smaller")
THINGS = "red black white brown shiny suede laces buckle heel strap zip fur toe sole sporty pointed"

model, folder, *methods = sys.argv[1:]
chance, files = random.Random(0), sorted(Path(folder).resolve().rglob("*.jpg"))[:PICTURES]
with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "library")) as library:
    labels = Path(scratch, "labels.csv")
    with labels.open("w") as stream:
        print("reference,text,target", file=stream)
        for target in files[:LABELS]:
            wishes = (f"{chance.choice(CHANGES)} {chance.choice(THINGS.split())}" for _ in "12")
            print(chance.choice(files), " and ".join(wishes), target, sep=",", file=stream)
    library.index({file.parent for file in files}, model=model)
    for method in methods:
        started = time.perf_counter()
        report = trainer.train(library, method, triplets=labels)
        print(f"{method}: {time.perf_counter() - started:.0f} s, {report.seconds}", flush=True)
