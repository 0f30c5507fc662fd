"""PDF, and Illustrator files with PDF content, through PDFium."""

import re
import threading
from contextlib import closing
from typing import Any

from PIL import Image

from desktop_cir.media.limits import MAX_PAGES, UnreadableError, check_pixels
from desktop_cir.media.reader import Raster, Request, whole_pixels

NO_PDF_CONTENT = (
    "The Illustrator file has no PDF content. Save it with “Create PDF Compatible File” turned on."
)

# PDFium must never run on two threads, not even for different documents.
_PDFIUM = threading.Lock()
_ADOBE_NOTICE = re.compile(r"Illustrator\W*File\s*that\s*was\s*saved\s*without\s*PDF", re.I)
_PAPER = (255, 255, 255, 255)
_CLEAR = (255, 255, 255, 0)


def is_pdf(request: Request) -> bool:
    return b"%PDF-" in request.head[:1024]


def is_illustrator(request: Request) -> bool:
    return request.suffix == ".ai" and is_pdf(request)


def read(request: Request) -> Raster:
    with _PDFIUM, closing(_open(request)) as document:
        pages = min(len(document), MAX_PAGES)
        if request.page >= pages:
            raise UnreadableError(f"There is no page {request.page + 1} to read.")
        page = document[request.page]
        artwork = is_illustrator(request)
        if artwork and _ADOBE_NOTICE.search(page.get_textpage().get_text_range()):
            raise UnreadableError(NO_PDF_CONTENT)
        size = page.get_size()
        scale = request.scale(size)
        check_pixels(*whole_pixels(size, scale))
        image = _render(page, whole_pixels(size, scale), _CLEAR if artwork else _PAPER)
        if not artwork and image.convert("L").getextrema() == (255, 255):
            # A white logo is lost on paper.
            unbacked = _render(page, image.size, _CLEAR)
            if unbacked.getbbox():
                image = unbacked
        return Raster(image, whole_pixels(size), pages=pages)


def _open(request: Request) -> Any:
    import pypdfium2

    try:
        return pypdfium2.PdfDocument(request.stream)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise UnreadableError("The PDF is locked with a password.") from error
        raise


def _render(page: Any, size: tuple[int, int], fill: tuple[int, int, int, int]) -> Image.Image:
    # page.render() rounds sizes up, which would leave a line of background along two edges.
    from pypdfium2 import PdfBitmap, raw

    with closing(PdfBitmap.new_native(*size, raw.FPDFBitmap_BGRA)) as bitmap:
        bitmap.fill_rect(fill, 0, 0, *size)
        raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, *size, 0, raw.FPDF_ANNOT)
        return Image.frombytes("RGBA", size, bitmap.buffer, "raw", "BGRA", bitmap.stride)
