"""The table of formats, and choosing among them by a file's content."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from desktop_cir.media.limits import UnreadableError
from desktop_cir.media.reader import Raster, Request
from desktop_cir.media.readers import common, heif, jpeg_xl, pdf, photoshop, png, raw, svg, tiff


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: str  # separated by spaces
    recognises: Callable[[Request], bool]
    read: Callable[[Request], Raster]


def _starts(*signatures: bytes) -> Callable[[Request], bool]:
    return lambda request: request.head.startswith(signatures)


def _is_webp(request: Request) -> bool:
    return request.head[:4] == b"RIFF" and request.head[8:12] == b"WEBP"


# The first to recognise a file reads it, so RAW precedes TIFF, AVIF precedes HEIC and AI
# precedes PDF.
FORMATS = (
    Format("jpeg", ".jpg .jpeg .jpe .jfif", _starts(b"\xff\xd8\xff"), common.read_jpeg),
    Format("png", ".png .apng", _starts(png.SIGNATURE), png.read),
    Format("webp", ".webp", _is_webp, partial(common.read_whole, "WEBP")),
    Format("gif", ".gif", _starts(b"GIF87a", b"GIF89a"), partial(common.read_rows, "GIF")),
    Format("bmp", ".bmp", _starts(b"BM"), partial(common.read_rows, "BMP")),
    Format("ico", ".ico", _starts(b"\0\0\1\0"), partial(common.read_whole, "ICO")),
    Format("raw", raw.SUFFIXES, raw.is_raw, raw.read),
    Format("tiff", ".tif .tiff", _starts(*tiff.SIGNATURES), tiff.read),
    Format("avif", ".avif .avifs", heif.is_avif, heif.read_avif),
    Format("heic", ".heic .heif .hif", heif.is_heic, heif.read_heic),
    Format("jxl", ".jxl", _starts(*jpeg_xl.SIGNATURES), jpeg_xl.read),
    Format("psd", ".psd .psb", _starts(b"8BPS"), photoshop.read),
    Format("svg", ".svg .svgz", svg.is_svg, svg.read),
    Format("ai", ".ai", pdf.is_illustrator, pdf.read),
    Format("pdf", ".pdf", pdf.is_pdf, pdf.read),
)

_DESIGN_FILES = ".afdesign .afphoto .cdr .emf .eps .fig .idml .indd .kra .ps .sketch .wmf .xcf .xd"
_RARE_PICTURES = ".dds .exr .hdr .icns .j2k .jp2 .pcx .tga .x3f"
_VIDEOS = ".3gp .avi .flv .m2ts .m4v .mkv .mov .mp4 .mpeg .mpg .mts .webm .wmv"
_NOT_INSTALLED = frozenset(() if jpeg_xl.INSTALLED else (".jxl",))

READABLE_SUFFIXES = (
    frozenset(suffix for entry in FORMATS for suffix in entry.suffixes.split()) - _NOT_INSTALLED
)
UNSUPPORTED_SUFFIXES = _NOT_INSTALLED.union(f"{_DESIGN_FILES} {_RARE_PICTURES} {_VIDEOS}".split())

_POSTSCRIPT = re.compile(rb"%!|\xc5\xd0\xd3\xc6")


def identify(request: Request) -> Format:
    """Find the format of a file, leaving its stream at the start."""
    for candidate in FORMATS:
        if candidate.recognises(request):
            request.stream.seek(0)
            return candidate
    if not _POSTSCRIPT.match(request.head):
        raise UnreadableError("The file is not a picture in a supported format.")
    if request.suffix == ".ai":
        raise UnreadableError(pdf.NO_PDF_CONTENT)
    raise UnreadableError("EPS and PostScript are not supported. Save the file as PDF or SVG.")
