import pytest

from desktop_cir.media import MAX_PAGES, UnreadableError
from tests.media.files import BLUE, GREEN, PDF_CARD, RED, WHITE, colour_at, near, pdf, pdf_box


def test_each_page_can_be_read(read):
    colours = RED, GREEN, BLUE
    for page, colour in enumerate(colours):
        decoded = read(pdf(*map(pdf_box, colours)), page=page)
        assert decoded.pages == 3
        assert colour_at(decoded.image, 0.5, 0.5) == near(colour)


def test_pages_beyond_the_limit_are_left(read):
    catalogue = pdf(*[PDF_CARD] * (MAX_PAGES + 1))
    assert read(catalogue, page=MAX_PAGES - 1).pages == MAX_PAGES
    with pytest.raises(UnreadableError, match="no page"):
        read(catalogue, page=MAX_PAGES)


def test_a_page_is_turned_and_rendered_at_the_size_asked_for(read):
    decoded = read(pdf(PDF_CARD, page_entries="/MediaBox [0 0 96 64] /Rotate 90"), at_least=400)
    assert (decoded.width, decoded.height, decoded.image.size) == (64, 96, (400, 600))
    assert colour_at(decoded.image, 0.75, 0.25) == near(RED)


@pytest.mark.parametrize("content", ["", pdf_box(RED, "40 30 10 10")], ids=["blank", "printed"])
def test_paper_is_white_and_opaque(read, content):
    decoded = read(pdf(content))
    assert colour_at(decoded.image, 0, 0) == WHITE
    assert not decoded.transparent


def test_a_password_is_named_as_the_reason(read):
    key = "<" + "ab" * 32 + ">"
    lock = f"/Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O {key} /U {key}>> /ID [{key} {key}]"
    with pytest.raises(UnreadableError, match="password"):
        read(pdf(PDF_CARD, trailer=lock))


NOTICE = r"(This is an Adobe\256 Illustrator\256 File that was) Tj 0 -3 Td "
NOTICE += "(saved without PDF Content.) Tj"


@pytest.mark.parametrize(
    "content",
    [pdf(f"BT /F 2 Tf 2 50 Td {NOTICE} ET"), b"%!PS-Adobe-3.0\n%%Creator: Adobe Illustrator\n"],
    ids=["notice", "postscript"],
)
def test_illustrator_without_pdf_content_says_how_to_save_it(read, content):
    with pytest.raises(UnreadableError, match="Create PDF Compatible File"):
        read(content, "logo.ai")
