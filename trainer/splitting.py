"""Hold out labels so that no target, nor a copy or another view of one, is on both sides."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from desktop_cir.arrays import Floats
from desktop_cir.library.content import PictureKey
from desktop_cir.library.store import Store
from desktop_cir.search.duplicates import NEAR_VECTORS, Duplicates
from desktop_cir.search.request import Source
from trainer.method import TooFewLabelsError
from trainer.verdict import MIN_HELD_OUT

HELD_OUT_SHARE = 0.2
MOST_HELD_OUT = 600  # More would sharpen the verdict less than it would cost the training.
NOMINEES = 3  # A copy is among the very nearest.
BLOCK_ROWS = 1024


def group_targets(
    store: Store, targets: Sequence[PictureKey], vectors: Floats, files: Mapping[Source, Source]
) -> dict[PictureKey, int]:
    """For each of the distinct targets, a number that its near-duplicates and its product share."""
    links = [*_of_one_product(store, targets), *_near_duplicates(store, targets, vectors, files)]
    return dict(zip(targets, linked_groups(links, len(targets)), strict=True))


def linked_groups(links: Sequence[tuple[int, int]], count: int) -> list[int]:
    """For each of `count` items, a number shared with all that it is linked to, however far."""
    ends = np.array(links, np.int64).reshape(-1, 2).T
    graph = coo_array((np.ones(len(links)), tuple(ends)), shape=(count, count))
    return list(connected_components(graph, directed=False)[1].tolist())


def held_out_groups(
    targets: Sequence[PictureKey], groups: Mapping[PictureKey, int], most: int = MOST_HELD_OUT
) -> set[int]:
    """`targets` has one entry for each label.

    Groups are drawn by a hash of their content. So as labels are added, those that an earlier
    version was trained on do not drift into the part on which it is compared with the next.
    """
    sizes = Counter(groups[target] for target in targets)
    require_enough(len(sizes))
    lots = {groups[target]: _lot(target) for target in sorted(set(targets))}
    wanted, held, count = min(HELD_OUT_SHARE * len(targets), most), set[int](), 0
    for group in sorted(sizes, key=lots.__getitem__)[:-MIN_HELD_OUT]:
        if count >= wanted and len(held) >= MIN_HELD_OUT:
            break
        held.add(group)
        count += sizes[group]
    return held


def require_enough(distinct_targets: int) -> None:
    if distinct_targets < 2 * MIN_HELD_OUT:
        raise TooFewLabelsError(2 * MIN_HELD_OUT - distinct_targets)


def _lot(target: PictureKey) -> bytes:
    return hashlib.sha256(f"{target.digest} {target.page}".encode()).digest()


def _of_one_product(store: Store, targets: Sequence[PictureKey]) -> Iterator[tuple[int, int]]:
    first: dict[tuple[str, str], int] = {}
    for row, target in enumerate(targets):
        for product in store.products.shown_by(target):
            yield first.setdefault(product, row), row


def _near_duplicates(
    store: Store, targets: Sequence[PictureKey], vectors: Floats, files: Mapping[Source, Source]
) -> Iterator[tuple[int, int]]:
    duplicates = Duplicates(store)
    likeness = cache(lambda row: duplicates.likeness_of(files.get(targets[row], targets[row])))
    count = min(NOMINEES + 1, len(targets))  # The nearest is the picture itself.
    for start in range(0, len(targets), BLOCK_ROWS):
        nearness = vectors[start : start + BLOCK_ROWS] @ vectors.T
        nearest = np.argpartition(nearness, -count, axis=1)[:, -count:]
        for row, (cosines, others) in enumerate(zip(nearness, nearest, strict=True), start):
            for other in others[cosines[others] >= NEAR_VECTORS].tolist():
                if other != row and likeness(row).matches(likeness(other)):
                    yield row, other
