"""Score the evaluation sets with the default composer and with the vector sum.

    python benchmarks/quality.py DATA WORK

DATA holds clothes/, photos/, shoes/ and styles/. The libraries are kept in WORK.
"""

import sys
from pathlib import Path
from statistics import fmean

from data_files import read_searches, write_searches
from paraphrase import paraphrased

from desktop_cir import Library

PICTURES = {"clothes": "images", "photos": "images", "shoes": "gallery", "styles": "images"}
# The last flag says that weights were chosen on the even lines, so the odd ones are scored apart.
# Lines count from 0.
SEARCHES = [
    ("clothes/searches.jsonl", ["p@10"], True),
    ("styles/searches.jsonl", ["p@10"], True),
    ("clothes/twins.jsonl", ["recall@1", "recall@10"], True),
    ("shoes/test.jsonl", ["recall@1", "recall@10", "recall@50"], False),
    ("shoes/two-rounds.jsonl", ["recall@10"], False),
    ("photos/searches.jsonl", ["recall@1"], False),
]


def score(library, file, measure, **options):
    return fmean(kind[measure] for kind in library.evaluate(file, **options).values())


def report(library, title, file, measures, composer="intent"):
    kinds = library.evaluate(file, composer=composer)
    for measure in measures:
        each = ", ".join(f"{kind} {scores[measure]:.1f}" for kind, scores in kinds.items())
        mean = fmean(scores[measure] for scores in kinds.values())
        print(f"{title:42}{measure:10}{mean:5.1f}  {each if len(kinds) > 1 else ''}", flush=True)


def main(data, work):
    for name, measures, is_tuned_on in SEARCHES:
        folder, file = name.partition("/")[0], data / name
        with Library(work / folder) as library:
            library.index([data / folder / PICTURES[folder]])
            report(library, name, file, measures)
            if is_tuned_on:
                odd = write_searches(work / "odd.jsonl", read_searches(file)[1::2])
                report(library, "  odd lines", odd, measures)
            if name == "clothes/searches.jsonl":
                reworded = paraphrased(read_searches(file))
                reworded = write_searches(work / "paraphrased.jsonl", reworded)
                report(library, "  paraphrased", reworded, measures)
            report(library, "  vector sum", file, measures, "sum")
            if folder == "clothes":
                library.catalog.import_file(data / folder / "articles.csv", name="articles")
                report(library, "  with the catalogue", file, measures)
                library.catalog.remove("articles")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:3]))
