import errno
import os
import shutil
import struct
import subprocess
import sys
import zlib

import pytest

from desktop_cir import CirError, media
from desktop_cir.indexing import decoders, jobs
from desktop_cir.library.content import digest_of
from tests.helpers import command, run_json, write_picture
from tests.indexing import faulty_reader
from tests.indexing.observing import counts, searchable, skipped
from tests.media.files import png_chunk


@pytest.fixture
def faults(library, monkeypatch):
    """Files fail as their names say, until `faults.undo()`."""
    with monkeypatch.context() as patch:
        patch.setattr(decoders, "read_pages", faulty_reader.read_pages)
        yield patch


def fail_to_hash(patch, name, *, after=0):
    calls = []

    def failing(path):
        if path.name == name and len(calls) >= after:
            raise OSError(errno.EIO, "Input/output error")
        calls.extend([path] if path.name == name else [])
        return digest_of(path)

    patch.setattr(jobs, "digest_of", failing)


def test_a_bad_file_is_tried_again_only_when_it_changes_or_on_request(library, photos):
    def files_read(**options):
        reports = []
        library.index(listener=reports.append, **options)
        return max((each.total for each in reports if each.stage == "encode"), default=0)

    (photos / "empty.png").touch()
    (photos / "corrupt.png").write_bytes(b"\x89PNG\r\n\x1a\nrubbish")
    shutil.copy(photos / "corrupt.png", photos / "copy.png")
    assert files_read() == 3
    assert skipped(library) == {
        "empty.png": "The file is empty.",
        "corrupt.png": "The file is damaged or incomplete.",
        "copy.png": "The file is damaged or incomplete.",
    }
    assert files_read() == 0
    assert files_read(retry=True) == 3
    write_picture(photos / "empty.png", 9)
    assert files_read() == 1
    assert "empty.png" in searchable(library, photos)


def test_a_reader_that_hangs_costs_that_file(library, photos, faults):
    faults.setattr(decoders, "MAX_SECONDS_PER_FILE", 5)
    write_picture(photos / "hangs.png", 8)
    write_picture(photos / "later.png", 9)
    assert library.index() == 1
    assert skipped(library) == {"hangs.png": "Reading the file took more than 5 seconds."}


def test_a_reader_that_crashes_twice_costs_that_file(library, photos, faults):
    for seed, name in enumerate(["before", "crashes", "crashes-once", "later"], 10):
        write_picture(photos / f"{name}.png", seed)
    assert library.index() == 3
    assert skipped(library) == {"crashes.png": "The reader crashed on this file."}
    faults.undo()
    assert library.index() == 0


def test_no_file_is_blamed_when_no_reader_can_start(library, photos, faults):
    faults.setattr(decoders, "ready", faulty_reader.cannot_start)
    write_picture(photos / "crashes.png", 9)
    with pytest.raises(CirError, match="stopped unexpectedly"):
        library.index()
    assert skipped(library) == {}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows kills nothing for memory")
def test_want_of_memory_is_not_remembered(library, photos, faults):
    write_picture(photos / "greedy.png", 8)
    write_picture(photos / "killed.png", 9)
    library.index()
    assert skipped(library) == {"greedy.png": media.NO_MEMORY, "killed.png": media.NO_MEMORY}
    faults.undo()
    assert library.index() == 2


@pytest.mark.parametrize("step", ["hashing", "decoding"])
def test_a_passing_read_error_keeps_the_record_and_is_not_remembered(library, photos, faults, step):
    (photos / "0.png").rename(photos / "pulled.png")
    library.index()
    old = library.find(photos / "pulled.png")
    write_picture(photos / "pulled.png", 8)
    write_picture(photos / "trip" / "pulled.png", 9)
    if step == "hashing":
        fail_to_hash(faults, "pulled.png")
    assert library.index() == 0
    assert library.find(old.key).offline
    assert [each.path for each in library.status().skipped] == [photos / "trip" / "pulled.png"]

    faults.undo()
    assert library.index() == 2
    assert counts(library) == (7, 7, 0)
    assert skipped(library) == {}


def test_a_failing_drive_is_not_taken_for_a_truncated_file(library, photos, faults):
    path = write_picture(photos / "cut.jpg", 9, (800, 800))
    os.truncate(path, path.stat().st_size // 2)
    fail_to_hash(faults, "cut.jpg", after=1)
    assert library.index() == 0
    assert "Input/output" in skipped(library)["cut.jpg"]
    faults.undo()
    assert library.index() == 1
    assert library.find(path).facts.truncated


def test_a_drive_pulled_during_a_run_loses_nothing(library, photos, tmp_path):
    write_picture(photos / "0.png", 9)

    def pull(progress):
        if progress.stage == "encode" and photos.exists():
            photos.rename(tmp_path / "pulled")

    assert library.index(listener=pull) == 0
    assert counts(library)[:2] == (6, 6)
    assert skipped(library) == {}
    (tmp_path / "pulled").rename(photos)
    assert library.index() == 1


def test_a_file_that_changes_while_it_is_read_waits(library, photos, faults):
    write_picture(photos / "growing.png", 9)
    assert library.index() == 0
    assert skipped(library) == {}
    faults.undo()
    assert library.index() == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_files_past_the_limits_are_refused_under_a_memory_cap(library, photos):
    import resource

    def png_header(side):
        header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0))
        return b"\x89PNG\r\n\x1a\n" + header + png_chunk(b"IDAT", zlib.compress(bytes(10**6)))

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))

    (photos / "vast.png").write_bytes(png_header(30_000))
    (photos / "within.png").write_bytes(png_header(22_000))
    os.truncate(write_picture(photos / "heavy.png", 8), media.MAX_FILE_BYTES + 1)
    write_picture(photos / "fine.png", 9)
    subprocess.run(
        command("index", "--device", "cpu", "--library", library.folder),
        # Each thread of BLAS would reserve memory of its own.
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=cap,
        check=True,
    )
    assert skipped(library) == {
        "vast.png": "The picture is larger than the limit of 500 megapixels.",
        "heavy.png": "The file is larger than the limit of 2 GB.",
        "within.png": media.NO_MEMORY,
    }
    assert run_json("status", "--library", library.folder)["pictures"] == 7
