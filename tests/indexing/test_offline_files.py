import errno
import os
import shutil
from types import SimpleNamespace

import pytest

from desktop_cir import Request, Round
from desktop_cir.indexing import walk
from tests.helpers import write_picture
from tests.indexing.observing import counts, searchable, skipped


@pytest.mark.parametrize("left_behind", [None, [], [".DS_Store"]], ids=["gone", "empty", "junk"])
def test_an_unplugged_drive_stays_searchable(library, photos, tmp_path, left_behind, monkeypatch):
    (photos / "broken.png").write_bytes(b"no picture")
    library.index()
    photos.rename(tmp_path / "unplugged")
    if left_behind is not None:
        photos.mkdir()
        for name in left_behind:
            (photos / name).touch()
    library.index()
    assert counts(library) == (6, 6, 6)
    assert skipped(library) == {}
    results = library.search(Request((Round(image=photos / "0.png"),))).results
    assert [each.picture.offline for each in results] == [True] * 5
    assert library.open_picture(results[0].picture.key, 64).width == 96

    shutil.rmtree(photos, ignore_errors=True)
    (tmp_path / "unplugged").rename(photos)
    monkeypatch.delattr("desktop_cir.indexing.jobs.digest_of")  # No file is even read.
    assert library.index() == 0
    assert counts(library) == (6, 6, 0)
    assert "not a picture" in skipped(library)["broken.png"]


def test_a_folder_that_left_before_it_was_read_is_listed(library, tmp_path):
    write_picture(tmp_path / "card" / "a.png", 9)
    library.add_folders([tmp_path / "card"])
    (tmp_path / "card").rename(tmp_path / "pocket")
    for _ in range(2):
        library.index()
        assert skipped(library) == {"card": walk.ABSENT}
    (tmp_path / "pocket").rename(tmp_path / "card")
    assert library.index() == 1
    assert skipped(library) == {}


def test_a_drive_inside_a_folder_goes_offline_but_an_emptied_folder_does_not(
    library, photos, tmp_path, monkeypatch
):
    write_picture(photos / "usb" / "a.png", 9)
    real_stat = type(photos).stat

    def on_another_device(path, **options):
        status = real_stat(path, **options)
        return SimpleNamespace(st_dev=-1, st_ino=1) if path == photos / "usb" else status

    with monkeypatch.context() as mounted:
        mounted.setattr(type(photos), "stat", on_another_device)
        library.index()
    for file in [*photos.glob("usb/*"), *photos.glob("trip/*")]:
        file.unlink()
    for _ in range(2):
        library.index()
        assert counts(library) == (5, 5, 1)
    assert library.pictures(library.browse(["offline=yes"]))[0].path == photos / "usb/a.png"


def test_an_unreadable_folder_is_offline_and_listed(library, photos, monkeypatch):
    def scandir(path, real=os.scandir):
        if path == photos / "trip":
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path)

    with monkeypatch.context() as denied:
        denied.setattr(os, "scandir", scandir)
        library.index()
    assert counts(library) == (6, 6, 2)
    assert skipped(library) == {"trip": "The folder cannot be read: Permission denied."}
    assert library.index() == 0
    assert counts(library) == (6, 6, 0)
    assert skipped(library) == {}


def test_a_linked_folder_that_is_away_is_offline(library, photos, tmp_path):
    write_picture(tmp_path / "share" / "a.png", 9)
    (photos / "linked").symlink_to(tmp_path / "share")
    library.index()
    (tmp_path / "share").rename(tmp_path / "away")
    library.index()
    assert counts(library) == (7, 7, 1)


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ({"st_file_attributes": 0x400020}, True),  # OneDrive and Dropbox
        ({"st_file_attributes": 0x1000}, True),
        ({"st_file_attributes": 0x80420}, False),  # "Always keep on this device"
        ({"st_flags": 0x40000020}, True),  # macOS
        ({"st_flags": 0x20}, False),
        ({}, False),
    ],
)
def test_online_only_attributes(status, expected):
    assert walk.is_online_only(SimpleNamespace(**status)) is expected


def test_online_only_files_are_not_read_and_keep_their_vectors(library, photos, monkeypatch):
    in_cloud = {
        path.stat().st_ino for path in (photos / "0.png", write_picture(photos / "a.png", 9))
    }
    with monkeypatch.context() as evicted:
        evicted.setattr(walk, "is_online_only", lambda status: status.st_ino in in_cloud)
        evicted.delattr("desktop_cir.indexing.jobs.digest_of")
        library.index(retry=True)
    assert counts(library) == (6, 6, 1)
    assert skipped(library) == {"a.png": walk.ONLINE_ONLY}
    assert library.index() == 1
    assert counts(library) == (7, 7, 0)


def test_icloud_placeholders(library, photos):
    (photos / "0.png").rename(photos / ".0.png.icloud")
    (photos / ".new.heic.icloud").touch()
    library.index()
    assert counts(library) == (6, 6, 1)
    assert "0.png" in searchable(library, photos)
    assert skipped(library) == {"new.heic": walk.ONLINE_ONLY}
