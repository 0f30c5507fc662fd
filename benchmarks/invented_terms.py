"""Teach five invented words for looks in `clothes` with 100 labels, and search with them.

    python benchmarks/invented_terms.py DATA WORK [SEED...]

Products are split in two. Labels use one half. Searches start from the other half and are scored
on it alone, so no picture or product of a label can count as a hit.
"""

import random
import sys
from pathlib import Path
from statistics import fmean

from data_files import rows_of
from quality import score

import trainer
from desktop_cir import Library, Request, Round
from desktop_cir.labelling.triplet import Triplet

LOOKS = {
    "Stripe": "velmora",
    "Check": "tavish",
    "Denim": "orrick",
    "Melange": "fennow",
    "All over pattern": "quillon",
}
LABEL_WORDINGS = ["make it {}", "in {}", "{}", "the {} look"]
SEARCH_WORDINGS = ["I want it {}", "{} please", "something {}"]
LABELS_PER_LOOK, SEARCHES_PER_LOOK = 20, 20


def look_of(article):
    return article["graphical_appearance_name"]


def pairs(articles, look, count, generator):
    """A reference without the look, and the articles of its type that have it."""
    having = [each for each in articles if look_of(each) == look]
    for target in generator.sample(having, min(count, len(having))):
        alike = [a for a in articles if a["product_type_name"] == target["product_type_name"]]
        reference = generator.choice([each for each in alike if look_of(each) != look])
        yield reference, target, [each for each in alike if look_of(each) == look]


def precision(library, step, relevant, unseen):
    results = library.search(Request((step,), top=300)).results
    ranked = [result.path for result in results if result.path in unseen][:10]
    paths = {each["path"] for each in relevant}
    return 100 * sum(path in paths for path in ranked) / min(10, len(paths))


def measure(library, articles, seed):
    generator, unseen = random.Random(seed), {each["path"] for each in articles}
    with_picture, alone = [], []
    for look, term in LOOKS.items():
        for reference, _, relevant in pairs(articles, look, SEARCHES_PER_LOOK, generator):
            step = Round(reference["path"], text=generator.choice(SEARCH_WORDINGS).format(term))
            with_picture.append(precision(library, step, relevant, unseen))
        having = [each for each in articles if look_of(each) == look]
        alone.append(precision(library, Round(text=term), having, unseen))
    return f"P@10 {fmean(with_picture):.1f} with a reference, {fmean(alone):.1f} by the word alone"


def main(data, work, seeds):
    articles = rows_of(data / "clothes/articles.csv")
    for article in articles:
        article["path"] = data / "clothes/images" / f"{article['article_id']}.jpg"
    with Library(work / "clothes") as library:
        library.index([data / "clothes/images"])
        for seed in seeds:
            generator, products = random.Random(seed), sorted({a["product_code"] for a in articles})
            half = set(generator.sample(products, len(products) // 2))
            labelled = [each for each in articles if each["product_code"] in half]
            unseen = [each for each in articles if each["product_code"] not in half]
            triplets = [
                Triplet(
                    (Round(reference["path"], text=generator.choice(LABEL_WORDINGS).format(term)),),
                    target["path"],
                )
                for look, term in LOOKS.items()
                for reference, target, _ in pairs(labelled, look, LABELS_PER_LOOK, generator)
            ]
            library.versions.use(0)
            print(f"Seed {seed}, untrained: {measure(library, unseen, seed)}")
            report = trainer.train(library, triplets=triplets, seed=seed)
            print(f"  {len(triplets)} labels: {measure(library, unseen, seed)}. {report.message}")
            plain = score(library, data / "clothes/searches.jsonl", "p@10")
            print(f"  searches in plain words: P@10 {plain:.1f}", flush=True)
        library.versions.use(0)


if __name__ == "__main__":
    data, work = (Path(argument).resolve() for argument in sys.argv[1:3])
    main(data, work, [int(seed) for seed in sys.argv[3:]] or [0, 1, 2])
