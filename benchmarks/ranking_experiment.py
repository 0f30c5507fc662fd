"""Repeat the experiment of Buffoni, Tollari and Gallinari: how deep should the pool be?

    python benchmarks/ranking_experiment.py CLOTHES SHOES WORK [PLOT.svg]

CLOTHES and SHOES are the data folders. Libraries and each search's signals are kept in WORK;
delete WORK/*.pickle after a change to the signals. Of five folds of searches, three train, one
chooses lambda or C, and one is scored. Each kind of search has its own weights and setting.
"""

import csv
import pickle
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from data_files import rows_of
from matplotlib.figure import Figure

from desktop_cir import Library
from desktop_cir.labelling.reading import read_triplets
from desktop_cir.library.store import Store
from desktop_cir.progress import ignore
from desktop_cir.search.engine import Engine
from desktop_cir.search.signals.pool import DEFAULT, RANKERS, SIGNALS, TEXT_RANKERS
from trainer.ranking.choosing import FEWEST_GROUPS
from trainer.ranking.holding_out import groups_of
from trainer.ranking.learners import LAMBDAS, LEARNERS, Learner, only
from trainer.ranking.lessons import lesson_from
from trainer.ranking.searches import from_file, from_targets

DEPTHS = (100, 500, 1000, 2000)
POOLS = {"text": TEXT_RANKERS, "text and visual": RANKERS}
FOLDS = 5
EVERY_NTH_TRIPLET = 15

# The paper's baseline has no encoder to draw on, so a stronger one is tuned beside it.
WITH_DEFAULT = Learner(
    "lambda", LAMBDAS, lambda _, text: text * only("bm25") + (1 - text) * only(DEFAULT)
)
TUNED = {**LEARNERS, "bm25 + default": WITH_DEFAULT}
LINES = {
    "bm25": ("BM25", "#999999"),
    "hsv": ("HSV", "#cc79a7"),
    "baseline": ("Baseline, tuned λ", "#e69f00"),
    DEFAULT: ("Default ranking", "#000000"),
    "ranksvm": ("RankSVM", "#56b4e9"),
    "owpc": ("OWPC", "#0072b2"),
}


def clothes(folder):
    """Type, colour and pattern define relevance, so only names and descriptions are attached."""
    rows = rows_of(folder / "articles.csv")
    texts = [(f"{row['article_id']}.jpg", row["prod_name"], row["detail_desc"]) for row in rows]
    return folder / "images", texts, lambda store: from_file(store, folder / "searches.jsonl", [])


def shoes(folder):
    """Training triplets, since the test files may choose nothing. The category is left out."""
    rows = [row for row in rows_of(folder / "descriptions.csv") if row["image"].startswith("train")]
    texts = [(row["image"], "", row["description"]) for row in rows]

    def searches(store):
        triplets = read_triplets(folder / "train-triplets.jsonl").triplets
        return from_targets(store, triplets[::EVERY_NTH_TRIPLET], [])

    return folder / "train", texts, searches


def measured(name, pictures, texts, read_searches, work):
    """For each search: its signals for every picture, its answers, and its group."""
    if (cache := work / f"{name}.pickle").exists():
        return pickle.loads(cache.read_bytes())
    with (work / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("image", "title", "description"), *texts])
    with Library(work / name) as library:
        if not library.status().pictures:
            library.index([pictures])
        library.catalog.import_file(work / f"{name}.csv", name="texts")
        library.words.learn()
    store = Store(work / name)
    space = store.spaces.serving()
    engine = Engine(store, space, store.versions.model_of(space, ignore))
    searches = list(read_searches(store))
    found = [
        (engine.table(search.request, max(DEPTHS), "all"), [*search.relevant.values()], group)
        for search, group in zip(searches, groups_of(store, space, searches), strict=True)
    ]
    cache.write_bytes(pickle.dumps(found))
    return found


