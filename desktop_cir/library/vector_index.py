"""All of one space's vectors, ready to search: a snapshot, then those that are newer."""

from functools import cached_property

import numpy as np

from desktop_cir.arrays import Floats, Ids, Mask
from desktop_cir.library import snapshots
from desktop_cir.library.graph import BREADTH_FOR_TEXT, Graph
from desktop_cir.library.sketch import Sketch
from desktop_cir.library.spaces import Space, VectorBlock
from desktop_cir.library.store import Store

# Past this, asking the graph for enough rows to survive a filter costs more than a scan.
NARROWEST_SHARE_FOR_GRAPH = 0.25
# Gathering a row costs about as much as multiplying this many where they lie.
GATHERING_COST, SKETCH_SPEED = 8, 5
SAMPLED_PER_RESULT = 32


class VectorIndex:
    """Rows are numbered in the order of encoding, and a row never changes."""

    def __init__(self, store: Store, space: Space) -> None:
        self._store, self.space = store, space
        self._snapshot_folders = snapshots.folders(store, space)
        self._snapshot = snapshot = snapshots.latest(store, space)
        nothing = np.empty((0, space.dimensions), np.float32)
        self._older = snapshot.vectors if snapshot else nothing
        self._newer_buffer = nothing
        self._last_vector_id = snapshot.last_vector_id if snapshot else 0
        self.picture_ids: Ids = snapshot.picture_ids if snapshot else np.empty(0, np.int64)
        self.catch_up()

    def __len__(self) -> int:
        return len(self.picture_ids)

    def is_superseded(self) -> bool:
        return snapshots.folders(self._store, self.space) != self._snapshot_folders

    def catch_up(self) -> None:
        """Take in what the indexer has committed since."""
        for block in self._store.spaces.newer_than(self.space, self._last_vector_id):
            self._append(block)
        self.searchable: Mask = ~self.rows_of(self._store.pictures.hidden())

    def rows_of(self, picture_ids: Ids) -> Mask:
        return np.isin(self.picture_ids, picture_ids)

    def spread(self, count: int) -> Ids:
        """Up to `count` searchable rows from across the library."""
        rows = np.flatnonzero(self.searchable)
        return rows[np.linspace(0, len(rows) - 1, min(len(rows), count)).astype(np.int64)]

    def take(self, rows: Ids) -> Floats:
        is_older = rows < len(self._older)
        if is_older.all():
            return self._older[rows]
        vectors = np.empty((len(rows), self.space.dimensions), np.float32)
        vectors[is_older] = self._older[rows[is_older]]
        vectors[~is_older] = self._newer[rows[~is_older] - len(self._older)]
        return vectors

    def nearest(self, queries: Floats, count: int, allowed: Mask, *, use_graph: bool) -> Ids:
        """The union of each query's `count` nearest allowed rows, in row order."""
        from_graph = self._ask_graph(queries, count, allowed) if use_graph else None
        if from_graph is None:
            sketch = self._snapshot.sketch if self._snapshot else None
            found = [_scan(self._older, queries, count, allowed[: len(self._older)], sketch)]
        else:
            found = [from_graph]
        newer = _scan(self._newer, queries, count, allowed[len(self._older) :])
        return np.unique(np.concatenate([*found, newer + len(self._older)]))

    @cached_property
    def graph(self) -> Graph | None:
        return self._snapshot.load_graph() if self._snapshot else None

    @property
    def _newer(self) -> Floats:
        return self._newer_buffer[: len(self) - len(self._older)]

    def _ask_graph(self, queries: Floats, count: int, allowed: Mask) -> Ids | None:
        share = allowed[: len(self._older)].sum() / max(1, len(self._older))
        if share < NARROWEST_SHARE_FOR_GRAPH or not self.graph:
            return None
        rows = self.graph.nearest(queries, round(count / share), BREADTH_FOR_TEXT)
        # A filter may exclude the very neighbourhood of the query, however much it keeps overall.
        if rows is None or allowed[rows].sum(axis=1).min() < min(count, len(self._older)) / 2:
            return None
        return np.asarray(rows[allowed[rows]])

    def _append(self, block: VectorBlock) -> None:
        used, added = len(self._newer), len(block.vectors)
        if used + added > len(self._newer_buffer):
            larger = np.empty((2 * (used + added), self.space.dimensions), np.float32)
            larger[:used] = self._newer
            self._newer_buffer = larger
        self._newer_buffer[used : used + added] = block.vectors
        self.picture_ids = np.concatenate([self.picture_ids, block.picture_ids])
        self._last_vector_id = block.last_vector_id


def _scan(
    vectors: Floats, queries: Floats, count: int, allowed: Mask, sketch: Sketch | None = None
) -> Ids:
    if (size := np.count_nonzero(allowed)) <= count:
        return np.flatnonzero(allowed)
    if size < len(vectors) / (GATHERING_COST * (SKETCH_SPEED if sketch else 1)):
        rows = np.flatnonzero(allowed)
        return rows[_scan(vectors[rows], queries, count, np.ones(size, bool))]
    # BLAS is faster with one vector at a time than with a thin matrix.
    scores = sketch.scores(queries) if sketch else (vectors @ query for query in queries)
    return np.concatenate([_highest(each, count, allowed) for each in scores])


def _highest(scores: Floats, count: int, allowed: Mask) -> Ids:
    # The best of a sample set a bar that few rows pass, which spares sorting the rest.
    step = max(1, len(scores) // (SAMPLED_PER_RESULT * count))
    sample = scores[::step][allowed[::step]]
    bar = np.partition(sample, -count)[-count] if len(sample) >= count else -np.inf
    rows = np.flatnonzero((scores >= bar) & allowed)
    return rows[np.argpartition(scores[rows], -count)[-count:]]
