"""Adapt to pictures without labels, and set the pseudo-word against the paper's three baselines.

    python benchmarks/pic2word.py DATA WORK [shoes|styles...]

DATA and WORK are those of quality.py. For Shoes it adapts to the training pictures, and searches
the gallery. The text-only search names no reference, so that may come up among its results.
"""

import sys
from pathlib import Path

from data_files import read_searches, write_searches
from quality import PICTURES, score

import trainer
from desktop_cir import Library

SETS = {"shoes": ("test.jsonl", "recall@10"), "styles": ("searches.jsonl", "p@10")}


def with_only(key, file, out):
    searches = read_searches(file)
    for search in searches:
        (step,) = search["rounds"]
        search["rounds"] = [{key: step[key]}]
    return write_searches(out, searches)


def adapt(folder, pictures, exported):
    with Library(folder) as library:
        library.index([pictures])
        library.versions.use(0)
        report = trainer.train(library, "pic2word")
        print(f"{report.seconds}. {report.message}")
        exported.unlink(missing_ok=True)
        library.versions.export(report.version, exported)


def main(data, work, names):
    for name in names:
        (file, measure), exported = SETS[name], work / f"pic2word-{name}.zip"
        file, pictures = data / name / file, data / name / PICTURES[name]
        if name == "shoes":
            adapt(work / "train", data / "shoes/train", exported)
        else:
            adapt(work / name, pictures, exported)
        with Library(work / name) as library:
            library.index([pictures])
            library.versions.import_file(exported)
            rows = {
                "picture only": (with_only("image", file, work / "pictures.jsonl"), "sum"),
                "text only": (with_only("text", file, work / "texts.jsonl"), "sum"),
                "their average": (file, "sum"),
                "pseudo-word alone": (file, "trained"),
                "default ranker with it": (file, "intent"),
            }
            for title, (searches, composer) in rows.items():
                figure = score(library, searches, measure, composer=composer)
                print(f"{name:8}{title:24}{measure} {figure:.1f}")
            library.versions.use(0)


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    main(*(Path(argument).resolve() for argument in sys.argv[1:3]), sys.argv[3:] or SETS)
