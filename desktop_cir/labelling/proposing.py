"""Pairs of pictures that are alike and yet differ, for the user to say how."""

from collections.abc import Collection, Iterator
from functools import cache, partial

import numpy as np

from desktop_cir.arrays import Floats, Ids
from desktop_cir.labelling.label import Label
from desktop_cir.library.content import PictureKey
from desktop_cir.library.pictures import Picture
from desktop_cir.library.spaces import STORED_TYPE, Space
from desktop_cir.library.store import Store
from desktop_cir.search.duplicates import NEAR_VECTORS, Likeness

Pair = tuple[Picture, Picture]
KeyPair = tuple[PictureKey, PictureKey]

# A larger library is sampled, so that the time does not grow with it. The sample is made of runs,
# because pictures that were indexed together are the likeliest to be alike.
POOL, RUN = 16_384, 64
STARTS = 2048  # of the pool, from which references are chosen
NEIGHBOURS = 12  # beyond which a picture no longer counts as similar
# Any nearer, as two pairs of black jeans are, and there is no difference to put into words.
LEAST_DISTANCE = 0.065
LEAST_SHARE = 0.2  # of the typical distance, which serves where all pictures lie close together


def propose(store: Store, count: int, seed: int | None, skip: Collection[KeyPair]) -> list[Pair]:
    """Targets that are labelled or in `skip` come up again only when no others are left."""
    space, random = store.spaces.serving(), np.random.default_rng(seed)
    if not space or count < 1:
        return []
    ids, vectors = _pool(store, space, random)
    if len(ids) < 2:
        return []
    judge = _Judge(store, skip)
    pairs: dict[PictureKey, Pair] = {}  # by target
    spare: list[list[Pair]] = []
    for tried, row in enumerate(_spread(vectors, random)):
        if len(pairs) == count or (tried > 4 * count and len(spare) > 2 * count):
            break
        stale = []
        for pair in judge.pairs_for(row, ids, vectors):
            if judge.was_target(pair[1].key):
                stale.append(pair)
            elif _is_new(pair, pairs):
                pairs[pair[1].key] = pair
                break
        else:
            spare += [stale] if stale else []
    for choices in spare:
        if len(pairs) < count and (new := [pair for pair in choices if _is_new(pair, pairs)]):
            pairs[new[0][1].key] = new[0]
    return list(pairs.values())


def _is_new(pair: Pair, by_target: dict[PictureKey, Pair]) -> bool:
    reference, target = pair
    return target.key not in by_target and by_target.get(reference.key) != (target, reference)


def _pool(store: Store, space: Space, random: np.random.Generator) -> tuple[Ids, Floats]:
    (last,) = store.db.execute("SELECT coalesce(max(id), 0) FROM pictures").fetchone()
    query = """SELECT pictures.id, vector FROM pictures CROSS JOIN vectors
        ON picture_id = pictures.id AND space_id = ?
        WHERE pictures.id > ? AND pictures.id <= ? AND NOT hidden"""
    rows: list[tuple[int, bytes]] = []
    for run in random.permutation(-(-last // RUN)).tolist():
        if len(rows) >= POOL:
            break
        rows += store.db.execute(query, [space.id, run * RUN, (run + 1) * RUN])
    vectors = np.frombuffer(b"".join(blob for _, blob in rows), STORED_TYPE)
    ids = np.array([picture_id for picture_id, _ in rows], np.int64)
    return ids, vectors.reshape(len(rows), space.dimensions).astype(np.float32)


def _spread(vectors: Floats, random: np.random.Generator) -> Iterator[int]:
    """Rows in the order of k-means++: the further from those before it, the likelier."""
    rows = random.permutation(len(vectors))[:STARTS]
    starts, distance = vectors[rows], np.full(len(rows), 2.0)
    while distance.any():
        chosen = random.choice(len(rows), p=distance**2 / (distance**2).sum())
        yield int(rows[chosen])
        distance = np.minimum(distance, np.maximum(1 - starts @ starts[chosen], 1e-6))
        distance[chosen] = 0


class _Judge:
    def __init__(self, store: Store, skip: Collection[KeyPair]) -> None:
        self._store = store
        self._skipped = {frozenset(pair) for pair in skip}
        self._skipped_targets = {target for _, target in skip}
        self._labelled = cache(self._read_labelled)
        self._likeness = cache(partial(Likeness.stored, store))

    def was_target(self, key: PictureKey) -> bool:
        return key in self._skipped_targets or any(key == end for _, end in self._labelled(key))

    def pairs_for(self, row: int, ids: Ids, vectors: Floats) -> Iterator[Pair]:
        """The nearest first."""
        distance = 1 - vectors @ vectors[row]
        least = min(LEAST_DISTANCE, LEAST_SHARE * float(np.median(distance)))
        distance[row] = -1
        others = np.flatnonzero(distance >= least)
        near = others[np.argsort(distance[others])[:NEIGHBOURS]]
        distances = dict(zip(ids[near].tolist(), distance[near].tolist(), strict=True))
        for reference in self._store.pictures.get([ids[row]]):
            for target in self._store.pictures.get(distances):
                may_be_copy = distances[target.id] <= 1 - NEAR_VECTORS
                if not (
                    self._is_taken(reference.key, target.key)
                    or reference.key.digest == target.key.digest  # pages of one document
                    or self._show_one_variant(reference, target)
                    or (may_be_copy and self._are_copies(reference, target))
                ):
                    yield reference, target

    def _is_taken(self, one: PictureKey, other: PictureKey) -> bool:
        pair = {one, other}
        return pair in self._skipped or any(pair == set(each) for each in self._labelled(one))

    def _read_labelled(self, key: PictureKey) -> list[tuple[PictureKey | None, PictureKey]]:
        labels = map(Label.of, self._store.labels.naming(key.digest))
        return [(label.reference, label.target) for label in labels]

    def _show_one_variant(self, one: Picture, other: Picture) -> bool:
        variants = "SELECT variant_id FROM links WHERE picture_id = ?"
        query = f"{variants} INTERSECT {variants}"
        return bool(self._store.db.execute(query, [one.id, other.id]).fetchall())

    def _are_copies(self, one: Picture, other: Picture) -> bool:
        first, second = self._likeness(one), self._likeness(other)
        return not (first and second) or first.matches(second)
