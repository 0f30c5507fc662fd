"""The HNSW graph over a snapshot's rows, with hnswlib's sharp edges covered."""

from pathlib import Path

import hnswlib
import numpy as np

from desktop_cir.arrays import Floats, Ids

# Text queries lie far from every picture, so they need a denser graph and a far wider search
# than image queries do.
LINKS = 24
BUILD_BREADTH = 128
BREADTH_FOR_TEXT, BREADTH_FOR_PICTURES = 6000, 64
# Searches use it from this many vectors. Below, the sketch is quicker, in a quarter of the memory.
GRAPH_FROM = 4_000_000
# Finding duplicates uses it too, which is worth the indexer's memory up to this many.
MOST_FOR_DUPLICATES = 200_000


def is_worth_keeping(vectors: int) -> bool:
    return vectors <= MOST_FOR_DUPLICATES or vectors >= GRAPH_FROM


class Graph:
    def __init__(self, dimensions: int, capacity: int, file: Path | None = None) -> None:
        self._index = hnswlib.Index(space="ip", dim=dimensions)
        if file:
            self._index.load_index(str(file), max_elements=capacity)
        else:
            self._index.init_index(capacity, M=LINKS, ef_construction=BUILD_BREADTH)

    def __len__(self) -> int:
        return int(self._index.get_current_count())

    def append(self, vectors: Floats) -> None:
        self._index.add_items(vectors, np.arange(len(self), len(self) + len(vectors)))

    def save(self, file: Path) -> None:
        """Write the whole graph or nothing. Without it searches are exact, and only slower."""
        self._index.save_index(str(file))  # This never reports a failure.
        if file.exists() and file.stat().st_size != self._index.index_file_size():
            file.unlink()

    def nearest(self, queries: Floats, count: int, breadth: int) -> Ids | None:
        """Rows for each query, best first. None if the graph cannot reach that many."""
        self._index.set_ef(max(count, breadth))
        try:
            rows, _ = self._index.knn_query(queries, k=min(count, len(self)))
        except RuntimeError:
            return None
        return np.asarray(rows, np.int64)
