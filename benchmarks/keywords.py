"""Measure visual keywords with the text of half the pictures hidden, or time their learning.

    python benchmarks/keywords.py quality DATA WORK [--tuning]
    python benchmarks/keywords.py speed

DATA holds clothes/ and shoes/. Their libraries and the paper's features are kept in WORK.
`keyword_trial.py` says how the pictures are split and the keywords chosen.
"""

import argparse
import csv
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import fmean

import numpy as np
from data_files import rows_of
from keyword_expansions import EQUAL, OURS, PAPERS, PLAIN, expansions
from keyword_trial import SETS, trial_of

from desktop_cir import Library, Request, Round
from desktop_cir.arrays import unit
from desktop_cir.keywords import learning
from desktop_cir.keywords.corpus import corpus_of
from desktop_cir.keywords.lexicon import LexiconFile
from desktop_cir.library.stems import stems_of
from desktop_cir.library.store import Store
from desktop_cir.search.evaluation import measure

TAGGED = 10  # pictures for each tag, when suggestions for tags are measured

BM25, WITHOUT, WITH = "BM25", "default ranking without keywords", "default ranking with keywords"


def labelled_searches(folder):
    """Such as "blue trousers", which the encoder answers well and keywords could only spoil."""
    found = defaultdict(set)
    for row in rows_of(folder / "articles.csv"):
        for look in ("", row["perceived_colour_master_name"], row["graphical_appearance_name"]):
            found[f"{look} {row['product_type_name']}".strip().lower()].add(row["article_id"])
    return {text: articles for text, articles in found.items() if len(articles) >= 8}


def report_labelled(title, library, searches):
    precisions = []
    for text, articles in searches.items():
        results = library.search(Request((Round(text=text),))).results
        precisions.append(measure([each.path.stem for each in results], articles)["map"])
    print(f"  {len(searches)} searches by label, {title}: MAP@50 {100 * fmean(precisions):.1f}")


def papers_features(trial, file):
    if not file.exists():
        from ilike_features import features

        np.save(file, [features(picture.path) for picture in trial.pictures])
    return np.load(file)


def attach(library, trial, file):
    with file.open("w", newline="", encoding="utf-8") as stream:
        table = csv.writer(stream)
        table.writerow(["image", "title", "description"])
        for picture, its, hidden in zip(trial.pictures, trial.listings, trial.hidden, strict=True):
            if not hidden:
                _, titles, descriptions = zip(*its, strict=True)
                table.writerow([picture.path, " ".join(titles), " ".join(descriptions)])
    library.catalog.import_file(file, name="half")


def rankings(library, store, trial):
    """Through the product's own search and text index, with the half catalogue attached."""
    hidden = [each for each, is_in in zip(trial.pictures, trial.hidden, strict=True) if is_in]

    def precisions(scores_of):
        found = map(scores_of, trial.keywords)
        scores = (np.array([each.get(picture.id, -np.inf) for picture in hidden]) for each in found)
        return list(map(trial.precision, trial.keywords, scores))

    def search(keyword):
        request = Request((Round(text=keyword),), ("collection=hidden",), len(hidden))
        return {r.picture.id: r.score for r in library.search(request, candidates="all").results}

    library.collections.add("hidden", [each.key for each in hidden])
    found = {BM25: precisions(lambda keyword: store.texts.matches(keyword, len(trial.pictures)))}
    found[WITH] = precisions(search)
    LexiconFile(store).remove()
    found[WITHOUT] = precisions(search)
    library.collections.delete("hidden")
    return found


def report_suggestions(title, trial, suggestions):
    """A suggestion is right if the picture's hidden text has the word, which understates it."""
    rows = {picture.id: row for row, picture in enumerate(trial.pictures)}
    stems = stems_of({*trial.having, *(each.tag for each in suggestions)})
    having = {stems[text]: has for text, has in trial.having.items()}
    right = [
        having[stems[each.tag]][rows[each.picture.id]]
        for each in suggestions
        if trial.hidden[rows[each.picture.id]]
    ]
    shares = f"{100 * fmean(right[:50]):.0f}% of the first 50" if right else ""
    print(f"  {title}: {len(right):,}, right {shares} and {100 * fmean(right or [0]):.0f}% of all")


