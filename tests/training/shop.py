"""Labels in words that no encoder knows, so that only training can make sense of them."""

import random

import numpy as np
from PIL import Image

from desktop_cir import Request, Round
from desktop_cir.labelling.triplet import Triplet
from trainer.bench import Bench
from trainer.starting import Order, start

TINTS = {
    "velmora": (200, 20, 20),
    "tavish": (20, 200, 20),
    "orrick": (20, 20, 200),
    "fennow": (200, 200, 20),
}
PER_TINT = 25


def write_tinted(folder):
    generator, chance, pictures = np.random.default_rng(0), random.Random(0), {}
    folder.mkdir()
    for word, tint in TINTS.items():
        for number in range(PER_TINT):
            blocks = (0.6 * np.array(tint) + generator.integers(0, 130, (4, 4, 3))).astype(np.uint8)
            path = folder / f"{len(pictures):03}-{number}.png"
            Image.fromarray(blocks).resize((64, 64), Image.Resampling.NEAREST).save(path)
            pictures[path] = word
    return [
        Triplet(
            (Round(chance.choice([p for p in pictures if pictures[p] != word]), text=word),), path
        )
        for path, word in pictures.items()
    ]


def found(library, *rounds, top=10, candidates="auto", **options):
    reply = library.search(Request(rounds, top=top, **options), candidates=candidates)
    return [result.path for result in reply.results]


def share_right(library, triplets):
    """Of the first ten results of some labels' searches, the share with the tint asked for."""
    word_of = {each.target: each.rounds[0].text for each in triplets}
    return np.mean(
        [
            word_of[path] == each.rounds[0].text
            for each in triplets[::10]
            for path in found(library, *each.rounds)
        ]
    )


def held_out_targets(library, triplets):
    run = start(library, "quick", Order(triplets=triplets))
    bench = Bench.prepare(run)
    return {bench.files[case.target] for case in bench.held_out}
