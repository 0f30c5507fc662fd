"""Dates, ratings, keywords and prominent colours."""

import math
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageDraw, PngImagePlugin
from PIL.ExifTags import Base as Tag

from desktop_cir import media
from desktop_cir.media.metadata import from_xmp
from desktop_cir.media.palette import lab_of, prominent_colours

XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="4"
    xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:subject><rdf:Bag><rdf:li>Été</rdf:li><rdf:li>sea &amp; sky</rdf:li></rdf:Bag></dc:subject>
<dc:creator><rdf:Seq><rdf:li>Studio</rdf:li></rdf:Seq></dc:creator>
</rdf:Description></rdf:RDF></x:xmpmeta>""".encode()
TAKEN = datetime(2023, 7, 14, 18, 30, 5)
KEYWORDS = ("Été", "sea & sky")


def save(path, taken="2023:07:14 18:30:05", xmp=XMP):
    exif = Image.Exif()
    exif[Tag.Rating] = 2
    exif[Tag.XPKeywords] = "dog;park\0".encode("utf-16-le")
    exif[ExifTags.IFD.Exif] = {Tag.DateTimeOriginal: taken}
    chunks = PngImagePlugin.PngInfo()
    chunks.add_itxt("XML:com.adobe.xmp", xmp.decode())
    if path.suffix == ".tif":
        exif[Tag.XMLPacket] = xmp
    Image.new("RGB", (64, 64), "#7a1f2b").save(path, exif=exif.tobytes(), xmp=xmp, pnginfo=chunks)
    return path


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tif", ".avif"])
def test_xmp_wins_over_exif(tmp_path, suffix):
    found = media.decode(save(tmp_path / f"a{suffix}")).metadata
    assert found == media.Metadata(TAKEN, 4, KEYWORDS)


def test_damaged_values_cost_only_themselves(tmp_path):
    found = media.decode(save(tmp_path / "a.jpg", "0000:00:00 00:00:00", XMP[:-30])).metadata
    assert found == media.Metadata(None, 2, ("dog", "park"))


def test_a_rating_as_an_element_and_no_entities():
    packet = XMP.replace(b' xmp:Rating="4"', b"")
    packet = packet.replace(b"<dc:subject>", b"<xmp:Rating>-1</xmp:Rating><dc:subject>")
    assert from_xmp(packet).rating == -1
    assert from_xmp(b'<!DOCTYPE x [<!ENTITY a "b">]>' + XMP) == media.Metadata()


def test_indexing_reads_metadata_sidecars_and_colours(library, photos):
    save(photos / "shot.jpg")
    (photos / "shot.xmp").write_bytes(XMP.replace(b'"4"', b'"5"'))
    library.index()
    for condition in ("taken=2023-07", "rating=5", "keyword=été"):
        (picture,) = library.pictures(library.browse([condition, "colour=#7A1F2B"]))
        assert picture.path.name == "shot.jpg"
    (photos / "shot.jpg.xmp").write_bytes(XMP.replace(b'"4"', b'"1"').replace(b"sea", b"lake"))
    assert library.index() == 0
    assert len(library.browse(["rating=1", "keyword=lake & sky", "taken=2023"])) == 1
    assert len(library.browse(["keyword=sea & sky"])) == 0


def test_purging_drops_a_pictures_details_and_rating(library, photos):
    library.index([save(photos / "shot.jpg").parent])
    db = library._store.db
    db.execute("INSERT INTO ratings VALUES (?, ?, 3)", library.find(photos / "shot.jpg").key)
    (photos / "shot.jpg").unlink()
    library.index()
    assert library.purge().backup
    assert [db[table].count for table in ("details", "keywords", "texts", "ratings")] == [0] * 4


def test_lab_has_the_published_values():
    assert [lab_of(each) for each in ("#fff", "#000", "#f00", "#00f")] == [
        (100, 0, 0),
        (0, 0, 0),
        (53, 80, 67),
        (32, 79, -108),
    ]


def test_a_backdrop_and_a_speck_do_not_count():
    image = Image.new("RGB", (240, 240), "#f0f0f0")
    draw = ImageDraw.Draw(image)
    draw.rectangle((70, 70, 169, 139), "#7a1f2b")
    draw.rectangle((70, 140, 169, 169), "#1f2b7a")
    draw.rectangle((100, 100, 109, 109), "#ffd700")
    assert prominent_colours(image) == (lab_of("#7a1f2b"), lab_of("#1f2b7a"))


@given(st.integers(0, 0xFFFFFF), st.integers(1, 50), st.integers(1, 50))
def test_a_swatch_is_its_own_colour(value, width, height):
    colour = f"#{value:06x}"
    (found,) = prominent_colours(Image.new("RGB", (width, height), colour))
    assert math.dist(found, lab_of(colour)) < 2