def suggestions_for_tags(library, trial):
    """Each keyword becomes a tag on a few of the pictures that have it and are not hidden."""
    chance = np.random.default_rng(0)
    for keyword in trial.keywords:
        rows = chance.permutation(np.flatnonzero(trial.having[keyword] & ~trial.hidden))[:TAGGED]
        library.tags.add(keyword, [trial.pictures[row].key for row in rows])
    found = library.words.queue(len(trial.pictures))
    for keyword in trial.keywords:
        library.tags.delete(keyword)
    return found


def compare(found, better, worse):
    gains = 100 * (np.array(found[better]) - found[worse])
    means = np.random.default_rng(0).choice(gains, (10_000, len(gains))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    print(
        f"  {better} - {worse}: {gains.mean():+.1f} ({low:+.1f} to {high:+.1f}), "
        f"ahead on {(gains > 0).sum()}"
    )


def quality(data, work, is_tuning):
    for name, (pictures, read) in SETS.items():
        with Library(work / name) as library, closing(Store(work / name)) as store:
            if not library.status().pictures:
                library.index([data / name / pictures])
            if library.catalog.all() or library.tags.all():
                raise SystemExit(f"{library.folder} has a catalogue or tags. Use another WORK.")
            trial = trial_of(library, store, read(data / name), is_tuning)
            print(f"{name}: {trial.hidden.sum():,} of {len(trial.hidden):,} pictures hidden")
            print(f"  {len(trial.keywords)} keywords: {' '.join(sorted(trial.keywords))}")
            report_suggestions("tags suggested", trial, suggestions_for_tags(library, trial))
            attach(library, trial, work / "half.csv")
            try:
                report_suggestions("words suggested", trial, library.words.queue(len(trial.hidden)))
                found = rankings(library, store, trial)
                if name == "clothes":
                    report_labelled("without keywords", library, labelled_searches(data / name))
                    library.words.learn()
                    report_labelled("with keywords", library, labelled_searches(data / name))
            finally:
                library.catalog.remove("half")
        papers = papers_features(trial, work / f"{name}-features.npy")
        for kind, features in (("263 features", papers), ("vectors", trial.vectors)):
            found |= {f"{kind}, {way}": each for way, each in expansions(trial, features).items()}
        for method, precisions in found.items():
            print(f"  MAP {100 * fmean(precisions):5.1f}  {method}")
        for baseline in (BM25, f"vectors, {PLAIN}", f"vectors, {EQUAL}", f"263 features, {OURS}"):
            compare(found, f"vectors, {OURS}", baseline)
        for kind in ("263 features", "vectors"):
            compare(found, f"{kind}, {PAPERS}", f"{kind}, {PLAIN}")
        compare(found, WITH, WITHOUT)


def speed(items=20_000, keywords=2000, words_for_each=60):
    """Made-up texts whose words follow Zipf's law, and random vectors."""
    chance = np.random.default_rng(0)
    vectors = unit(chance.normal(size=(items, 768)))
    letters = str.maketrans("0123456789", "bcdfghjklm")
    words = np.array([f"x{number:04}".translate(letters) for number in range(keywords)])
    shares = 1 / np.arange(25, keywords + 25)
    has = chance.random((items, keywords), np.float32) < words_for_each * shares / shares.sum()
    texts = [" ".join(words[row]) for row in has]
    started, processor = time.perf_counter(), time.process_time()
    corpus = corpus_of(np.arange(items), vectors, texts, [[]] * items)
    lexicon = learning.learn(corpus, "", "")
    print(
        f"{len(lexicon.stems):,} keywords over {items:,} items, {has.sum():,} uses: "
        f"{time.perf_counter() - started:.1f} s, {time.process_time() - processor:.1f} s of CPU"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    verbs = parser.add_subparsers(dest="verb", required=True)
    verbs.add_parser("speed")
    measuring = verbs.add_parser("quality")
    measuring.add_argument("data", type=Path)
    measuring.add_argument("work", type=Path)
    measuring.add_argument("--tuning", action="store_true")
    options = parser.parse_args()
    if options.verb == "speed":
        speed()
    else:
        quality(options.data.resolve(), options.work.resolve(), options.tuning)
