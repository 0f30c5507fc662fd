"""The pictures and the keywords on which `keywords.py` measures.

The split: pictures that share a product, a description or their content stay together, and a
seeded shuffle hides every second such group. Only hidden pictures are ranked, and one is relevant
if its hidden text has the keyword.

The keywords: every stem that is no stop word, that at least 10 pictures on each side have and at
most a quarter of all, and whose CRC-32 is even; of those, the 100 with the lowest CRC-32. Whether
a word can be seen plays no part. Constants were chosen with --tuning, which takes another shuffle
and the odd stems.
"""

import zlib
from dataclasses import dataclass

import numpy as np
from data_files import rows_of

from desktop_cir.keywords.corpus import corpus_of
from desktop_cir.library.descriptions import Descriptions
from trainer.splitting import linked_groups

KEYWORDS = 100
FEWEST, LARGEST_SHARE = 10, 0.25


def clothes(folder):
    """For each file: its product, title and description."""
    return {
        folder / "images" / f"{row['article_id']}.jpg": (
            row["product_code"], row["prod_name"], row["detail_desc"],
        )
        for row in rows_of(folder / "articles.csv")
    }  # fmt: skip


def shoes(folder):
    rows = rows_of(folder / "descriptions.csv")
    return {folder / row["image"]: (row["image"], "", row["description"]) for row in rows}


SETS = {"clothes": ("images", clothes), "shoes": ("gallery", shoes)}


@dataclass
class Trial:
    pictures: list
    listings: list  # for each picture, those of its files
    vectors: np.ndarray
    hidden: np.ndarray
    having: dict  # for each word of the whole text, the mask of its pictures
    keywords: list

    def corpus(self):
        """What the library learns from: every picture, and the text of those not hidden."""
        texts = [
            "" if hidden else text_of(its)
            for its, hidden in zip(self.listings, self.hidden, strict=True)
        ]
        return corpus_of(np.arange(len(texts)), self.vectors, texts, [[]] * len(texts))

    def precision(self, keyword, scores):
        """The average precision of scores for the hidden pictures."""
        relevant = self.having[keyword][self.hidden]
        shuffle = np.random.default_rng(0).permutation(len(scores))  # Ties fall at random.
        hits = relevant[shuffle][np.argsort(-scores[shuffle], kind="stable")]
        return float(np.mean(np.cumsum(hits)[hits] / (np.flatnonzero(hits) + 1)))


def text_of(listings):
    return "\n".join(f"{title}\n{description}" for _, title, description in listings)


def trial_of(library, store, by_file, is_tuning):
    ids, vectors = Descriptions(store.db).vectors(store.spaces.serving(), library.browse())
    pictures = library.pictures(ids.tolist())
    listings = [[by_file[path] for path in (each.path, *each.copies)] for each in pictures]
    firsts, pairs = {}, []
    for row, its in enumerate(listings):
        for product, _, description in its:
            shared = filter(None, [product, " ".join(description.lower().split())])
            pairs += [(row, firsts.setdefault(key, row)) for key in shared]
    groups = linked_groups(pairs, len(ids))
    hidden = np.random.default_rng(int(is_tuning)).permutation(max(groups) + 1)[groups] % 2 == 1

    words = corpus_of(ids, vectors, list(map(text_of, listings)), [[]] * len(ids)).keywords
    having = {word.text: np.isin(np.arange(len(ids)), word.rows) for word in words}
    checksums = {word.text: zlib.crc32(word.stem.encode()) for word in words}
    chosen = [
        text
        for text, has in having.items()
        if min((has & hidden).sum(), (has & ~hidden).sum()) >= FEWEST
        and has.mean() <= LARGEST_SHARE
        and checksums[text] % 2 == is_tuning
    ]
    keywords = sorted(chosen, key=checksums.get)[:KEYWORDS]
    return Trial(pictures, listings, vectors, hidden, having, keywords)