def cross_validated(lessons, groups, learner):
    """Each search's average precision, from the turn in which its fold was the one scored."""
    folds = np.random.default_rng(0).permutation(groups.max() + 1)[groups] % FOLDS
    kinds = np.array([lesson.kind for lesson in lessons])
    precisions = np.zeros(len(lessons))
    for kind in set(kinds):
        for fold in range(FOLDS):
            turn = np.where(kinds == kind, (folds - fold) % FOLDS, -1)
            tested, validating, training = map(np.flatnonzero, (turn == 0, turn == 1, turn > 1))
            weights = learner.candidates([lessons[at] for at in training])
            if len(set(groups[training])) < FEWEST_GROUPS and learner.setting == "C":
                weights = only(DEFAULT)[None]  # as in training
            merits = sum(lessons[at].average_precisions(weights) for at in validating)
            for at in tested:
                precisions[at] = lessons[at].average_precisions(weights[[np.argmax(merits)]])[0]
    return precisions


def lead(gains, groups):
    """The mean, and its 95% margin with each group as one observation."""
    deviations = np.bincount(groups, gains - gains.mean())
    return f"{100 * gains.mean():+.1f} ± {196 * np.linalg.norm(deviations) / len(gains):.1f}"


def experiment(name, found):
    groups = np.array([group for _, _, group in found])
    print(f"\n{name}: {len(found)} searches in {len(set(groups))} groups")
    curves = {}
    for pool, rankers in POOLS.items():
        table = defaultdict(list)
        for depth in DEPTHS:
            lessons = [lesson_from(one, answers, (), depth, rankers) for one, answers, _ in found]
            alone = np.array([each.average_precisions(np.eye(len(SIGNALS))) for each in lessons])
            scores = dict(zip(SIGNALS, alone.T, strict=True))
            # Chosen on the scored searches themselves, which can only flatter it.
            single = max(SIGNALS, key=lambda signal: scores[signal].mean())
            scores |= {key: cross_validated(lessons, groups, one) for key, one in TUNED.items()}
            for key in ("bm25", "hsv", DEFAULT, *TUNED):
                table[key].append(round(100 * float(scores[key].mean()), 1))
            table["best single signal"].append(single)
            for key in ("owpc", "ranksvm"):
                table[f"{key} over that"].append(lead(scores[key] - scores[single], groups))
            sizes = [len(each.relevant) + len(each.others) for each in lessons]
            table["pool size"].append(round(np.mean(sizes)))
            pooled = np.mean([len(each.relevant) / each.answers for each in lessons])
            table["answers pooled, %"].append(round(100 * float(pooled), 1))
        for label, cells in {f"{pool} pool, k =": DEPTHS, **table}.items():
            print(f"{label:28}" + "".join(f"{cell:>14}" for cell in cells), flush=True)
        curves[f"{name.capitalize()}, {pool} pool"] = {key: table[key] for key in LINES}
    return curves


def plot(panels, file):
    """A row of panels for each data set."""
    rows = len(panels) // len(POOLS)
    figure = Figure(figsize=(8, 3 * rows), layout="constrained")
    grid = figure.subplots(rows, len(POOLS), sharey="row")
    for axes, (title, curves) in zip(grid.flat, panels.items(), strict=True):
        for key, (label, colour) in LINES.items():
            axes.plot(DEPTHS, curves[key], label=label, color=colour)
        axes.set(title=title, xlabel="Pool depth k", ylabel="MAP, %", xscale="log")
        axes.set_xticks(DEPTHS, map(str, DEPTHS))
        axes.minorticks_off()
        axes.grid(axis="y", color="#e4e4e4")
        axes.spines[["top", "right"]].set_visible(False)
    for axes in grid.flat:  # Only now, because a limit ends the scaling that a row shares.
        axes.set_ylim(bottom=0)
    figure.legend(handles=axes.lines, loc="outside upper center", ncols=len(LINES), frameon=False)
    figure.savefig(file)


def main(clothes_folder, shoes_folder, work, picture=None):
    work.mkdir(parents=True, exist_ok=True)
    panels = {}
    for name, data in (("clothes", clothes(clothes_folder)), ("shoes", shoes(shoes_folder))):
        panels |= experiment(name, measured(name, *data, work))
    plot(panels, picture or work / "ranking.svg")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:5]))
