"""HEIC, through pi-heif, and AVIF, through Pillow: two codecs in one container."""

import struct
from dataclasses import replace
from typing import BinaryIO

from desktop_cir.media.limits import check_pixels
from desktop_cir.media.metadata import metadata_of
from desktop_cir.media.reader import Raster, Request
from desktop_cir.media.readers.boxes import boxes, brands
from desktop_cir.media.readers.common import read_whole

_AVIF_BRANDS = {b"avif", b"avis"}
_HEIC_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1"}
_PROPERTIES = (b"meta", b"iprp", b"ipco")


def is_avif(request: Request) -> bool:
    return bool(brands(request.head) & _AVIF_BRANDS)


def is_heic(request: Request) -> bool:
    return bool(brands(request.head) & _HEIC_BRANDS)


def read_heic(request: Request) -> Raster:
    import pi_heif

    heif = pi_heif.open_heif(request.stream)
    check_pixels(*heif.size)
    image = heif[heif.primary_index].to_pillow()
    if image.mode == "RGBa":
        image = image.convert("RGBA")
    # libheif applies the container's rotation, of which the EXIF orientation is then a mere copy.
    turned = {b"irot", b"imir"} & set(boxes(request.stream, *_PROPERTIES))
    orientation = image.info.get("original_orientation")
    if turned or orientation not in range(1, 9):
        orientation = 1
    profile = image.info.get("icc_profile")
    return Raster(image, image.size, orientation, profile, metadata=metadata_of(image))


def read_avif(request: Request) -> Raster:
    aperture = _clean_aperture(request.stream)
    raster = read_whole("AVIF", request)
    if aperture is None:
        return raster
    image = raster.image.crop(aperture)
    return replace(raster, image=image, size=image.size)


def _clean_aperture(stream: BinaryIO) -> tuple[int, int, int, int] | None:
    """The part of an AVIF picture that is meant to be shown; Pillow returns all of it."""
    sizes = set()
    fractions = None
    for kind in boxes(stream, *_PROPERTIES):
        if kind == b"ispe":
            sizes.add(struct.unpack(">4xII", stream.read(12)))
        elif kind == b"clap":
            fractions = list(struct.iter_unpack(">iI", stream.read(32)))
    for size in sizes:
        check_pixels(*size)
    # With pictures of several sizes in the file, the aperture may belong to a thumbnail.
    if fractions is None or len(sizes) != 1 or not all(divisor for _, divisor in fractions):
        return None
    full_width, full_height = sizes.pop()
    width, height, across, down = (number / divisor for number, divisor in fractions)
    left = round((full_width - width) / 2 + across)
    top = round((full_height - height) / 2 + down)
    right, bottom = left + round(width), top + round(height)
    fits = 0 <= left < right <= full_width and 0 <= top < bottom <= full_height
    return (left, top, right, bottom) if fits else None
