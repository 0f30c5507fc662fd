import base64
import gzip

import pytest
from PIL import Image

from desktop_cir.media import UnreadableError
from desktop_cir.media.readers import svg as svg_reader
from tests.media.files import RED, SVG_CARD, WHITE, assert_is_card, card, colour_at, encoded, svg


def data_url(kind, content):
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def image_element(target):
    return f'<image width="96" height="64" href="{target}"/>'


@pytest.mark.parametrize(
    ("attributes", "size"),
    [
        ('viewBox="0 0 96 64"', (96, 64)),
        ('viewBox="0,0,96,64" width="100%" height="100%"', (96, 64)),
        ('viewBox="0 0 96 64" height="2in"', (288, 192)),
        ('viewBox="0 0 96 64" width="30mm" height="20mm"', (113, 76)),
        ("", (512, 342)),
    ],
)
def test_the_size_comes_from_units_or_the_view_box(read, attributes, size):
    decoded = read(svg(SVG_CARD, attributes))
    assert decoded.image.size == (decoded.width, decoded.height) == pytest.approx(size, abs=1)
    assert_is_card(decoded.image)


def test_a_small_drawing_is_rendered_at_the_size_asked_for(read):
    decoded = read(svg(f'<rect width="96" height="64" fill="rgb{RED}"/>'), at_least=501)
    assert (decoded.image.height, decoded.height) == (501, 64)
    assert decoded.image.getcolors() == [(decoded.image.width * 501, RED)]
    assert not decoded.transparent


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(svg(SVG_CARD)),
        svg(SVG_CARD).decode().encode("utf-16"),
        b"\xef\xbb\xbf" + svg(SVG_CARD),
        b'<?xml version="1.0" encoding="Shift_JIS"?>' + svg(SVG_CARD) + "<!--靴-->".encode("sjis"),
        b"<!--" + b"licence " * 1000 + b"-->" + svg(SVG_CARD),
        f'<svg width="96" height="64">{SVG_CARD}</svg>'.encode(),
        svg(f'<defs><g id="card">{SVG_CARD}</g></defs><use xlink:href="#card"/>'),
        svg(image_element(data_url("png", encoded(card(), "PNG")))),
        b'<!DOCTYPE svg [<!ENTITY ns_svg "http://www.w3.org/2000/svg">]>'
        + f'<svg xmlns="&ns_svg;" width="96" height="64">{SVG_CARD}</svg>'.encode(),
    ],
    ids=[
        "svgz",
        "utf-16",
        "bom",
        "sjis",
        "comment",
        "no namespace",
        "use",
        "embedded",
        "illustrator",
    ],
)
def test_ways_of_writing_svg(read, content):
    assert_is_card(read(content, "card.svg").image)


@pytest.mark.parametrize(
    "refer",
    [
        image_element,
        lambda path: image_element(path.name),
        lambda path: image_element(path.as_uri()),
        lambda path: f'<image width="96" height="64" xlink:href="{path}"/>',
        lambda path: (
            f'<filter id="f"><feImage href="{path}"/></filter>'
            '<rect width="96" height="64" filter="url(#f)"/>'
        ),
        lambda path: image_element(data_url("svg+xml", svg(image_element(path)))),
    ],
    ids=["absolute", "relative", "url", "xlink", "filter", "nested"],
)
def test_outside_files_are_not_loaded(read, tmp_path, monkeypatch, refer):
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (96, 64), RED).save(tmp_path / "outside.png")
    assert colour_at(read(svg(refer(tmp_path / "outside.png"))).image, 0.5, 0.5) == WHITE


@pytest.mark.parametrize("declaration", ['"text"', 'SYSTEM "outside.txt"'])
def test_entities_are_refused(read, declaration):
    with pytest.raises(UnreadableError, match="entities"):
        read(f"<!DOCTYPE svg [<!ENTITY a {declaration}>]>".encode() + svg("<text>&a;</text>"))


def test_the_size_limit_applies_after_unpacking(read, monkeypatch):
    monkeypatch.setattr(svg_reader, "MAX_SVG_BYTES", 5000)
    with pytest.raises(UnreadableError, match="limit"):
        read(gzip.compress(svg(" " * 5000)))


def test_text_in_a_missing_font_is_drawn_in_another(read):
    if svg_reader._family(()) is None:
        pytest.skip("No usual font is installed")
    text = '<text y="50" font-size="60" font-family="No Such Font">MM</text>'
    assert read(svg(text)).image.convert("L").getextrema() == (0, 255)
