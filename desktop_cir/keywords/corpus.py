"""The pictures that words are learned from, and which of them have each word."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from desktop_cir.arrays import Floats, Ids, Mask
from desktop_cir.library.descriptions import Descriptions
from desktop_cir.library.spaces import Space
from desktop_cir.library.sql import select_ids
from desktop_cir.library.stems import stems_of
from desktop_cir.library.store import Store
from desktop_cir.library.texts import words_in

# A large library is sampled. Labels are sampled one by one, so that the rare ones are kept.
MOST_OF_PRODUCTS = 20_000
MOST_LABELLED = 10_000
MOST_FOR_A_LABEL = 200
MOST_OF_ANY = 4000

FEWEST_FOR_A_WORD = 10
FEWEST_FOR_A_LABEL = 5  # Somebody chose these pictures, so fewer will do.
LARGEST_SHARE = 0.6
MOST_KEYWORDS = 4000

# They go with a shop's turns of phrase, and so with its kinds of product, but describe nothing.
SMALL_WORDS = """about above after all along also and any are around because been before behind
being below between both but can could does each even ever every for from had has have her here his
how into its just like made make makes may more most much must nor not now off once one only onto
other our out over own same she should some such than that the their them then there these they
this those through too under until upon very was well were what when where whether which while who
why will with within without would yet you your yours"""
STOP_WORDS = frozenset(SMALL_WORDS.split())


@dataclass(frozen=True)
class Keyword:
    stem: str
    text: str  # its commonest spelling, or that of its label
    rows: Ids  # of the pictures that have it, rising
    is_label: bool = False
    of_products: bool = True  # Most of its pictures have it from a catalogue.


@dataclass(frozen=True)
class Corpus:
    picture_ids: Ids
    vectors: Floats
    of_products: Mask
    sources: Ids  # a number that pictures with the same product text share
    keywords: list[Keyword]


def read_corpus(store: Store, space: Space, pause: Callable[[], None]) -> Corpus:
    descriptions = Descriptions(store.db)
    picture_ids, vectors = descriptions.vectors(space, _sample(store, descriptions))
    pause()
    texts, labels = descriptions.product_texts(picture_ids), descriptions.labels(picture_ids)
    pause()
    ids = picture_ids.tolist()
    return corpus_of(
        picture_ids,
        vectors,
        [texts.get(each, "") for each in ids],
        [labels.get(each, []) for each in ids],
    )


def corpus_of(
    picture_ids: Ids, vectors: Floats, texts: Sequence[str], labels: Sequence[Sequence[str]]
) -> Corpus:
    firsts: dict[str, int] = {}
    sources = [firsts.setdefault(text, row) if text else row for row, text in enumerate(texts)]
    keywords = sorted(
        _keywords(texts, labels), key=lambda each: (each.of_products, -len(each.rows), each.stem)
    )
    of_products = np.array([bool(text) for text in texts], bool)
    return Corpus(
        picture_ids, vectors, of_products, np.array(sources, np.int64), keywords[:MOST_KEYWORDS]
    )


def is_keyword(word: str) -> bool:
    return word.isalpha() and (len(word) > 2 or not word.isascii()) and word not in STOP_WORDS


def _keywords(texts: Sequence[str], labels: Sequence[Sequence[str]]) -> Iterator[Keyword]:
    written = _by_stem([set(words_in(text)) for text in texts], is_keyword)
    labelled = _by_stem([set(each) for each in labels], bool)
    for stem in written.keys() | labelled.keys():
        in_texts, in_labels = written.get(stem, {}), labelled.get(stem, {})
        rows = set(chain(*in_texts.values(), *in_labels.values()))
        fewest = FEWEST_FOR_A_LABEL if in_labels else FEWEST_FOR_A_WORD
        if fewest <= len(rows) <= LARGEST_SHARE * len(texts):
            counts = Counter({text: len(found) for text, found in (in_labels or in_texts).items()})
            text = max(sorted(counts), key=counts.__getitem__)
            of_products = 2 * sum(map(len, in_texts.values())) > len(rows)
            yield Keyword(stem, text, np.array(sorted(rows)), bool(in_labels), of_products)


def _by_stem(
    words: Sequence[set[str]], counts: Callable[[str], bool]
) -> Mapping[str, dict[str, list[int]]]:
    """For each stem, its spellings and the rows that have them."""
    rows = defaultdict(list)
    for row, its_words in enumerate(words):
        for word in its_words:
            rows[word].append(row)
    spellings: dict[str, dict[str, list[int]]] = defaultdict(dict)
    for word, stem in stems_of(list(filter(counts, rows))).items():
        spellings[stem][word] = rows[word]
    return spellings


def _sample(store: Store, descriptions: Descriptions) -> Ids:
    hidden = store.pictures.hidden()

    def some(ids: Ids, count: int) -> Ids:
        # By a hash of the id, so that a few more pictures change little of the sample.
        ids = ids[~np.isin(ids, hidden)]
        return ids[np.argsort(ids * 2654435761 % 2**32)[:count]]

    labels = [ids for ids in descriptions.by_label() if len(ids) >= FEWEST_FOR_A_LABEL]
    labels = sorted(labels, key=len, reverse=True)[: MOST_LABELLED // FEWEST_FOR_A_LABEL]
    for_each = min(MOST_FOR_A_LABEL, MOST_LABELLED // max(1, len(labels)))
    parts = [
        some(descriptions.of_products(), MOST_OF_PRODUCTS),
        some(select_ids(store.db, "id", "pictures"), MOST_OF_ANY),
        *(some(ids, for_each) for ids in labels),
    ]
    return np.unique(np.concatenate(parts))
