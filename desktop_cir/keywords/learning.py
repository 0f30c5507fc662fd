"""From a corpus to a lexicon."""

from collections.abc import Callable

import numpy as np

from desktop_cir.arrays import Floats, Ids
from desktop_cir.keywords import thesaurus
from desktop_cir.keywords.components import Components
from desktop_cir.keywords.corpus import Corpus
from desktop_cir.keywords.expansion import Expansion
from desktop_cir.keywords.lexicon import CLEAR, Lexicon

TYPICAL = 12
# Called often, with the share of the work that is done. It may block, or raise to stop the work.
Pause = Callable[[float], None]


def learn(corpus: Corpus, space: str, stamp: str, pause: Pause = lambda _: None) -> Lexicon:
    keywords, width = corpus.keywords, corpus.vectors.shape[1]
    directions = np.zeros((len(keywords), width), np.float16)
    biases, clarities = np.zeros((2, len(keywords)), np.float32)
    typical = np.full((len(keywords), TYPICAL), thesaurus.NONE)
    look_alikes = np.empty((0, thesaurus.KEPT), np.int64)
    if keywords:
        components = Components.of(corpus.vectors)
        features = components(corpus.vectors)
        expansion = Expansion(corpus, features)
        weights, queries = np.empty((2, len(keywords), features.shape[1]), np.float32)
        for number, keyword in enumerate(keywords):
            pause(number / len(keywords) / 2)
            weights[number] = expansion.weights(keyword)
        for number, look in enumerate(expansion.looks(weights, lambda: pause(0.5))):
            pause(0.5 + number / len(keywords) / 2)
            queries[number], biases[number] = look.slope * look.query, look.bias
            clarities[number], rows = look.clarity, keywords[number].rows
            best = _typical(corpus, rows, features[rows] @ look.query)
            typical[number, : len(best)] = best
        directions[:] = queries @ components.axes.T
        biases -= directions.astype(np.float32) @ components.mean
        look_alikes = thesaurus.look_alikes(queries, clarities >= CLEAR)
    return Lexicon(
        space=space,
        stamp=stamp,
        stems=[each.stem for each in keywords],
        texts=[each.text for each in keywords],
        counts=np.array([len(each.rows) for each in keywords], np.int64),
        is_label=np.array([each.is_label for each in keywords], bool),
        clarities=clarities,
        directions=directions,
        biases=biases,
        look_alikes=look_alikes,
        typical=typical,
    )


def _typical(corpus: Corpus, rows: Ids, scores: Floats) -> Ids:
    """The best pictures, each from another product."""
    ranked = rows[np.argsort(-scores, kind="stable")]
    _, firsts = np.unique(corpus.sources[ranked], return_index=True)
    return corpus.picture_ids[ranked[np.sort(firsts)[:TYPICAL]]]
