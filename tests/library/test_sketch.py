import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_cir import Request, Round
from desktop_cir.arrays import unit
from desktop_cir.library import snapshots
from desktop_cir.library.sketch import Sketch, write_sketch
from desktop_cir.library.vector_index import _scan
from tests.helpers import write_picture


@pytest.fixture(scope="module")
def sketched(tmp_path_factory):
    """Much alike, as a shop's pictures are, with one that is not and a constant dimension."""
    random, folder = np.random.default_rng(0), tmp_path_factory.mktemp("sketch")
    vectors = unit(random.normal(size=96) + 0.2 * random.normal(size=(20_000, 96)))
    vectors[7] = unit(random.normal(size=96))
    vectors[:, 0] = 0
    write_sketch(folder, lambda: np.array_split(vectors, 3))
    return vectors, Sketch.load(folder)


@given(st.integers(0, 1000), st.sampled_from([1, 0.5, 0.03, 0.01, 0.001]))
def test_a_sketchs_shortlist_holds_the_true_best(sketched, seed, share):
    (vectors, sketch), random = sketched, np.random.default_rng(seed)
    query, allowed = unit(random.normal(size=96)), random.random(len(vectors)) < share
    found = _scan(vectors, query[None], 50, allowed, sketch)
    best = np.flatnonzero(allowed)[np.argsort(-vectors[allowed] @ query)[:10]]
    assert len(set(found)) == min(50, allowed.sum())
    assert allowed[found].all()
    assert set(best) <= set(found)


def test_a_rare_picture_is_found(sketched):
    vectors, sketch = sketched
    assert sketch.scores(vectors[7:8]).argmax() == 7


def test_a_cache_without_a_sketch_gets_one_and_searches_agree(library, photos, monkeypatch):
    def search():
        return library.search(Request((Round(image=photos / "0.png"),))).results

    store, before = library.versions.store, search()
    assert not snapshots.latest(store, store.spaces.serving()).sketch
    monkeypatch.setattr(snapshots, "SKETCH_FROM", 6)
    assert library.index() == 0
    assert snapshots.latest(store, store.spaces.serving()).sketch.codes.shape == (6, 32)
    assert search() == before


def test_a_large_library_keeps_no_graph_and_is_searched_as_before(library, photos, monkeypatch):
    def cache():
        return snapshots.latest(store, store.spaces.serving())

    monkeypatch.setattr("desktop_cir.library.graph.MOST_FOR_DUPLICATES", 6)
    monkeypatch.setattr(snapshots, "BLOCK_ROWS", 4)
    store = library.versions.store
    before = cache().vectors.copy()
    write_picture(photos / "6.png", 6)
    library.index()
    written = cache()
    assert not written.load_graph()
    assert np.array_equal(written.vectors[:6], before)
    library.index()
    assert cache().folder == written.folder
    reply = library.search(Request((Round(image=photos / "0.png"),)), candidates="graph")
    assert len(reply.results) == 6
