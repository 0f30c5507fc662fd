"""Find every group of exact and near copies in a library."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from desktop_cir.arrays import Floats, Ids, unit
from desktop_cir.library import snapshots
from desktop_cir.library.graph import BREADTH_FOR_PICTURES, Graph
from desktop_cir.library.pictures import Picture
from desktop_cir.library.spaces import Space
from desktop_cir.library.store import Store
from desktop_cir.library.vector_index import VectorIndex
from desktop_cir.progress import Listener, Progress, throttled
from desktop_cir.search.duplicates import NEAR_VECTORS, Likeness

# A product's other colours and views can all lie nearer than its own small copy.
NEIGHBOURS = 32
BLOCK_ROWS = 256
NARROW, SAMPLE_ROWS = 96, 4096


@dataclass(frozen=True)
class DuplicateGroup:
    """Near copies, largest first. Each picture's `copies` are its exact copies."""

    pictures: tuple[Picture, ...]

    @property
    def is_exact(self) -> bool:
        return len(self.pictures) == 1

    @property
    def spare_bytes(self) -> int:
        """What every file but the first takes up."""
        total = sum(picture.size * (1 + len(picture.copies)) for picture in self.pictures)
        return total - self.pictures[0].size


def find_duplicates(store: Store, listener: Listener) -> list[DuplicateGroup]:
    """Those that take up the most spare room first."""
    listener, space = throttled(listener), store.spaces.serving()
    comparer = _Comparer(store)
    links: dict[int, set[int]] = defaultdict(set)
    for one, other in _near_pairs(store, space, listener) if space else ():
        if other not in links.get(one, ()) and comparer.are_copies(one, other):
            links[one].add(other)
            links[other].add(one)
    pictures = store.pictures.get({*links, *_with_exact_copies(store)})
    groups = _groups(sorted(pictures, key=_largest_first), links, comparer)
    return sorted(groups, key=lambda group: -group.spare_bytes)


def _largest_first(picture: Picture) -> tuple[int, int, str]:
    return -picture.facts.width * picture.facts.height, -picture.size, str(picture.path)


def _with_exact_copies(store: Store) -> list[int]:
    rows = store.db.execute(
        """SELECT id FROM pictures WHERE page = 0
        AND digest IN (SELECT digest FROM files GROUP BY digest HAVING count(*) > 1)"""
    )
    return [picture_id for (picture_id,) in rows]


def _groups(
    pictures: list[Picture], links: dict[int, set[int]], comparer: "_Comparer"
) -> Iterator[DuplicateGroup]:
    """Every member matches the first, so small differences cannot add up along a chain."""
    free = {picture.id: picture for picture in pictures}
    for first in pictures:
        if not free.pop(first.id, None):
            continue
        group = [first]
        for member in group:  # It grows on the way, since a large group outnumbers NEIGHBOURS.
            linked = free.keys() & links.get(member.id, ())
            group += [free.pop(each) for each in linked if comparer.are_copies(first.id, each)]
        if len(group) > 1 or first.copies:
            yield DuplicateGroup(tuple(sorted(group, key=_largest_first)))


def _near_pairs(store: Store, space: Space, listener: Listener) -> Iterator[tuple[int, int]]:
    """Picture ids, from one question to the graph for each picture."""
    snapshot = snapshots.latest(store, space)  # First, so that the index has all of its rows.
    index = VectorIndex(store, space)
    graph = snapshot.load_graph(len(index)) if snapshot else None
    as_in_graph: Callable[[Floats], Floats] = np.asarray
    if not graph:
        as_in_graph = _narrowing(index)
        graph = Graph(min(NARROW, space.dimensions), len(index))
    for rows in _blocks(np.arange(len(graph), len(index)), "Organising the index", listener):
        graph.append(as_in_graph(index.take(rows)))
    # Two documents with the same cover are no copies, so they count only when exact.
    documents = store.db.execute("SELECT id FROM pictures WHERE pages > 1")
    compared = index.searchable & ~index.rows_of(np.array([row[0] for row in documents], np.int64))
    for rows in _blocks(np.flatnonzero(compared), "Looking for duplicates", listener):
        vectors = index.take(rows)
        neighbours = _neighbours(index, graph, vectors, as_in_graph(vectors))
        for row, vector, found in zip(rows, vectors, neighbours, strict=True):
            near = compared[found] & (found != row) & (index.take(found) @ vector >= NEAR_VECTORS)
            for other in index.picture_ids[found[near]].tolist():
                yield int(index.picture_ids[row]), other


def _neighbours(index: VectorIndex, graph: Graph, vectors: Floats, queries: Floats) -> list[Ids]:
    if (found := graph.nearest(queries, NEIGHBOURS, BREADTH_FOR_PICTURES)) is not None:
        return list(found)
    return [index.nearest(v[None], NEIGHBOURS, index.searchable, use_graph=False) for v in vectors]


def _narrowing(index: VectorIndex) -> Callable[[Floats], Floats]:
    """To the directions in which the library varies most. Copies are near in all of them."""
    sample = index.take(index.spread(SAMPLE_ROWS))
    mean = sample.sum(axis=0) / max(1, len(sample))
    _, axes = np.linalg.eigh((sample - mean).T @ (sample - mean))
    return lambda vectors: unit((vectors - mean) @ axes[:, -NARROW:])


def _blocks(rows: Ids, label: str, listener: Listener) -> Iterator[Ids]:
    for start in range(0, len(rows), BLOCK_ROWS):
        listener(Progress("organise", label, start, len(rows)))
        yield rows[start : start + BLOCK_ROWS]


class _Comparer:
    """Keeps a sixteenth of each picture's cells, which rules out most pairs without decoding."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._whole = lru_cache(maxsize=1024)(self._read)
        self._rough = lru_cache(maxsize=None)(self._read_roughly)

    def are_copies(self, one: int, other: int) -> bool:
        first, second = self._rough(one), self._rough(other)
        if not (first and second and first.may_match(second)):
            return False
        first, second = self._whole(one), self._whole(other)
        return bool(first and second and first.matches(second))

    def _read(self, picture_id: int) -> Likeness | None:
        """None for a picture that has gone meanwhile."""
        pictures = self._store.pictures.get([picture_id])
        return Likeness.stored(self._store, pictures[0]) if pictures else None

    def _read_roughly(self, picture_id: int) -> Likeness | None:
        whole = self._whole(picture_id)
        return whole and whole._replace(cells=whole.cells[2::4, 2::4].copy())
