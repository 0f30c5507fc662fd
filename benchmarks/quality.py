"""Score the evaluation sets with the default composer and with the vector sum.

    python benchmarks/quality.py DATA WORK

DATA holds clothes/, photos/, shoes/ and styles/. The libraries are kept in WORK.
"""

import json
import subprocess
import sys
from pathlib import Path
from statistics import fmean

from desktop_cir import Library

PICTURES = {"clothes": "images", "photos": "images", "shoes": "gallery", "styles": "images"}
# The last flag says that weights were chosen on the even lines, so the odd ones are scored apart.
SEARCHES = [
    ("clothes/searches.jsonl", ["p@10"], True),
    ("styles/searches.jsonl", ["p@10"], True),
    ("clothes/twins.jsonl", ["recall@1", "recall@10"], True),
    ("shoes/test.jsonl", ["recall@1", "recall@10", "recall@50"], False),
    ("shoes/two-rounds.jsonl", ["recall@10"], False),
    ("photos/searches.jsonl", ["recall@1"], False),
]


def odd_lines(file, out):
    """Lines 1, 3, 5 and so on, counting from 0, with their paths made absolute."""
    searches = [json.loads(line) for line in file.read_text().splitlines()[1::2]]
    for fields in (each for search in searches for each in (search, *search["rounds"])):
        for key in fields.keys() & {"like", "dislike", "relevant"}:
            fields[key] = [str(file.parent / path) for path in fields[key]]
        if "image" in fields:
            fields["image"] = str(file.parent / fields["image"])
    out.write_text("\n".join(map(json.dumps, searches)))
    return out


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
                report(library, "  odd lines", odd_lines(file, work / "odd.jsonl"), measures)
            if name == "clothes/searches.jsonl":
                script = Path(__file__).with_name("paraphrase.py")
                reworded = work / "paraphrased.jsonl"
                reworded.write_bytes(subprocess.check_output([sys.executable, script, file]))
                report(library, "  paraphrased", reworded, measures)
            report(library, "  vector sum", file, measures, "sum")
            if folder == "clothes":
                library.catalog.import_file(data / folder / "articles.csv", name="articles")
                report(library, "  with the catalogue", file, measures)
                library.catalog.remove("articles")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:3]))
