import base64
import io
from contextlib import closing
from html.parser import HTMLParser

import pypdfium2
import pytest
from PIL import Image

from desktop_cir.export.exporter import Layout
from tests.export.conftest import ROWS, import_rows

MARKUP = '<b>&amp;</b> *a* #x {{7}} "$'


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(file.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += "" if self.lasttag == "style" else f"{data} "


def text_of(file):
    if file.suffix == ".html":
        return " ".join(Page(file).text.split())
    with closing(pypdfium2.PdfDocument(file)) as document:
        return " ".join(" ".join(p.get_textpage().get_text_range() for p in document).split())


def only_picture(lookbook):
    attributes = [found for _, found in Page(lookbook).tags]
    (source,) = (each[key] for each in attributes for key in ("src", "href") if key in each)
    return base64.b64decode(source.removeprefix("data:image/jpeg;base64,"))


@pytest.fixture(params=[".pdf", ".html"])
def file(request, out):
    return out / f"autumn{request.param}"


def test_clients_see_only_title_sku_and_price(shop, autumn, file, tmp_path):
    shop.collections.set_note("Autumn", autumn()[0].member, "Private")
    shop.export.write(autumn(), file, Layout(currency="€"))
    text = text_of(file)
    for shown in ("Boot", "00102", "€99.90", "€1,200.00", "Hat", "No picture"):
        assert shown in text
    assert text.index("Boot") < text.index("Bag") < text.index("Hat")
    for hidden in (".17", "Private", ".png"):
        assert hidden not in text
    assert tmp_path.name.encode() not in file.read_bytes()


def test_chosen_columns_and_the_users_text_are_shown_as_typed(shop, autumn, file, tmp_path):
    titles = [MARKUP, "Сапоги Μπότες"]
    rows = [[row[0], title, *row[2:]] for row, title in zip(ROWS[2:], titles, strict=True)]
    import_rows(shop, tmp_path / "shop.csv", rows)
    shop.collections.set_note("Autumn", autumn()[1].member, MARKUP)
    shop.export.write(autumn(), file, Layout(["title", "note", "Option1 Value"], title=MARKUP))
    text = text_of(file)
    assert text.count(MARKUP) == 4  # also in the PDF's footer, or as the page's title
    assert titles[1] in text
    assert "Option1 Value Tan" in text
    assert "1,200" not in text


def test_a_letter_that_no_font_has_is_reported(shop, autumn, out):
    assert shop.export.write(autumn(), out / "a.pdf").warning is None
    unassigned = "\U000ab123"
    assert "font" in shop.export.write(autumn(), out / "b.pdf", Layout(title=unassigned)).warning
    assert "Boot" in text_of(out / "b.pdf")


def test_a_document_may_be_pictures_alone(shop, autumn, file):
    assert shop.export.write(autumn() * 10, file, Layout(columns=[])).count == 40
    assert text_of(file).count("No picture") == 10
    assert "Boot" not in text_of(file)


def test_a_drive_that_is_back_is_used_before_the_next_scan(shop, photos, out, tmp_path):
    Image.new("RGB", (1800, 900), "red").save(photos / "a.jpg")
    shop.index()
    picture_id = shop.find(photos / "a.jpg").id
    photos.rename(tmp_path / "unplugged")
    shop.index()
    (tmp_path / "unplugged").rename(photos)
    (entry,) = shop.export.entries([picture_id])
    assert entry.picture.offline
    shop.export.write([entry], out / "a.html")
    assert Image.open(io.BytesIO(only_picture(out / "a.html"))).size == (1200, 600)


def test_a_lookbook_holds_its_pictures_without_their_metadata(shop, photos, out):
    exif = Image.Exif()
    exif[0x013B] = "Private"
    Image.new("RGB", (1800, 900), "red").save(photos / "a.jpg", exif=exif, comment="Private")
    shop.index()
    shop.export.write(shop.export.entries([shop.find(photos / "a.jpg").id]), out / "a.html")
    jpeg = only_picture(out / "a.html")
    assert Image.open(io.BytesIO(jpeg)).size == (1200, 600)
    assert b"Private" not in jpeg
