"""The contract that every entry in the table of formats keeps."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_cir.media import READABLE_SUFFIXES, UNSUPPORTED_SUFFIXES, UnreadableError, decode
from desktop_cir.media.formats import FORMATS
from tests.media import files
from tests.media.files import assert_is_card, card, encoded

MAKERS = {
    "raw": lambda: files.dng(card(), preview=card()),
    "heic": lambda: files.heic(card()),
    "jxl": lambda: files.jxl(card()),
    "psd": lambda: files.psd(np.asarray(card())),
    "ico": lambda: encoded(card(), "ICO", sizes=[(96, 64)]),
    "svg": lambda: files.svg(files.SVG_CARD),
    "pdf": lambda: files.pdf(files.PDF_CARD),
    "ai": lambda: files.pdf(files.PDF_CARD),
}

every_format = pytest.mark.parametrize("entry", FORMATS, ids=lambda entry: entry.name)


@cache
def card_file(entry):
    return MAKERS[entry.name]() if entry.name in MAKERS else encoded(card(), entry.name)


def usual_name(entry):
    return "card" + entry.suffixes.split()[0].upper()


@every_format
def test_gives_the_pixels_and_the_facts(entry, read):
    decoded = read(card_file(entry), usual_name(entry))
    assert_is_card(decoded.image)
    assert (decoded.image.mode, decoded.image.info) == ("RGB", {})
    assert decoded.image.size == (decoded.width, decoded.height) == (96, 64)
    assert (decoded.format, decoded.pages) == (entry.name, 1)
    assert not decoded.transparent
    assert not decoded.truncated


@every_format
def test_goes_by_content_when_the_extension_is_wrong(entry, read):
    decoded = read(card_file(entry), "card.nef" if entry.name != "raw" else "card.tif", at_least=32)
    assert_is_card(decoded.image)
    assert min(decoded.image.size) >= 32
    assert (decoded.width, decoded.height) == (96, 64)


@every_format
@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names")
def test_only_reads_and_takes_a_name_that_is_not_utf8(entry, tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9")
    path.write_bytes(card_file(entry))
    written = path.stat().st_mtime_ns
    assert_is_card(decode(path).image)
    assert (path.stat().st_mtime_ns, path.read_bytes()) == (written, card_file(entry))
    assert list(tmp_path.iterdir()) == [path]


@every_format
def test_runs_on_several_threads(entry, tmp_path):
    path = tmp_path / usual_name(entry)
    path.write_bytes(card_file(entry))
    with ThreadPoolExecutor(4) as pool:
        for decoded in pool.map(decode, [path] * 8):
            assert_is_card(decoded.image)


@every_format
def test_refuses_a_page_that_is_not_there(entry, read):
    with pytest.raises(UnreadableError, match="no page 2"):
        read(card_file(entry), usual_name(entry), page=1)


@every_format
@pytest.mark.filterwarnings("ignore::UserWarning:PIL")
@settings(derandomize=True, max_examples=15, deadline=None, database=None)
@given(data=st.data())
def test_a_cut_file_gives_a_picture_or_a_reason(entry, tmp_path_factory, data):
    content = card_file(entry)
    path = tmp_path_factory.getbasetemp() / usual_name(entry)
    path.write_bytes(content[: data.draw(st.integers(0, len(content)))])
    try:
        outcome = decode(path, at_least=32)
    except UnreadableError as error:
        outcome = str(error)
    if isinstance(outcome, str):
        assert outcome.endswith(".")
        assert path.name not in outcome
    else:
        assert (outcome.image.mode, outcome.width, outcome.height) == ("RGB", 96, 64)


def test_no_suffix_is_both_readable_and_unsupported():
    assert not READABLE_SUFFIXES & UNSUPPORTED_SUFFIXES
    assert {".jpg", ".heic", ".psb", ".cr3", ".ai"} <= READABLE_SUFFIXES
    assert {".eps", ".indd", ".mov"} <= UNSUPPORTED_SUFFIXES


def test_a_jpeg_loads_no_heavy_library(tmp_path):
    card().save(tmp_path / "card.jpg")
    script = (
        "import pathlib, sys; from desktop_cir.media import decode, thumbnail;"
        "thumbnail(decode(pathlib.Path(sys.argv[1])).image); print(*sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path / "card.jpg"])
    heavy = {"numpy", "pi_heif", "psd_tools", "pypdfium2", "rawpy", "resvg_py", "PySide6"}
    assert not heavy & set(output.decode().split())
