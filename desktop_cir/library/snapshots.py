"""A cache of one space: its vectors as a flat file that maps into memory, a sketch and a graph."""

import json
import secrets
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from desktop_cir import sealed
from desktop_cir.arrays import Floats, Ids
from desktop_cir.library.graph import Graph, is_worth_keeping
from desktop_cir.library.sketch import CODES, Sketch, write_sketch
from desktop_cir.library.spaces import Space, VectorBlock
from desktop_cir.library.store import Store
from desktop_cir.progress import Listener, Progress

ABOUT, PICTURE_IDS, VECTORS, GRAPH = "about.json", "pictures.npy", "vectors.f32", "graph.hnsw"
# Writing a snapshot rewrites all of it, so a few newer vectors are left for SQLite to serve.
NEWER_SHARE_TOLERATED = 0.02
BLOCK_ROWS = 2048
SKETCH_FROM = 20_000  # Fewer vectors are scanned as they are in a few milliseconds.


@dataclass(frozen=True)
class Snapshot:
    folder: Path
    last_vector_id: int
    picture_ids: Ids
    vectors: Floats
    sketch: Sketch | None

    def load_graph(self, capacity: int = 0) -> Graph | None:
        # hnswlib has no checksum of its own, and a damaged file can crash it.
        if not sealed.is_intact(self.folder):
            return None
        try:
            return Graph(self.vectors.shape[1], capacity, self.folder / GRAPH)
        except RuntimeError:
            return None

    def blocks(self) -> Iterator[VectorBlock]:
        for number, vectors in enumerate(_read(self.folder, self.vectors.shape[1])):
            picture_ids = self.picture_ids[number * BLOCK_ROWS :][:BLOCK_ROWS]
            yield VectorBlock(self.last_vector_id, picture_ids, vectors)


def folders(store: Store, space: Space) -> list[Path]:
    """Newest first."""
    found = store.cache_folder.glob(f"{space.fingerprint}-{space.generation}-*")
    return sorted((folder for folder in found if not folder.suffix), reverse=True)


def latest(store: Store, space: Space) -> Snapshot | None:
    """The newest snapshot that is undamaged and agrees with the database."""
    for folder in filter(sealed.is_intact, folders(store, space)):
        try:
            last_vector_id = json.loads((folder / ABOUT).read_text())["last_vector_id"]
            picture_ids = np.load(folder / PICTURE_IDS)
            vectors = _mapped(folder, len(picture_ids))
            sketch = Sketch.load(folder) if (folder / CODES).exists() else None
        except OSError:  # The indexer has just replaced it.
            continue
        # A database that was restored from a copy may lack the last vector, or have another.
        stored = next(store.spaces.newer_than(space, last_vector_id - 1, block_rows=1), None)
        if (
            stored
            and (stored.last_vector_id, stored.picture_ids[0]) == (last_vector_id, picture_ids[-1])
            and np.array_equal(stored.vectors[0], vectors[-1])
        ):
            return Snapshot(folder, last_vector_id, picture_ids, vectors, sketch)
    return None


def update(store: Store, space: Space, listener: Listener) -> None:
    """Write a new snapshot if the last is missing or far behind. Needs the indexer's lock."""
    old, total = latest(store, space), store.spaces.count(space)
    # First, because the draft of a run that was killed may hold the room that this one needs.
    _remove_all_but(store, space, old.folder if old else None)
    is_recent = old and total <= len(old.vectors) * (1 + NEWER_SHARE_TOLERATED)
    needs_graph = is_worth_keeping(total)
    lacks_graph = old and needs_graph and not (old.folder / GRAPH).exists()
    is_whole = old and not lacks_graph and (old.sketch or total < SKETCH_FROM)
    if not total or (is_recent and is_whole):
        return
    # A new name each time, because Windows cannot replace a file that a search has mapped.
    name = f"{space.fingerprint}-{space.generation}-{total:012}-{secrets.token_hex(4)}"
    graph = None
    if needs_graph:
        graph = (old and old.load_graph(total)) or Graph(space.dimensions, total)
    with sealed.building(store.cache_folder / name) as draft:
        _write(draft, _all_blocks(store, space, old), graph, total, listener)
    _remove_all_but(store, space, store.cache_folder / name)


def _remove_all_but(store: Store, space: Space, kept: Path | None) -> None:
    """While the model changes, the snapshots that searches are using stay too."""
    serving = store.spaces.serving()
    in_use = folders(store, serving) if serving and serving != space else []
    for folder in list(store.cache_folder.glob("*")):
        if folder != kept and folder not in in_use:
            shutil.rmtree(folder, ignore_errors=True)


def _all_blocks(store: Store, space: Space, old: Snapshot | None) -> Iterator[VectorBlock]:
    if old:
        yield from old.blocks()
    yield from store.spaces.newer_than(space, old.last_vector_id if old else 0)


def _write(
    folder: Path, blocks: Iterator[VectorBlock], graph: Graph | None, total: int, listener: Listener
) -> None:
    picture_ids, written = [], 0
    with (folder / VECTORS).open("wb") as flat:
        for block in blocks:
            listener(Progress("organise", "Organising the index", written, total))
            flat.write(block.vectors.tobytes())
            picture_ids.append(block.picture_ids)
            written += len(block.vectors)
            if graph is not None and written > len(graph):
                graph.append(block.vectors)
    np.save(folder / PICTURE_IDS, np.concatenate(picture_ids))
    (folder / ABOUT).write_text(json.dumps({"last_vector_id": block.last_vector_id}))
    if graph:
        graph.save(folder / GRAPH)
    if written >= SKETCH_FROM:
        write_sketch(folder, lambda: _read(folder, block.vectors.shape[1]))


def _read(folder: Path, dimensions: int) -> Iterator[Floats]:
    """In blocks, because what is read through the mapping stays in the indexer's memory."""
    with (folder / VECTORS).open("rb") as flat:
        while len(block := np.fromfile(flat, np.float32, BLOCK_ROWS * dimensions)):
            yield block.reshape(-1, dimensions)


def _mapped(folder: Path, rows: int) -> Floats:
    return np.asarray(np.memmap(folder / VECTORS, np.float32, "r")).reshape(rows, -1)
