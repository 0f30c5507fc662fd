import os
import shutil

import pytest

from desktop_cir import CirError, Library, Request, Round
from desktop_cir.indexing import pacing
from desktop_cir.library.content import digest_of
from tests.helpers import write_picture
from tests.indexing.observing import counts, searchable, skipped

PHOTOS = {"0.png", "1.png", "2.png", "3.png", "trip/4.png", "trip/5.png"}


def nearest(library, path):
    return [each.picture.path for each in library.search(Request((Round(image=path),))).results]


def test_a_rescan_reads_and_writes_nothing(library, photos, monkeypatch):
    (photos / "broken.png").write_bytes(b"no picture")
    (photos / "film.mov").touch()
    library.index()
    version = library._store.version()
    monkeypatch.delattr("desktop_cir.indexing.jobs.digest_of")
    assert library.index() == 0
    assert library._store.version() == version
    assert library.status().unsupported == {".mov": 1}


def test_moves_renames_and_copies_encode_nothing(library, photos):
    ids = list(library.browse())
    (photos / "trip").rename(photos / "holiday")
    (photos / "0.png").rename(photos / "holiday/first.png")
    shutil.copy(photos / "1.png", photos / "copy.png")
    assert library.index() == 0
    assert list(library.browse()) == ids
    assert counts(library) == (6, 7, 0)
    assert searchable(library, photos) == {
        *("1.png", "2.png", "3.png", "copy.png"),
        *("holiday/4.png", "holiday/5.png", "holiday/first.png"),
    }


def test_new_copies_are_encoded_once(library, photos):
    for name in "abc":
        write_picture(photos / f"{name}.png", 9)
    assert library.index() == 1
    assert counts(library) == (7, 9, 0)


def test_an_edit_replaces_the_picture(library, photos):
    before = library.find(photos / "0.png")
    write_picture(photos / "0.png", 9, (50, 70))
    assert library.index() == 1
    assert library.find(before.key) is None
    assert library.find(photos / "0.png").facts.width == 50
    assert counts(library) == (6, 6, 0)


def test_a_deleted_file_leaves_the_results_and_returns_without_encoding(library, photos, tmp_path):
    (photos / "1.png").rename(tmp_path / "bin.png")
    library.index()
    assert len(nearest(library, photos / "0.png")) == 4
    (tmp_path / "bin.png").rename(photos / "1.png")
    assert library.index() == 0
    assert photos / "1.png" in nearest(library, photos / "0.png")


def test_a_date_beyond_sqlites_integers(library, photos):
    os.utime(write_picture(photos / "future.png", 9), (0, 10**10))
    assert library.index() == 1
    assert library.index() == 0


@pytest.mark.parametrize("is_already_added", [False, True])
def test_a_folder_is_relocated(library, photos, tmp_path, is_already_added):
    moved = photos.rename(tmp_path / "moved")
    library.index([moved] if is_already_added else [])
    library.relocate_folder(photos, moved)
    assert library.index() == 0
    assert library.folders() == [moved]
    assert counts(library) == (6, 6, 0)
    assert searchable(library, moved) == PHOTOS


def test_a_removed_folder_comes_back_without_encoding(library, photos):
    library.remove_folder(photos)
    assert counts(library) == (0, 0, 0)
    with pytest.raises(CirError, match="not one of the library's folders"):
        library.remove_folder(photos)
    assert library.index([photos]) == 0
    assert counts(library) == (6, 6, 0)


def test_a_folder_removed_during_a_run_is_not_read_on(library, tmp_path, monkeypatch):
    monkeypatch.setattr(pacing, "CORES", 1)
    monkeypatch.setattr(pacing, "may_use_gpu", lambda _: False)
    monkeypatch.setattr("desktop_cir.indexing.flow.MAX_BATCH_ITEMS", 2)
    for seed in range(60):
        write_picture(tmp_path / "more" / f"{seed}.png", 100 + seed)

    def remove_it(progress):
        if progress.stage == "encode" and progress.done and len(library.folders()) > 1:
            with Library(library.folder) as window:
                window.remove_folder(tmp_path / "more")

    assert library.index([tmp_path / "more"], listener=remove_it) < 30
    assert counts(library) == (6, 6, 0)


def test_a_copied_library_is_searched_without_its_pictures(library, photos, tmp_path):
    reference = shutil.copy(photos / "0.png", tmp_path / "reference.png")
    expected = nearest(library, reference)
    # Without the dates, as many ways of copying leave it.
    shutil.copytree(library.folder, tmp_path / "laptop", copy_function=shutil.copyfile)
    moved = photos.rename(tmp_path / "elsewhere")
    with Library(tmp_path / "laptop") as copy:
        assert copy.index() == 0
        assert counts(copy) == (6, 6, 6)
        assert nearest(copy, reference) == expected
        copy.relocate_folder(photos, moved)
        assert copy.index() == 0
        assert counts(copy) == (6, 6, 0)


def test_old_vectors_serve_until_a_new_model_has_encoded_everything(
    library, photos, tiny_model, other_tiny_model, monkeypatch
):
    expected = nearest(library, photos / "0.png")
    monkeypatch.setattr("desktop_cir.indexing.flow.MAX_BATCH_ITEMS", 2)

    def stop_part_way(progress):
        if progress.stage == "encode" and progress.done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        library.index(model=other_tiny_model, listener=stop_part_way)
    assert library.status().model == str(tiny_model)
    assert nearest(library, photos / "0.png") == expected

    assert 0 < library.index() < 6
    assert library.status().model == str(other_tiny_model)
    assert sorted(nearest(library, photos / "0.png")) == sorted(expected)
    assert library.index(model=tiny_model) == 0
    assert nearest(library, photos / "0.png") == expected


def test_a_new_model_encodes_offline_pictures_from_thumbnails(
    library, photos, other_tiny_model, tmp_path
):
    photos.rename(tmp_path / "unplugged")
    assert library.index(model=other_tiny_model) == 6
    assert len(nearest(library, photos / "0.png")) == 5


def test_originals_are_never_written(library, photos, other_tiny_model, tmp_path):
    def state():
        return {
            path: (
                path.stat().st_mtime_ns,
                path.stat().st_ctime_ns,
                path.is_file() and digest_of(path),
            )
            for path in (photos, *photos.rglob("*"))
        }

    (photos / "broken.jpg").write_bytes(b"\xff\xd8\xff")
    before = state()
    library.index(model=other_tiny_model, retry=True)
    assert list(skipped(library)) == ["broken.jpg"]
    nearest(library, photos / "0.png")
    library.tags.add("best", [photos / "0.png"])
    library.backup(tmp_path / "backup.zip")
    library.remove_folder(photos)
    library.purge()
    assert state() == before
