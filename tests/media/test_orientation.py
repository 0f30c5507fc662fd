import struct

import numpy as np
import pytest
from PIL import Image

from tests.media import files
from tests.media.files import assert_is_card, card, encoded, exif

# How a camera stores an upright scene under each EXIF orientation.
STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def stored(orientation):
    return card().transpose(STORED[orientation])


def assert_upright(decoded):
    assert_is_card(decoded.image)
    assert decoded.image.size == (decoded.width, decoded.height) == (96, 64)


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
def test_is_applied_once(read, kind, orientation):
    assert_upright(read(encoded(stored(orientation), kind, exif=exif(orientation))))


@pytest.mark.parametrize("metadata", [exif(0), exif(9), b"Exif\0\0nonsense"])
def test_nonsense_is_ignored(read, metadata):
    assert_upright(read(encoded(card(), "JPEG", exif=metadata)))


def test_float_tiff(read):
    samples = np.asarray(stored(6), np.float32) / 255
    assert_upright(read(files.tiff(samples, photometric="rgb", extratags=[(274, "H", 1, 6)])))


def test_heic_turned_by_its_container_is_not_turned_again_by_exif(read):
    content = files.heic(stored(6), exif=exif(6))
    assert b"irot" in content
    assert_upright(read(content))


def test_heic_with_only_an_exif_orientation(read):
    content = files.heic(stored(6), exif=exif(1)).replace(exif(1)[6:], exif(6)[6:])
    assert b"irot" not in content
    assert_upright(read(content))


def test_jpeg_recompressed_as_jpeg_xl(read, tmp_path):
    pytest.importorskip("pillow_jxl")
    stored(6).save(tmp_path / "source.jpg", exif=exif(6))
    with Image.open(tmp_path / "source.jpg") as source:
        assert_upright(read(encoded(source, "JXL", lossless_jpeg=True)))


@pytest.mark.parametrize("orientation", STORED)
def test_raw_preview_lying_as_the_sensor_does(read, orientation):
    assert_upright(read(files.dng(stored(orientation), stored(orientation), orientation)))


def test_raw_preview_that_the_camera_has_turned(read):
    assert_upright(read(files.dng(stored(6), card(), 6)))


def test_avif_is_cropped_to_its_clean_aperture(read):
    canvas = Image.new("RGB", (128, 96))
    canvas.paste(card(), (32, 0))
    content = encoded(canvas, "AVIF", icc_profile=bytes(28))
    # The stand-in profile makes a property as long as an aperture, so no offset moves.
    aperture = b"clap" + struct.pack(">8i", 96, 1, 64, 1, 16, 1, -16, 1)
    content = content.replace(b"colrprof" + bytes(28), aperture)
    # An aperture must be marked as essential where it is associated with the picture.
    properties = content[content.index(b"ipco") : content.index(b"ipma")]
    kinds = sorted((b"ispe", b"pixi", b"av1C", b"clap", b"colr"), key=properties.index)
    start = content.index(b"ipma") + 15
    position = content.index(kinds.index(b"clap") + 1, start)
    content = content[:position] + bytes([content[position] | 0x80]) + content[position + 1 :]
    assert_upright(read(content))
