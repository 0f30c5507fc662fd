import io

import pytest
from PIL import Image, ImageDraw

from desktop_cir import sample
from desktop_cir.media.thumbnails import thumbnail
from desktop_cir.search.duplicates import Likeness


def likeness(image):
    return Likeness.of(Image.open(io.BytesIO(thumbnail(image))), *image.size)


def drawn(title):
    return sample.draw(next(each for each in sample.products() if each.title == title))


def pale(box):
    image = Image.new("RGB", (400, 400), "#f4f4f4")
    ImageDraw.Draw(image).ellipse(box, "white")
    return image


def test_pale_garments_on_white_are_told_apart():
    tall, wide = pale((100, 60, 300, 340)), pale((20, 120, 380, 280))
    assert not likeness(tall).matches(likeness(wide))
    plain, pocketed = drawn("White T-shirt"), drawn("White T-shirt with pocket")
    assert not likeness(plain).matches(likeness(pocketed))


@pytest.mark.parametrize(("side", "quality"), [(200, 50), (320, 30), (1500, 75)])
def test_their_resized_and_recompressed_copies_match(side, quality):
    for image in (pale((100, 60, 300, 340)), drawn("White T-shirt with pocket")):
        copy = io.BytesIO()
        image.resize((side, side)).save(copy, "JPEG", quality=quality)
        assert likeness(image).matches(likeness(Image.open(copy)))
