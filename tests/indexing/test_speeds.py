import shutil
import threading
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_cir import CirError, Library, media
from desktop_cir.indexing import decoders, pacing
from desktop_cir.indexing.scan import ChangedFile
from desktop_cir.library.files import Stamp
from desktop_cir.library.vector_index import VectorIndex
from tests.helpers import run_json, write_picture
from tests.indexing import faulty_reader
from tests.indexing.observing import counts, skipped


def served_vectors(library):
    """By content, as a search finds them."""
    store = library.versions.store
    index = VectorIndex(store, store.spaces.serving())
    keys = [picture.key for picture in library.pictures(index.picture_ids)]
    return index.take(np.array(sorted(range(len(keys)), key=keys.__getitem__)))


@pytest.fixture
def hasty(tmp_path, photos, tiny_model):
    options = ("--model", tiny_model, "--speed", "fast", "--device", "cpu")
    assert run_json("index", photos, "--library", tmp_path / "hasty", *options)["encoded"] == 6
    with Library(tmp_path / "hasty") as opened:
        yield opened


def test_fast_vectors_are_near_the_normal_ones_and_can_be_refined(library, hasty):
    cosines = (served_vectors(hasty) * served_vectors(library)).sum(axis=1)
    assert 0.8 < cosines.min() < 0.999
    assert hasty.index() == 0
    assert hasty.index(refine=True) == 6
    assert np.array_equal(served_vectors(hasty), served_vectors(library))
    assert hasty.index(refine=True) == 0


def test_refining_waits_for_offline_files_and_survives_a_stop(library, hasty, photos, tmp_path):
    photos.rename(tmp_path / "unplugged")
    assert hasty.index(refine=True) == 0
    (tmp_path / "unplugged").rename(photos)

    def stop(progress):
        if progress.stage == "encode" and progress.done == progress.total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        hasty.index(refine=True, listener=stop)
    assert hasty.index() == 0
    assert np.array_equal(served_vectors(hasty), served_vectors(library))


def test_speeds_that_cannot_be_had_are_refused(library, other_tiny_model):
    with pytest.raises(CirError, match="no speed 'quick'"):
        library.index(speed="quick")
    with pytest.raises(CirError, match="one or the other"):
        library.index(speed="fast", refine=True)
    with pytest.raises(CirError, match="Only SigLIP"):
        library.index(model=other_tiny_model, speed="fast", device="cpu")


@pytest.fixture
def _pace_of_a_gpu(monkeypatch):
    monkeypatch.setattr(pacing, "may_use_gpu", lambda _: True)


@pytest.mark.usefixtures("_pace_of_a_gpu")
@pytest.mark.parametrize("culprit", ["crashes", "hangs", "greedy"])
def test_a_bad_file_costs_none_of_those_read_with_it(library, photos, monkeypatch, culprit):
    monkeypatch.setattr(decoders, "read_pages", faulty_reader.read_pages)
    monkeypatch.setattr(decoders, "MAX_SECONDS_TOGETHER", 1)
    monkeypatch.setattr(decoders, "MAX_SECONDS_PER_FILE", 4)
    for seed, name in enumerate(["before", culprit, "later"], 10):
        write_picture(photos / f"{name}.png", seed)
    assert library.index() == 2
    assert list(skipped(library)) == [f"{culprit}.png"]
    assert (skipped(library)[f"{culprit}.png"] == media.NO_MEMORY) == (culprit == "greedy")


@pytest.mark.usefixtures("_pace_of_a_gpu")
def test_copies_that_are_read_together_are_encoded_once(library, photos):
    shutil.copy(photos / "0.png", photos / "old copy.png")
    shutil.copy(write_picture(photos / "new.png", 9), photos / "new copy.png")
    (photos / "empty.png").touch()
    assert library.index() == 1
    assert counts(library) == (7, 9, 0)
    assert skipped(library) == {"empty.png": "The file is empty."}


@pytest.mark.usefixtures("_pace_of_a_gpu")
def test_a_pause_stops_the_decoders(library, photos, monkeypatch):
    monkeypatch.setattr(pacing, "FILES_TOGETHER", 1)
    monkeypatch.setattr(pacing, "MAX_DECODERS", 1)
    monkeypatch.setattr("desktop_cir.indexing.flow.MAX_BATCH_ITEMS", 1)
    for seed in range(10, 20):
        write_picture(photos / f"{seed}.png", seed)
    read, turns, begun = decoders.Decoders.read, threading.Semaphore(2), []

    def read_in_turn(*args):
        begun.append(args)
        turns.acquire()
        return read(*args)

    def pause(progress):
        if progress.stage == "encode" and progress.done == 1:
            turns.release(10)
            time.sleep(0.5)
            assert len(begun) <= 3

    monkeypatch.setattr(decoders.Decoders, "read", read_in_turn)
    assert library.index(listener=pause) == 10


@given(st.lists(st.tuples(st.sampled_from([b"a.jpg", b"a.PDF"]), st.integers(1, 2 * 10**6))))
def test_grouping_keeps_the_order_and_leaves_large_files_alone(named):
    files = [ChangedFile(None, name, Stamp(size, 0)) for name, size in named]
    groups = list(pacing.Pace(2, 100, 3, 50).grouped(files))
    assert [file for group in groups for file in group] == files
    for group in groups:
        assert 1 <= len(group) <= 3
        if len(group) > 1:
            assert sum(file.stamp.size for file in group) <= pacing.BYTES_TOGETHER
            assert not any(file.may_have_many_pages() for file in group)
