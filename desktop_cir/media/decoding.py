"""The one path from a file to pixels, for the encoder, thumbnails and the preview alike."""

import stat
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageFile

from desktop_cir.media.colour import to_srgb
from desktop_cir.media.formats import identify
from desktop_cir.media.limits import UnreadableError, check_bytes
from desktop_cir.media.metadata import NO_METADATA, Metadata
from desktop_cir.media.orientation import upright, upright_size
from desktop_cir.media.reader import Raster, Request
from desktop_cir.media.reasons import explained
from desktop_cir.media.transparency import flatten

_HEAD_BYTES = 4096


@dataclass(frozen=True)
class Decoded:
    """A picture as it should be seen, and facts about its file."""

    image: Image.Image  # RGB, upright, sRGB, on a background if it was see-through; maybe reduced
    width: int  # of the upright original
    height: int
    format: str  # a name in the table of formats: "jpeg", "heic", "raw", "pdf"...
    transparent: bool  # some pixel is see-through; an opaque alpha channel does not count
    truncated: bool  # only part of the file could be decoded
    pages: int  # how many may be read: 1, or up to MAX_PAGES for PDF and AI
    metadata: Metadata = NO_METADATA  # from inside the file


def decode(path: Path, *, at_least: int | None = None, page: int = 0) -> Decoded:
    """Read a picture, or raise UnreadableError. Safe to call from any thread.

    With `at_least`, the image may be reduced while both sides stay that long and a full-size
    thumbnail can still be made; drawings are rendered at that size. Only very long strips come
    out narrower. Without it, the image has the size of the original. `page` counts from 0.
    """
    if page < 0 or (at_least is not None and at_least < 1):
        raise ValueError("page must be at least 0, and at_least at least 1")
    with explained():
        _check_file(path)
        with path.open("rb") as stream:
            request = Request(stream, stream.read(_HEAD_BYTES), path.suffix.lower(), at_least, page)
            file_format = identify(request)
            raster = file_format.read(request)
            if page >= raster.pages:
                raise UnreadableError(f"There is no page {page + 1} to read.")
            return _finish(raster, request, file_format.name)


def _check_file(path: Path) -> None:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):  # Opening a pipe would wait for ever.
        raise UnreadableError("This is not an ordinary file.")
    if status.st_size == 0:
        raise UnreadableError("The file is empty.")
    check_bytes(status.st_size)


def _finish(raster: Raster, request: Request, format_name: str) -> Decoded:
    image = _eight_bit(raster.image)
    has_alpha = image.mode in ("LA", "RGBA")
    transparent = has_alpha and image.getchannel("A").getextrema() != (255, 255)
    # Reducing comes first, so that every later step has few pixels to work on.
    if (reduction := request.reduction(image.size)) > 1:
        image = image.reduce(reduction)
    colour = to_srgb(image.convert(image.mode[:-1]) if has_alpha else image, raster.profile)
    if transparent:
        colour = flatten(colour, image.getchannel("A"))
    result = upright(colour, raster.orientation)
    # Plain pixels: the file's metadata would have the next reader turn or convert them again.
    if isinstance(result, ImageFile.ImageFile):
        result = result.copy()
    result.info = {}
    width, height = upright_size(raster.size, raster.orientation)
    facts = width, height, format_name, transparent, raster.truncated, raster.pages
    return Decoded(result, *facts, raster.metadata)


def _eight_bit(image: Image.Image) -> Image.Image:
    """Bring any Pillow mode to L, LA, RGB, RGBA, CMYK or LAB."""
    if image.mode.startswith(("I", "F")):
        from desktop_cir.media.depth import eight_bit_grey  # NumPy is slow to import.

        return eight_bit_grey(image)
    if image.mode in ("CMYK", "LAB"):
        return image
    mode = "L" if image.mode in ("1", "L", "LA", "La") else "RGB"
    if image.has_transparency_data:
        mode += "A"
    return image if image.mode == mode else image.convert(mode)
