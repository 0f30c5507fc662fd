import numpy as np
import pytest
from PIL import Image

from tests.media import files
from tests.media.files import assert_is_card, card, colour_at, dng, near

MAGENTA = (200, 0, 200)
SENSOR = card((1200, 800))
# LibRaw chooses the exposure, so developed colours are only close.
DEVELOPED_TOLERANCE = 50


def test_a_large_enough_preview_is_used(read):
    decoded = read(dng(SENSOR, Image.new("RGB", (600, 400), MAGENTA)), at_least=224)
    assert colour_at(decoded.image, 0.5, 0.5) == near(MAGENTA)
    assert (decoded.width, decoded.height) == SENSOR.size


@pytest.mark.parametrize(
    ("preview_size", "at_least"),
    [((96, 64), 224), ((600, 600), 224), ((600, 400), None)],
    ids=["tiny", "another shape", "full size wanted"],
)
def test_otherwise_the_sensor_data_is_developed(read, preview_size, at_least):
    decoded = read(dng(SENSOR, Image.new("RGB", preview_size, MAGENTA)), at_least=at_least)
    assert_is_card(decoded.image, DEVELOPED_TOLERANCE)
    assert (decoded.width, decoded.height) == SENSOR.size
    assert decoded.image.size == ((600, 400) if at_least else SENSOR.size)


def test_a_developed_picture_is_turned_once(read):
    decoded = read(dng(card().transpose(Image.Transpose.ROTATE_90), orientation=6))
    assert_is_card(decoded.image, DEVELOPED_TOLERANCE)
    assert (decoded.width, decoded.height) == (96, 64)


def test_a_tiff_exported_from_a_camera_picture_is_not_raw(read):
    content = files.tiff(np.asarray(card()), extratags=[(271, "s", 0, "NIKON CORPORATION")])
    decoded = read(content, "export.tif")
    assert decoded.format == "tiff"
    assert_is_card(decoded.image)
