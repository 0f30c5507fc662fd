import errno
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import psutil
import pytest

from desktop_cir import CirError, Library, Request, Round
from desktop_cir.library import database, snapshots
from desktop_cir.library.graph import Graph
from desktop_cir.library.layout import CACHE_FOLDER, DATABASE_FILE
from tests.helpers import command, write_picture
from tests.indexing.observing import counts, eventually, has_ended


def found(folder, photos):
    with Library(folder) as library:
        reply = library.search(Request((Round(image=photos / "0.png"),)), candidates="graph")
    return [each.picture.path for each in reply.results]


def graph_size(library):
    store = library._store
    return len(snapshots.latest(store, store.spaces.serving()).load_graph())


def add_pictures(folder, count):
    for seed in range(100, 100 + count):
        write_picture(folder / f"more-{seed}.png", seed)


DAMAGE = {
    "deleted": os.unlink,
    "truncated": lambda file: os.truncate(file, file.stat().st_size // 2),
    "overwritten": lambda file: file.write_bytes(b"\xff" * file.stat().st_size),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_cache_is_rebuilt_without_encoding(library, photos, damage):
    expected = found(library.folder, photos)
    for name in (snapshots.GRAPH, snapshots.VECTORS, snapshots.PICTURE_IDS, "seal.json"):
        (file,) = library.folder.glob(f"{CACHE_FOLDER}/*/{name}")
        damage(file)
        assert found(library.folder, photos) == expected
        assert library.index() == 0
        assert graph_size(library) == 6


def test_a_cache_that_is_behind_or_ahead_of_the_database(library, photos, tmp_path):
    library.close()
    old = shutil.copytree(library.folder, tmp_path / "old")
    add_pictures(photos, 3)
    with Library(library.folder) as current:
        current.index()
    for one, other in [(old, tmp_path), (library.folder, old), (tmp_path, library.folder)]:
        (one / CACHE_FOLDER).rename(other / CACHE_FOLDER)

    assert len(found(old, photos)) == 5
    assert len(found(library.folder, photos)) == 8
    with Library(library.folder) as current:
        assert current.index() == 0
        assert graph_size(current) == 9


def test_drafts_of_killed_runs_are_removed(library):
    (snapshot,) = (library.folder / CACHE_FOLDER).iterdir()
    shutil.copytree(snapshot, snapshot.with_name(f"{snapshot.name}0.draft"))
    library.index()
    assert list(snapshot.parent.iterdir()) == [snapshot]


def test_a_full_disk_stops_indexing_and_loses_nothing(library, photos):
    library.tags.add("best", [photos / "0.png"])
    add_pictures(photos, 20)
    db = library._store.db
    db.execute("PRAGMA max_page_count = 1").fetchall()  # SQLite raises it to the present size.
    with pytest.raises(CirError, match="is full"):
        library.index()
    assert len(found(library.folder, photos)) == 5
    db.execute("PRAGMA max_page_count = 1000000").fetchall()
    assert library.index() == 20
    assert len(library.tags.pictures("best")) == 1


def test_a_disk_that_fills_while_the_cache_is_written(library, photos, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    add_pictures(photos, 3)
    with monkeypatch.context() as patch:
        patch.setattr(np, "save", no_room)
        with pytest.raises(CirError, match="is full"):
            library.index()
    with monkeypatch.context() as patch:
        patch.setattr(Graph, "save", lambda *_: None)  # hnswlib reports no failure.
        assert library.index() == 0
    assert len(found(library.folder, photos)) == 8
    assert library.index() == 0
    assert graph_size(library) == 9


def test_a_damaged_database_is_reported_and_left_alone(tmp_path):
    (tmp_path / DATABASE_FILE).write_bytes(b"rubbish" * 1000)
    with pytest.raises(CirError, match="is damaged"):
        Library(tmp_path)
    assert (tmp_path / DATABASE_FILE).read_bytes() == b"rubbish" * 1000


def test_many_may_create_a_library_at_once(tmp_path):
    def tag(job):
        with Library(tmp_path / str(job // 8)) as library:
            library.tags.add(f"tag {job}", [])

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(tag, range(80)))
    for number in range(10):
        with Library(tmp_path / str(number)) as library:
            assert len(library.tags.all()) == 8


def test_two_indexers_and_a_user_at_once(library, photos):
    add_pictures(photos, 60)
    arguments = command("index", "--json", "--library", library.folder)
    indexers = [subprocess.Popen(arguments, stdout=subprocess.PIPE) for _ in range(2)]
    edits = 0

    def edit_and_search():
        nonlocal edits
        edits += library.tags.add(f"tag {edits}", [photos / "0.png"]).count
        assert library.search(Request((Round(image=photos / "0.png"),))).results
        return all(indexer.poll() is not None for indexer in indexers)

    eventually(edit_and_search)
    assert sorted(json.loads(each.communicate()[0])["encoded"] for each in indexers) == [0, 60]
    assert counts(library) == (66, 66, 0)
    assert len(library.tags.all()) == edits


def test_a_scan_that_forgets_many_files_lets_others_write_in_between(library, monkeypatch):
    store = library._store
    (root,) = store.files.roots()
    with store.writing():
        for number in range(5000):
            store.files.record(root, b"%d.png" % (number + 10), (1, 1), problem="Empty.")
    left = []

    def write_without_waiting(_):
        with closing(sqlite3.connect(library.folder / DATABASE_FILE, timeout=0)) as other:
            other.execute("BEGIN IMMEDIATE")
            left.extend(other.execute("SELECT count(problem) FROM files").fetchone())

    monkeypatch.setattr(database.time, "sleep", write_without_waiting)
    library.index()
    assert left == [3000, 1000]


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_an_ended_indexer_keeps_its_work_and_leaves_no_process(library, photos, ending):
    add_pictures(photos, 500)
    indexer = psutil.Popen(
        command("index", "--library", library.folder),
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background ignores SIGINT, which the child would inherit.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    eventually(lambda: counts(library)[0] > 6)
    children = indexer.children(recursive=True)
    indexer.send_signal(getattr(signal, ending))
    errors = indexer.communicate()[1]
    assert children
    eventually(lambda: all(map(has_ended, children)))
    if ending == "SIGINT":
        assert indexer.returncode == 130
        assert errors.endswith("Stopped. What was finished is kept.\n")
        assert "Traceback" not in errors
    kept = counts(library)[0]
    assert library.index() == 506 - kept
