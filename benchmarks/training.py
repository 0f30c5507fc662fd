"""Train on Shoes and score its test file, then carry the last version to the other sets.

    python benchmarks/training.py DATA WORK quick|deep [SIZE...]

DATA and WORK are those of quality.py. Quick takes three seeds for each number of triplets. Every
run starts untrained, and the test file is searched with whatever the gate left active.
"""

import random
import sys
import time
from pathlib import Path
from statistics import fmean

from quality import PICTURES, score

import trainer
from desktop_cir import Library
from desktop_cir.labelling.reading import read_triplets

OTHERS = {"clothes": "p@10", "styles": "p@10", "photos": "recall@1"}


def train_and_score(library, method, triplets, seed, test, untrained):
    library.versions.use(0)
    expected = trainer.estimate(library, method, triplets=triplets, seed=seed).seconds
    start = time.perf_counter()
    report = trainer.train(library, method, triplets=triplets, seed=seed)
    seconds = time.perf_counter() - start
    library.index()
    (scores,) = library.evaluate(test).values() if report.activated else (untrained,)
    recalls = " / ".join(f"{scores[f'recall@{k}']:.1f}" for k in (1, 10, 50))
    print(f"  seed {seed}: {recalls} in {seconds:.0f} s, estimated {expected:.0f} s")
    print(f"    {report.seconds}. {report.message}")
    return scores["recall@10"]


def carry_over(data, work, exported):
    for name, measure in OTHERS.items():
        with Library(work / name) as library:
            library.index([data / name / PICTURES[name]])
            before = score(library, data / name / "searches.jsonl", measure)
            version = library.versions.import_file(exported)
            library.index()
            after = score(library, data / name / "searches.jsonl", measure)
            library.versions.use(0)
            library.index()
            library.versions.delete(version.number)
        print(f"{name} {measure}: {before:.1f} untrained, {after:.1f} with the version for shoes")


def main(data, work, method, sizes):
    triplets = read_triplets(data / "shoes/train-triplets.jsonl").triplets
    test, exported = data / "shoes/test.jsonl", work / f"{method}.zip"
    with Library(work / "shoes") as library:
        library.index([data / "shoes/gallery"])
        (untrained,) = library.evaluate(test, composer="untrained").values()
        print(f"Untrained: {untrained['recall@10']:.1f}")
        for size in sizes or [len(triplets)]:
            print(f"{size} triplets, Recall@1 / 10 / 50")
            recalls = [
                train_and_score(
                    library, method, random.Random(s).sample(triplets, size), s, test, untrained
                )
                for s in range(3 if method == "quick" else 1)
            ]
            print(f"  mean Recall@10: {fmean(recalls):.1f}")
        if not library.versions.active():
            return
        rounds = score(library, data / "shoes/two-rounds.jsonl", "recall@10")
        print(f"Two rounds with the last version: {rounds:.1f}")
        exported.unlink(missing_ok=True)
        library.versions.export(library.versions.active(), exported)
    carry_over(data, work, exported)


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    data, work = (Path(argument).resolve() for argument in sys.argv[1:3])
    main(data, work, sys.argv[3], [int(size) for size in sys.argv[4:]])
