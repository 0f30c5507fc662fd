"""The four text models. Each scores the pictures that have any of the query's stems."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from desktop_cir.arrays import Floats
from desktop_cir.library.stems import stems_of
from desktop_cir.library.terms import Postings, Terms
from desktop_cir.library.texts import words_in

K1, B = 1.2, 0.75
DIRICHLET_PRIOR = 2000
JELINEK_MERCER_BACKGROUND = 0.7
TELLING_STEMS = 8
# Words beyond these are not weighed when a long text stands as a query.
CONSIDERED_STEMS = 64

Query = Mapping[str, float]  # stems and their weights
Model = Callable[[Terms, Query], Floats]  # a score for each picture id, 0 for no match


def bm25(terms: Terms, query: Query) -> Floats:
    def gain(postings: Postings, lengths: Floats) -> Floats:
        found = len(lengths)
        rarity = np.log1p((terms.described - found + 0.5) / (found + 0.5))
        damping = K1 * (1 - B + B * lengths * terms.described / terms.total_length)
        return np.asarray(rarity * postings.counts * (K1 + 1) / (postings.counts + damping))

    return _summed(terms, query, gain)


def tf_idf(terms: Terms, query: Query) -> Floats:
    def gain(postings: Postings, lengths: Floats) -> Floats:
        rarity = np.log1p(terms.described / len(lengths))
        return np.asarray(rarity * (1 + np.log(postings.counts)) / np.sqrt(lengths))

    return _summed(terms, query, gain)


def dirichlet(terms: Terms, query: Query) -> Floats:
    """The query's log-likelihood over that under the whole library (Zhai and Lafferty, 2001)."""

    def gain(postings: Postings, _: Floats) -> Floats:
        prior = DIRICHLET_PRIOR * _background(terms, postings)
        return np.asarray(np.log1p(postings.counts / prior))

    known = sum(weight for stem, weight in query.items() if len(terms.postings(stem).counts))
    dilution = known * np.log1p(terms.lengths / DIRICHLET_PRIOR)
    return np.maximum(_summed(terms, query, gain) - dilution, 0)


def jelinek_mercer(terms: Terms, query: Query) -> Floats:
    """The same, less a constant, with a fixed share of the library mixed into each text."""

    def gain(postings: Postings, lengths: Floats) -> Floats:
        own = (1 - JELINEK_MERCER_BACKGROUND) * postings.counts / lengths
        return np.log1p(own / (JELINEK_MERCER_BACKGROUND * _background(terms, postings)))

    return _summed(terms, query, gain)


MODELS: dict[str, Model] = {
    "bm25": bm25,
    "tf-idf": tf_idf,
    "dirichlet": dirichlet,
    "jelinek-mercer": jelinek_mercer,
}


def stems_in(text: str) -> Counter[str]:
    return Counter(stems_of([text])[text].split() if words_in(text) else ())


def telling_stems(terms: Terms, picture_ids: Iterable[int]) -> dict[str, float]:
    """What is written about these pictures, cut down to a query for more like them."""
    counts = stems_in(" ".join(map(terms.written_about, picture_ids)))
    merits = {
        stem: count * np.log(terms.text_count / texts)
        for stem, count in counts.most_common(CONSIDERED_STEMS)
        # A stem that only one text has can find no other product.
        if (texts := terms.texts_with(stem)) > 1
    }
    return dict.fromkeys(sorted(merits, key=merits.__getitem__)[-TELLING_STEMS:], 1.0)


def _summed(terms: Terms, query: Query, gain: Callable[[Postings, Floats], Floats]) -> Floats:
    scores = np.zeros(len(terms.lengths), np.float32)
    for stem, weight in query.items():
        postings = terms.postings(stem)
        if len(ids := postings.picture_ids):
            scores[ids] += weight * gain(postings, terms.lengths[ids])
    return scores


def _background(terms: Terms, postings: Postings) -> float:
    return float(postings.counts.sum()) / terms.total_length
