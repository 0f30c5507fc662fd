"""The formats that Pillow reads unaided: JPEG, GIF, BMP, WebP and ICO."""

import warnings
from dataclasses import replace
from io import BytesIO
from typing import BinaryIO

from PIL import Image, ImageFile

from desktop_cir.media.limits import DAMAGED, MAX_PIXELS, UnreadableError, check_pixels
from desktop_cir.media.metadata import metadata_of
from desktop_cir.media.orientation import orientation_of
from desktop_cir.media.reader import Raster, Request
from desktop_cir.media.reasons import is_from_system

# Pillow has its limit only as a process-wide setting, and the default would refuse panoramas.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
warnings.simplefilter("error", Image.DecompressionBombWarning)
# Complaints about damaged metadata name no file, so they are of no use to anyone.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.(Tiff|Jpeg)ImagePlugin")

_END_OF_JPEG = b"\xff\xd9"
_JPEG_BLOCK = 16
_NOT_FILLER = [level not in (127, 128) for level in range(256)]


def open_as(stream: BinaryIO, pillow_format: str) -> ImageFile.ImageFile:
    """Read a header. Naming the one format keeps Pillow from handing EPS to Ghostscript."""
    image = Image.open(stream, formats=[pillow_format])
    check_pixels(*image.size)
    return image


def read_whole(pillow_format: str, request: Request) -> Raster:
    image = open_as(request.stream, pillow_format)
    image.load()
    return raster_of(image)


def read_rows(pillow_format: str, request: Request) -> Raster:
    """Read a format that is stored row by row, keeping the rows before any damage."""
    image = open_as(request.stream, pillow_format)
    # After a failed load, Pillow keeps only pixels that were allocated beforehand.
    ImageFile.ImageFile.load_prepare(image)
    try:
        image.load()
    except (OSError, SyntaxError) as error:
        if is_from_system(error):  # The rest of the file may well be there next time.
            raise
        # Pillow's switch for this is process-wide, and hides whether anything was missing.
        image.tile = []
        if image.getbbox(alpha_only=False) is None:
            raise UnreadableError(DAMAGED) from error
        return replace(raster_of(image), truncated=True)
    return raster_of(image)


def read_jpeg(request: Request) -> Raster:
    try:
        return _read_drafted(request.stream, request)
    except OSError as error:
        # Given an end marker, libjpeg finishes the picture and leaves what is missing grey.
        request.stream.seek(0)
        raster = _read_drafted(BytesIO(request.stream.read() + _END_OF_JPEG), request)
        drawn = raster.image.getchannel(0).point(_NOT_FILLER).getbbox()
        # Even with no data at all, it makes up the first block.
        if drawn is None or max(drawn) <= _JPEG_BLOCK < max(raster.image.size):
            raise UnreadableError(DAMAGED) from error
        return replace(raster, truncated=True)


def raster_of(image: Image.Image) -> Raster:
    """Describe a loaded image by its own metadata."""
    profile = image.info.get("icc_profile")
    return Raster(image, image.size, orientation_of(image), profile, metadata=metadata_of(image))


def _read_drafted(stream: BinaryIO, request: Request) -> Raster:
    image = open_as(stream, "JPEG")
    width, height = image.size
    reduction = request.reduction(image.size)
    image.draft(None, (max(1, width // reduction), max(1, height // reduction)))
    image.load()
    return replace(raster_of(image), size=(width, height))
