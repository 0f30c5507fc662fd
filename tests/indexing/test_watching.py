"""The listener acts as the user: each step of a script runs while the watcher is idle."""

import errno
import os
import shutil
import sys
import time

import pytest
from filelock import FileLock

from desktop_cir import Library, Request, Round
from desktop_cir.indexing import notices, watching
from tests.helpers import write_picture
from tests.indexing.observing import counts, searchable, skipped


@pytest.fixture(autouse=True)
def _brisk(monkeypatch):
    monkeypatch.setattr(watching, "TICK_SECONDS", 0.01)
    monkeypatch.setattr(watching, "QUIET_SECONDS", 0.05)
    monkeypatch.setattr(watching, "MIN_POLL_SECONDS", 1000)


def play(library, script, on_work=lambda progress: None):
    """Watch until the script ends. It yields conditions to wait for."""
    steps, condition, deadline = script(), lambda: True, time.monotonic() + 60

    def listener(progress):
        nonlocal condition
        assert time.monotonic() < deadline
        if progress.stage != "watch":
            on_work(progress)
        elif condition():
            condition = next(steps, None)
            if not condition:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        library.watch(listener=listener)


def test_changes_arrive(library, photos, tmp_path):
    def script():
        write_picture(photos / "new" / "deep" / "a.png", 9)
        yield lambda: "new/deep/a.png" in searchable(library, photos)
        (photos / "new").rename(photos / "renamed")
        yield lambda: "renamed/deep/a.png" in searchable(library, photos)
        (photos / "trip").rename(tmp_path / "elsewhere")
        yield lambda: counts(library) == (5, 5, 0)
        shutil.copyfile(photos / "0.png", photos / "1.png")
        yield lambda: counts(library) == (4, 5, 0)
        (photos / "2.png").unlink()
        yield lambda: counts(library) == (3, 4, 0)

    play(library, script)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_an_undecodable_name_arrives(library, photos):
    def script():
        shutil.copy(photos / "0.png", photos / os.fsdecode(b"\xff.png"))
        yield lambda: counts(library) == (6, 7, 0)

    play(library, script)


def test_a_change_during_a_run_is_not_lost(library, photos):
    shutil.copy(photos / "0.png", photos / "before.png")

    def copy_after_the_scan(progress):
        if progress.stage == "encode" and not (photos / "during.png").exists():
            shutil.copy(photos / "0.png", photos / "during.png")

    def script():
        yield lambda: counts(library) == (6, 8, 0)

    play(library, script, copy_after_the_scan)


def test_a_growing_file_waits_and_holds_up_no_other(library, photos, monkeypatch):
    monkeypatch.setattr(watching, "MAX_DELAY_SECONDS", 0.1)
    whole = (photos / "0.png").read_bytes()
    growing = photos / "growing.png"
    sleep = time.sleep

    def grow_while_sleeping(seconds):
        with growing.open("ab") as stream:
            stream.write(b"x")
        sleep(seconds)

    def script():
        with monkeypatch.context() as patch:
            patch.setattr(time, "sleep", grow_while_sleeping)
            (photos / "done.png").write_bytes(whole)
            yield lambda: "done.png" in searchable(library, photos)
            assert skipped(library) == {}
        growing.write_bytes(whole)
        yield lambda: counts(library) == (6, 8, 0)

    play(library, script)


def test_polling_takes_over_when_watching_is_refused(library, photos, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(notices.Observer, "schedule", refuse)
    monkeypatch.setattr(watching, "MAX_POLL_SECONDS", 0.1)
    stages = []

    def script():
        stages.clear()
        shutil.copy(photos / "0.png", photos / "copy.png")
        yield lambda: counts(library) == (6, 7, 0)

    play(library, script, lambda progress: stages.append(progress.stage))
    assert set(stages) == {"encode"}  # Polls are not announced.


def test_a_drive_that_comes_back_is_watched_again(library, photos, tmp_path):
    def script():
        photos.rename(tmp_path / "unplugged")
        yield lambda: counts(library) == (6, 6, 6)
        (tmp_path / "unplugged").rename(photos)
        yield lambda: counts(library) == (6, 6, 0)
        (photos / "0.png").unlink()
        yield lambda: counts(library) == (5, 5, 0)

    play(library, script)


def test_it_follows_what_another_process_does(library, photos, tmp_path, other_tiny_model):
    def script():
        with FileLock(library.folder / "indexer.lock", timeout=0):
            shutil.copytree(photos / "trip", tmp_path / "more")
        with Library(library.folder) as other:
            other.index(model=other_tiny_model)
            other.add_folders([tmp_path / "more"])
            yield lambda: counts(library) == (6, 8, 0)
            other.set_ignore_patterns(["4.png"])
            yield lambda: counts(library) == (5, 6, 0)

    play(library, script)
    assert library.status().model == str(other_tiny_model)


def test_it_does_not_wake_itself(library, photos, tmp_path):
    inside = shutil.copytree(library.folder, photos / "library")
    write_picture(photos / "new.png", 8)
    scans = []

    def script():
        opened.save_search(Request((Round(image=write_picture(tmp_path / "a.png", 9)),)), "kept")
        (photos / "0.png").read_bytes()
        (photos / "notes.txt").write_text("no picture")
        write_picture(photos / "@eaDir" / "a.png", 9)
        for _ in range(60):
            yield lambda: True

    with Library(inside) as opened:
        play(opened, script, lambda each: scans.append(each) if each.stage == "scan" else None)
    assert [each.done for each in scans].count(scans[0].done) == 1
