"""For `keywords.py`: the paper's way and ours of going from text matches to other pictures."""

from collections import defaultdict

import numpy as np

from desktop_cir.keywords.components import Components
from desktop_cir.keywords.expansion import POWER, Expansion
from desktop_cir.library.stems import stems_of

PAPERS_BETA = 0.1
PLAIN, PAPERS = "nearest, unweighted", "nearest, weighted"
EQUAL, OURS = "mean, unweighted", "mean, weighted"


def expansions(trial, raw):
    """Each method's average precision for each keyword, on one set of features."""
    corpus = trial.corpus()
    stems, numbers = stems_of(trial.keywords), {k.stem: n for n, k in enumerate(corpus.keywords)}
    chosen = {keyword: numbers[stems[keyword]] for keyword in trial.keywords}
    found = defaultdict(list)

    # The paper's way: each text match is a query, and the nearest of them decides.
    features = standardised(raw)
    weights = weights_of(Expansion(corpus, features), corpus) ** (1 / POWER)
    totals, counts = np.zeros_like(features), np.zeros((len(features), 1), np.float32)
    weights /= weights.mean(axis=1, keepdims=True)
    for word, own in zip(corpus.keywords, weights, strict=True):
        totals[word.rows] += own
        counts[word.rows] += 1
    gallery = features[trial.hidden]
    for keyword, number in chosen.items():
        rows, own = corpus.keywords[number].rows, weights[number]
        others = (totals[rows] - own) / np.maximum(counts[rows] - 1, 1)
        mixed, queries = (1 - PAPERS_BETA) * own + PAPERS_BETA * others, features[rows]
        for name, w in ((PLAIN, np.ones_like(mixed)), (PAPERS, mixed)):
            squares = gallery**2 @ w.T - 2 * gallery @ (w * queries).T + (w * queries**2).sum(1)
            found[name].append(trial.precision(keyword, -squares.min(axis=1)))

    # The product's way: the mean of those queries, among whitened components.
    source = raw if raw is trial.vectors else features
    features = Components.of(source)(source)
    expansion, gallery = Expansion(corpus, features), features[trial.hidden]
    weights = weights_of(expansion, corpus)
    for name, w in ((EQUAL, np.ones_like(weights)), (OURS, weights)):
        looks = list(expansion.looks(w))
        found[name] = [trial.precision(k, gallery @ looks[n].query) for k, n in chosen.items()]
    return found


def standardised(features):
    return (features - features.mean(axis=0)) / (features.std(axis=0) + 1e-6)


def weights_of(expansion, corpus):
    return np.array([expansion.weights(word) for word in corpus.keywords])
