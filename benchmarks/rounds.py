"""Time rounds with new text, or check shortlists against scoring every picture.

    python benchmarks/rounds.py speed|recall LIBRARY DATA

LIBRARY comes from large_library.py. The texts are people's: captions from DATA/photos, and
feedback from DATA/shoes/train-triplets.jsonl, said about a picture drawn from the library.
"""

import json
import random
import statistics
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

from desktop_cir import Library, Request, Round

SEARCHES = 100


def searches(library, data):
    """For each kind, requests whose last text has not been seen before."""
    chance = random.Random(0)

    def texts(file, read):
        unique = sorted({read(json.loads(line)) for line in (data / file).read_text().splitlines()})
        return iter(chance.sample(unique, len(unique)))

    captions = texts("photos/searches.jsonl", lambda line: line["rounds"][0]["text"])
    feedback = texts("shoes/train-triplets.jsonl", lambda line: line["text"])
    # Feedback about shoes needs a shoe to start from.
    shoes = library.search(Request((Round(text="a product photo of a shoe"),), top=2000)).results

    def composed(rounds, where=()):
        first = Round(chance.choice(shoes).picture.key, text=next(feedback))
        later = (Round(text=next(feedback)) for _ in range(rounds - 1))
        return Request((first, *later), where)

    makers = {
        "text": lambda: Request((Round(text=next(captions)),)),
        "picture and text": lambda: composed(1),
        "third round": lambda: composed(3),
        "new filters": lambda: composed(
            1, (f"price<{chance.uniform(90, 290):.2f}", "in stock=yes")
        ),
    }
    return {kind: [make() for _ in range(SEARCHES)] for kind, make in makers.items()}


def speed(library, kinds):
    for kind, requests in kinds.items():
        milliseconds = []
        for request in requests:
            if earlier := request.rounds[:-1]:
                library.search(replace(request, rounds=earlier))
            started = time.perf_counter()
            library.search(replace(request, group=True))
            milliseconds.append(1000 * (time.perf_counter() - started))
        median, high = statistics.median(milliseconds), statistics.quantiles(milliseconds, n=20)[-1]
        print(f"{kind:18} median {median:4.0f} ms, 95th percentile {high:4.0f} ms", flush=True)
    command = [sys.executable, "-m", "desktop_cir", "search", "a red chair", "--library"]
    started = time.perf_counter()
    subprocess.run([*command, library.folder], check=True, capture_output=True)
    print(f"a new `search` process: {time.perf_counter() - started:.2f} s")


def recall(library, kinds):
    def best(request, candidates):
        reply = library.search(replace(request, top=10), candidates=candidates)
        return {result.picture.id for result in reply.results}

    for kind, requests in kinds.items():
        exact = [best(request, "all") for request in requests]
        for candidates in ("scan", "graph"):
            pairs = zip(requests, exact, strict=True)
            share = statistics.fmean(
                len(best(one, candidates) & top) / len(top) for one, top in pairs
            )
            print(f"{kind:18} {candidates:6} {100 * share:.1f}%", flush=True)


if __name__ == "__main__":
    with Library(sys.argv[2]) as opened:
        opened.load_search()
        {"speed": speed, "recall": recall}[sys.argv[1]](opened, searches(opened, Path(sys.argv[3])))
