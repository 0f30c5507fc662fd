import struct

import numpy as np
import pytest
from PIL import Image, ImageCms

from tests.media import files, profiles
from tests.media.files import BLACK, WHITE, assert_is_card, card, colour_at, encoded, near

ADOBE_RGB = profiles.rgb_profile(profiles.ADOBE_PRIMARIES, 2.2)
RED_IN_ADOBE_RGB = (219, 0, 0)
RED_IN_LAB = (54.3, 81, 70)


def swatch(mode, colour):
    return Image.new(mode, (16, 16), colour)


def colour_of(decoded):
    return colour_at(decoded.image, 0.5, 0.5)


def ramp(decoded):
    return [decoded.image.getpixel((x, 0))[0] for x in range(decoded.width)]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
def test_a_wide_gamut_is_converted(read, kind):
    content = encoded(swatch("RGB", RED_IN_ADOBE_RGB), kind, icc_profile=ADOBE_RGB)
    assert colour_of(read(content)) == near((255, 0, 0), 4)


def test_a_profile_applies_to_palettes_alpha_heic_and_photoshop(read):
    red = swatch("RGB", RED_IN_ADOBE_RGB)
    cut_out = red.convert("RGBA")
    cut_out.putpixel((0, 0), (0, 0, 0, 0))
    for content in (
        encoded(red.quantize(), "PNG", icc_profile=ADOBE_RGB),
        encoded(cut_out, "PNG", icc_profile=ADOBE_RGB),
        files.heic(red, icc_profile=ADOBE_RGB),
        files.psd(np.asarray(red), profile=ADOBE_RGB),
    ):
        assert colour_of(read(content)) == near((255, 0, 0), 4)


@pytest.mark.parametrize(
    ("mode", "profile"),
    [("L", profiles.grey_profile(1)), ("RGB", profiles.rgb_profile(profiles.SRGB_PRIMARIES, 1))],
    ids=["grey", "rgb"],
)
def test_linear_light_is_brightened(read, mode, profile):
    content = encoded(swatch("L", 55).convert(mode), "PNG", icc_profile=profile)
    assert colour_of(read(content)) == near((128, 128, 128))


@pytest.mark.parametrize(
    "profile",
    [
        ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(),
        b"not a profile",
        ADOBE_RGB[:150],
        profiles.press_profile(),
    ],
    ids=["srgb", "nonsense", "cut short", "for another mode"],
)
def test_an_srgb_or_useless_profile_changes_nothing(read, profile):
    assert_is_card(read(encoded(card(), "PNG", icc_profile=profile)).image, tolerance=0)


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_cmyk_follows_its_profile_and_is_never_inverted(read, kind):
    cyan, press = swatch("CMYK", (255, 0, 0, 0)), profiles.press_profile()
    assert colour_of(read(encoded(cyan, kind))) == near((0, 255, 255))
    assert colour_of(read(encoded(cyan, kind, icc_profile=press))) == near((119, 119, 119), 6)
    assert colour_of(read(encoded(swatch("CMYK", 0), kind, icc_profile=press))) == near(WHITE)


def test_lab(read):
    lightness, a, b = RED_IN_LAB
    for content in (
        files.tiff(np.full((8, 8, 3), (lightness * 2.55, a, b), np.uint8), photometric="cielab"),
        files.tiff(
            np.full((8, 8, 3), (lightness * 655, a * 256, b * 256), np.uint16), photometric="cielab"
        ),
        files.psd(np.full((8, 8, 3), (lightness * 2.55, a + 128, b + 128), np.uint8), 9),
    ):
        assert colour_of(read(content)) == near((255, 0, 0), 8)


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_sixteen_bit_grey_is_scaled_not_clipped(read, kind):
    image = Image.fromarray(np.array([[0, 16448, 32896, 65535]], np.uint16))
    assert ramp(read(encoded(image, kind))) == [0, 64, 128, 255]


def test_sixteen_bit_tiff_in_which_zero_is_white(read):
    content = files.tiff(np.array([[0, 16448, 65535]], np.uint16), photometric="miniswhite")
    assert ramp(read(content)) == [255, 191, 0]


def test_twelve_bit_tiff(read):
    content = files.tiff(np.frombuffer(bytes.fromhex("000800fff400 0000"), "<u2").reshape(1, 4))
    depth = struct.pack("<HHI", 258, 3, 1)
    assert ramp(read(content.replace(depth + b"\x10", depth + b"\x0c"))) == [0, 128, 255, 64]


@pytest.mark.parametrize(
    ("samples", "expected"),
    [
        (np.array([0, 0.25, 0.5, 1], "f4"), [0, 64, 128, 255]),
        (np.array([np.nan, 0.25, 0.5, 1, 30, np.inf], "f4"), [0, 64, 128, 255, 255, 255]),
        (np.array([0, 64, 128, 255], "f4"), [0, 64, 128, 255]),
        (np.array([0, 0.25, 0.5, 1], "f2"), [0, 64, 128, 255]),
        (np.array([-1000, 0, 3000], "i4"), [0, 64, 255]),
    ],
    ids=["unit", "highlights", "0 to 255", "half", "signed"],
)
def test_floating_point_and_signed_grey(read, samples, expected):
    assert ramp(read(files.tiff(samples[np.newaxis]))) == expected


def test_deep_colour(read):
    pixels = np.asarray(card())
    floats = (pixels / 255).astype(np.float32)
    for content in (
        files.tiff(pixels.astype(np.uint16) * 257, photometric="rgb"),
        files.tiff(floats, photometric="rgb", compression="lzw", predictor=True),
        files.tiff(np.moveaxis(floats, -1, 0), photometric="rgb", planarconfig="separate"),
        files.psd(pixels.astype(np.uint16) * 257, version=2),
        files.psd(((floats + 0.055) / 1.055) ** 2.4),
    ):
        assert_is_card(read(content).image, tolerance=4)


def test_one_bit(read):
    assert colour_of(read(encoded(swatch("1", 0), "TIFF", compression="group4"))) == BLACK
