import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.media import files
from tests.media.files import BLACK, RED, WHITE, colour_at, encoded, near


def logo(colour):
    image = Image.new("RGBA", (96, 64), (*colour, 0))
    image.paste(colour, (24, 16, 72, 48))
    return image


def contrast(image, across=0.5):
    grey = image.convert("L")
    return abs(colour_at(grey, across, 0.5) - colour_at(grey, 0.02, 0.02))


def on_white(image):
    """Photoshop stores its preview already blended with white."""
    flat = Image.alpha_composite(Image.new("RGBA", image.size, WHITE), image)
    return np.dstack([np.asarray(flat)[..., :3], image.getchannel("A")])


MAKERS = {
    "png": lambda colour: encoded(logo(colour), "PNG"),
    "grey.png": lambda colour: encoded(logo(colour).convert("LA"), "PNG"),
    "gif": lambda colour: encoded(logo(colour), "GIF"),
    "webp": lambda colour: encoded(logo(colour), "WEBP"),
    "tiff": lambda colour: encoded(logo(colour), "TIFF"),
    "float.tiff": lambda colour: files.tiff(
        np.asarray(logo(colour), np.float32) / 255, photometric="rgb", extrasamples=["assocalpha"]
    ),
    "cmyk.tiff": lambda colour: files.tiff(
        np.dstack(
            [Image.new("RGB", (96, 64), colour).convert("CMYK"), logo(colour).getchannel("A")]
        ),
        photometric="separated",
        extrasamples=["unassalpha"],
        compression="lzw",
    ),
    "avif": lambda colour: encoded(logo(colour), "AVIF"),
    "heic": lambda colour: files.heic(logo(colour)),
    "psd": lambda colour: files.psd(on_white(logo(colour))),
    "cmyk.psd": lambda colour: files.psd(np.insert(on_white(logo(colour)), 3, 255, axis=2), 4),
    "svg": lambda colour: files.svg(f'<circle cx="48" cy="32" r="20" fill="rgb{colour}"/>'),
    "ai": lambda colour: files.pdf(files.pdf_box(colour, "24 16 48 32")),
}


@pytest.mark.parametrize("colour", [BLACK, WHITE], ids=["black", "white"])
@pytest.mark.parametrize("kind", MAKERS)
def test_a_logo_shows(read, kind, colour):
    decoded = read(MAKERS[kind](colour), f"logo.{kind}")
    assert decoded.transparent
    assert colour_at(decoded.image, 0.5, 0.5) == near(colour)
    assert contrast(decoded.image) > 190


def test_a_white_logo_shows_in_a_pdf(read):
    assert contrast(read(MAKERS["ai"](WHITE), "logo.pdf").image) > 190


def test_black_and_white_art_both_show(read):
    image = logo(BLACK)
    image.paste(WHITE, (48, 16, 72, 48))
    flat = read(encoded(image, "PNG")).image
    assert min(contrast(flat, 0.3), contrast(flat, 0.7)) > 100


def test_white_inside_a_coloured_outline_keeps_the_white_background(read):
    image = logo(RED)
    image.paste(WHITE, (28, 20, 68, 44))
    assert colour_at(read(encoded(image, "PNG")).image, 0, 0) == WHITE


def test_white_hairlines_on_a_large_canvas_get_a_dark_background(read):
    image = Image.new("RGBA", (2000, 2000))
    ImageDraw.Draw(image).ellipse((200, 200, 1800, 1800), outline=WHITE, width=2)
    assert max(colour_at(read(encoded(image, "PNG"), at_least=224).image, 0, 0)) < 60


def test_a_colour_marked_as_clear_in_sixteen_bits(read):
    image = Image.fromarray(np.array([[1000, 0]], np.uint16))
    flat = read(encoded(image, "PNG", transparency=1000)).image
    assert (flat.getpixel((0, 0)), flat.getpixel((1, 0))) == (WHITE, BLACK)


def test_an_opaque_alpha_channel_is_not_transparency(read):
    assert not read(encoded(files.card().convert("RGBA"), "PNG")).transparent
