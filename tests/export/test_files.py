import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from desktop_cir import CirError
from desktop_cir.export import exporter
from desktop_cir.export.destination import AlreadyExistsError, drafting, safe_name
from tests.helpers import write_picture


def listing(folder):
    return sorted(file.name for file in folder.iterdir())


@given(st.text(max_size=300), st.sampled_from(["", ".pdf"]))
@example("../../up", ".pdf")
@example("C:\\up", "")
@example("..", "")
@example("nul", ".pdf")
@example("\udce9" + "\u732b" * 200, ".pdf")
def test_any_title_gives_one_visible_file_name(title, suffix):
    name = safe_name(title, suffix)
    assert PureWindowsPath(name).name == Path(name).name == name.strip(". ") != ""
    assert name.endswith(suffix)
    assert len(name.encode()) < 240
    assert set(name).isdisjoint('<>:"|?*\0\n')
    assert name.partition(".")[0].upper() not in ("NUL", "CON", "COM1")


def test_copies_overwrite_nothing_and_are_made_once(shop, photos, autumn, out):
    theirs = write_picture(out / "3.PNG", 9).read_bytes()
    done = shop.export.copy(autumn(), out)
    assert [file.name for file in done.files] == ["1.png", "0.png", "3 (2).png", "2.png"]
    assert (out / "3 (2).png").read_bytes() == (photos / "3.png").read_bytes()
    assert (out / "3.PNG").read_bytes() == theirs
    assert shop.export.copy(autumn(), out).count == 0
    assert len(listing(out)) == 5
    shop.export.copy(autumn(), out / "in order", numbered=True)
    assert listing(out / "in order") == ["01 1.png", "02 0.png", "03 3.png", "04 2.png"]


def test_an_unplugged_folder_is_named(shop, photos, autumn, out, tmp_path):
    photos.rename(tmp_path / "unplugged")
    done = shop.export.copy(autumn(), out)
    assert (done.count, done.needed_folders, listing(out)) == (0, {photos: 4}, [])
    done = shop.export.write(autumn(), out / "a.html")
    assert (done.count, done.needed_folders) == (4, {photos: 3})
    assert (out / "a.html").read_text("utf-8").count("<img") == 3


@pytest.mark.parametrize("suffix", exporter.SUFFIXES)
def test_a_file_is_replaced_only_on_request(shop, autumn, out, suffix):
    file = out / f"autumn{suffix}"
    file.write_text("theirs")
    with pytest.raises(AlreadyExistsError):
        shop.export.write(autumn(), file)
    assert file.read_text() == "theirs"
    shop.export.write(autumn(), file, overwrite=True)
    assert (listing(out), file.read_bytes() != b"theirs") == ([file.name], True)


def test_an_original_is_never_replaced(shop, photos, autumn, tmp_path):
    shop.export.write(autumn(), photos / "sheet.pdf")
    shop.index()
    for original in (photos / "trip" / ".." / "sheet.pdf", tmp_path / "shop.csv"):
        before = original.read_bytes()
        with pytest.raises(CirError, match="originals"):
            shop.export.write(autumn(), original, overwrite=True)
        assert original.read_bytes() == before


def test_a_full_disk_leaves_no_half_file(shop, autumn, out, monkeypatch):
    def fill_up(_, file):
        file.write_text("half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (out / "a.csv").write_text("old")
    monkeypatch.setitem(exporter.TABLES, ".csv", fill_up)
    monkeypatch.setattr(shutil, "copyfile", fill_up)
    with pytest.raises(CirError, match="has room"):
        shop.export.write(autumn(), out / "a.csv", overwrite=True)
    with pytest.raises(CirError, match="has room"):
        shop.export.copy(autumn(), out)
    assert (listing(out), (out / "a.csv").read_text()) == (["a.csv"], "old")


def test_a_file_that_appears_meanwhile_stays(out):
    with pytest.raises(CirError, match="Cannot write"), drafting(out / "a.csv"):
        (out / "a.csv").write_text("theirs")
    assert (listing(out), (out / "a.csv").read_text()) == (["a.csv"], "theirs")


KILLED_WHILE_WRITING = """
import os, pathlib, sys
from desktop_cir.new_files import new_file
with new_file(pathlib.Path(sys.argv[1])) as stream:
    stream.write(b"half")
    stream.flush()
    os._exit(1)
"""


def test_a_killed_writer_leaves_only_a_draft_which_the_next_one_removes(shop, autumn, out):
    writers = (
        lambda: shop.export.write(autumn(), out / "a.csv"),
        lambda: shop.export.copy(autumn(), out),
        lambda: shop.backup(out / "backup.zip"),
    )
    with drafting(out / "slow.pdf") as in_use:
        for write in writers:
            subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, out / "backup.zip"])
            assert (len(list(out.glob("*.part"))), (out / "backup.zip").exists()) == (2, False)
            write()
            assert list(out.glob("*.part")) == [in_use]
