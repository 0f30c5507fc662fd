from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from desktop_cir.media import THUMBNAIL_SIDE, decode, thumbnail
from tests.media import files
from tests.media.files import RED, assert_is_card, card, colour_at, encoded, exif, near


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(
    size=st.tuples(st.integers(1, 2000), st.integers(1, 2000)),
    at_least=st.integers(1, 500),
    kind=st.sampled_from(["JPEG", "BMP"]),
)
def test_reducing_keeps_enough_for_the_encoder_and_the_thumbnail(
    tmp_path_factory, size, at_least, kind
):
    path = tmp_path_factory.getbasetemp() / "sized"
    Image.new("RGB", size, RED).save(path, kind)
    decoded = decode(path, at_least=at_least)
    assert (decoded.width, decoded.height) == size
    for side, original in zip(decoded.image.size, size, strict=True):
        assert min(at_least, original) <= side <= original
    small = Image.open(BytesIO(thumbnail(decoded.image)))
    assert max(small.size) == min(THUMBNAIL_SIDE, max(size))
    assert colour_at(small, 0.5, 0.5) == near(RED, 6)


def test_a_large_photo_is_reduced_and_keeps_its_upright_size(read):
    photo = card((3000, 4000)).transpose(Image.Transpose.ROTATE_90)
    decoded = read(encoded(photo, "JPEG", exif=exif(6)), at_least=224)
    assert (decoded.width, decoded.height, decoded.image.size) == (3000, 4000, (375, 500))
    assert_is_card(decoded.image)


def test_a_200_megapixel_panorama(read):
    panorama = Image.new("L", (40_000, 5_000))
    panorama.paste(255, (0, 0, 20_000, 5_000))
    decoded = read(encoded(panorama, "JPEG"), at_least=224)
    assert (decoded.width, decoded.height) == panorama.size
    assert 224 <= decoded.image.height < 448
    assert [colour_at(decoded.image, x, 0.5)[0] for x in (0.25, 0.75)] == [255, 0]


@pytest.mark.parametrize(
    "content",
    [
        encoded(Image.new("RGB", (4, 100_000), RED), "PNG"),
        files.svg(f'<rect width="4" height="1e5" fill="rgb{RED}"/>', 'viewBox="0 0 4 1e5"'),
    ],
    ids=["png", "svg"],
)
def test_a_long_strip_is_bounded(read, content):
    image = read(content, at_least=224).image
    assert image.height < 20_000
    assert colour_at(image, 0.5, 0.5) == near(RED)
    assert Image.open(BytesIO(thumbnail(image))).size == (1, THUMBNAIL_SIDE)


def test_a_thumbnail_carries_no_metadata_and_leaves_its_source_alone():
    image = card((800, 600))
    image.info = {
        "comment": b"private",
        "exif": exif(6),
        "icc_profile": b"private",
        "xmp": b"private",
    }
    content = thumbnail(image)
    assert b"private" not in content
    assert b"Exif" not in content
    assert image.size == (800, 600)
    assert_is_card(Image.open(BytesIO(content)))
