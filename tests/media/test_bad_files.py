import errno
import io
import os
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from desktop_cir.media import MAX_FILE_BYTES, InaccessibleError, UnreadableError, decode
from tests.media import files
from tests.media.files import RED, card, colour_at, encoded, near, png_chunk

EPS = b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 10 10\n%%EndComments\nshowpage\n"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b"<html><svg></svg>Not found</html>", "not a picture"),
        (b"\xff\xd8\xff" + bytes(100), "damaged"),
        (encoded(card(), "PNG")[:42], "damaged"),
        (encoded(card(), "JPEG")[:623], "damaged"),
        (b"%PDF-1.4 and no more", "damaged"),
    ],
    ids=["empty", "web page", "bad jpeg", "png header", "jpeg header", "bad pdf"],
)
def test_the_reason_is_given(read, content, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(content, "picture.jpg")


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(UnreadableError, match="does not exist"):
        decode(tmp_path / "gone.jpg")
    with pytest.raises(UnreadableError, match="not an ordinary file"):
        decode(tmp_path)


def test_eps_starts_no_program(read, monkeypatch):
    started = []
    monkeypatch.setattr(subprocess, "Popen", lambda *command, **_: started.append(command))
    with pytest.raises(UnreadableError, match="EPS"):
        read(EPS, "disguised.jpg")
    assert not started


@pytest.mark.parametrize(
    ("kind", "options"),
    [("JPEG", {}), ("JPEG", {"progressive": True}), ("PNG", {}), ("GIF", {"interlace": False})],
)
def test_a_truncated_file_gives_what_it_has(read, kind, options):
    noise = np.random.default_rng(0).integers(0, 256, (256, 256, 3), np.uint8)
    noise[:64] = RED
    content = encoded(Image.fromarray(noise), kind, **options)
    decoded = read(content[: len(content) // 2])
    assert decoded.truncated
    assert decoded.image.size == (256, 256)
    assert colour_at(decoded.image, 0.5, 0.1) == near(RED, 20)


def test_a_drive_that_fails_halfway_is_no_truncated_file(tmp_path, monkeypatch):
    class Failing(io.FileIO):
        def read(self, size=-1):
            if self.tell() > 100_000:
                raise OSError(errno.EIO, "Input/output error")
            return super().read(size)

    noise = np.random.default_rng(0).integers(0, 256, (256, 256, 3), np.uint8)
    Image.fromarray(noise).save(tmp_path / "noise.png")
    monkeypatch.setattr(Path, "open", lambda path, mode: Failing(path, mode))
    with pytest.raises(InaccessibleError, match="Input/output error"):
        decode(tmp_path / "noise.png")


def test_a_jpeg_without_its_end_marker_is_whole(read):
    files.assert_is_card(read(encoded(card(), "JPEG")[:-2]).image)


def test_a_png_with_megabytes_of_editing_history(read):
    content = encoded(card(), "PNG")
    history = png_chunk(b"zTXt", b"history\0\0" + zlib.compress(b"x" * 3_000_000))
    files.assert_is_card(read(content[:33] + history + content[33:]).image)


def test_a_png_whose_profile_fails_its_checksum(read):
    content = encoded(card(), "PNG")
    damaged = png_chunk(b"iCCP", b"name\0\0junk").replace(b"junk", b"JUNK")
    files.assert_is_card(read(content[:33] + damaged + content[33:]).image)


def png_claiming(side):
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + png_chunk(b"IDAT", b"")


def jpeg_claiming(side):
    return encoded(card(), "JPEG").replace(
        struct.pack(">BHH", 8, 64, 96), struct.pack(">BHH", 8, side, side)
    )


def psd_claiming(side):
    return struct.pack(">4sH6xHIIHH", b"8BPS", 2, 3, side, side, 8, 3)


def avif_claiming(side):
    return encoded(card(), "AVIF").replace(struct.pack(">II", 96, 64), struct.pack(">I", side) * 2)


def jxl_claiming(side):
    pytest.importorskip("pillow_jxl")
    thirty_bit_height, square = 3 << 1 | (side - 1) << 3, 1 << 33
    return b"\xff\x0a" + (thirty_bit_height | square).to_bytes(10, "little")


def svg_claiming(side):
    return files.svg("", f'width="{side}" height="{side}"')


def pdf_claiming(side):
    return files.pdf("", page_entries=f"/MediaBox [0 0 {side} {side}]")


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [23_000, 60_000])
@pytest.mark.parametrize(
    "make",
    [
        png_claiming,
        jpeg_claiming,
        psd_claiming,
        avif_claiming,
        jxl_claiming,
        svg_claiming,
        pdf_claiming,
    ],
)
def test_too_many_pixels_are_refused_from_the_header(read, make, side):
    with pytest.raises(UnreadableError, match="500 megapixels"):
        read(make(side))


@pytest.mark.skipif(os.name == "nt", reason="The file would not be sparse")
def test_too_many_bytes_are_refused(tmp_path):
    path = tmp_path / "huge.jpg"
    card().save(path)
    os.truncate(path, MAX_FILE_BYTES + 1)
    with pytest.raises(UnreadableError, match="2 GB"):
        decode(path)
    path.unlink()
